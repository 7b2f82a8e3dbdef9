"""English texts that are annotated together get what each would get alone."""

from random import Random

from textmine.api import Source

LAYERS = ("tokens", "sentences", "capitals", "morphology", "groups")
PIECES = """
A|Mr|.|. -|!!Hello|5|pm|am|red|cars|well-known|-|a distributed|system|THE NEW YORK TIMES|in london
|&amp;|café|It rained.|[1]|<b|x=1>|so:-)|(|1. item|co\u00ad|\u200b|\n|\n\n
""".strip().split("|")


def test_a_text_s_layers_do_not_depend_on_its_neighbours(base):
    def annotated(texts):
        documents = base.analyse(Source([{"text": text} for text in texts]), "en", 1)
        return [[list(d.layers.get(name, ())) for name in LAYERS] for d in documents]

    random = Random(0)
    texts = [" ".join(random.choices(PIECES, k=random.randint(1, 4))) for _ in range(50)]
    texts += ["We met at 5", "pm is late. -", "and so A", ". Then big", "cars", "\u200b"]
    assert annotated(texts) == [annotated([text])[0] for text in texts]
