"""Texts that are annotated together get what each would get alone."""

from random import Random

import pytest

from textmine.api import Source

ENGLISH = """
A|Mr|.|. -|!!Hello|5|pm|am|red|cars|well-known|-|a distributed|system|THE NEW YORK TIMES|in london
|&amp;|café|It rained.|[1]|<b|x=1>|so:-)|(|1. item|co\u00ad|\u200b|\n|\n\n
|The|Tom Reed|mayor|of Boston|he said|not|is a|from|$5|May|LONDON (Reuters) -|(IBM)
"""
RUSSIAN = """
Анна Котова|директор|компании|«Рассвет»|«|она|не|нет|новых|мировых|цен|у банка|в москве|с|5 мая|от
|два|рубля|.|—|это|(ООН)|Газель|Петрову|\u200b|\n|\n\n
"""


@pytest.mark.parametrize(("lang", "pieces"), [("en", ENGLISH), ("ru", RUSSIAN)], ids=["en", "ru"])
def test_a_text_s_layers_do_not_depend_on_its_neighbours(base, lang, pieces):
    def annotated(texts):
        documents = base.analyse(Source([{"text": text} for text in texts]), lang, 1)
        return [{name: list(layer) for name, layer in d.layers.items()} for d in documents]

    random, choices = Random(0), pieces.strip().split("|")
    texts = [" ".join(random.choices(choices, k=random.randint(1, 7))) for _ in range(50)]
    texts += ["We met at 5", "pm is late. -", "and so A", ". Then big", "cars", "\u200b"]
    assert annotated(texts) == [annotated([text])[0] for text in texts]
