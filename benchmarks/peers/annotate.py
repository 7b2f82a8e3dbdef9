"""annotate.py LANG FILE: tokens, lemmas and entities as JSON Lines."""

import gzip
import json
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache


@cache
def spacy_pipeline():
    import spacy

    from textmine.plugins.languages.english.packages import PIPELINE

    return spacy.load(PIPELINE.fetch(), exclude=["parser"])


def english(texts: Iterable[str]) -> Iterator[dict]:
    for doc in spacy_pipeline().pipe(texts, batch_size=8):
        tokens = [[t.idx, t.idx + len(t), t.lemma_, t.pos_] for t in doc]
        yield {
            "tokens": tokens,
            "entities": [[e.start_char, e.end_char, e.label_] for e in doc.ents],
        }


@cache
def natasha_parts():
    import natasha
    import pymorphy2_dicts_ru

    # Otherwise it looks for its dictionary with pkg_resources, which setuptools no longer has.
    os.environ["PYMORPHY2_DICT_PATH"] = pymorphy2_dicts_ru.get_path()
    embedding = natasha.NewsEmbedding()
    taggers = natasha.NewsMorphTagger(embedding), natasha.NewsNERTagger(embedding)
    return natasha.Segmenter(), natasha.MorphVocab(), *taggers


def russian(texts: Iterable[str]) -> Iterator[dict]:
    import natasha

    segmenter, vocabulary, morphology, names = natasha_parts()
    for text in texts:
        doc = natasha.Doc(text)
        doc.segment(segmenter)
        doc.tag_morph(morphology)
        doc.tag_ner(names)
        for token in doc.tokens:
            token.lemmatize(vocabulary)
        tokens = [[t.start, t.stop, t.lemma, t.pos] for t in doc.tokens]
        yield {"tokens": tokens, "entities": [[s.start, s.stop, s.type] for s in doc.spans]}


ANNOTATORS = {"en": english, "ru": russian}


def read(path: str) -> list[dict]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


if __name__ == "__main__":
    for found in ANNOTATORS[sys.argv[1]](record["text"] for record in read(sys.argv[2])):
        print(json.dumps(found, ensure_ascii=False))
