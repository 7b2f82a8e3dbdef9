"""natasha, spaCy and simplemma as their manuals use them, in the shape that `annotate` prints."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

_TYPES = {"PER": "PERSON", "GPE": "PLACE", "LOC": "PLACE", "FAC": "PLACE"}


def annotate(texts: Sequence[str], lang: str, values: bool = False) -> list[dict[str, Any]]:
    """`values` also runs natasha's slow extractors of dates and money."""
    if lang == "ru":
        return [_natasha(text, values) for text in texts]
    return list(_spacy(texts, lang))


def _entity(start: int, end: int, kind: str) -> dict[str, Any]:
    return {"start": start, "end": end, "type": _TYPES.get(kind, kind)}


@cache
def _pipeline(lang: str) -> Any:
    import spacy

    from textmine.plugins.languages.english.packages import PIPELINE

    return spacy.load(PIPELINE.fetch()) if lang == "en" else spacy.blank(lang)


def _spacy(texts: Sequence[str], lang: str) -> Iterator[dict[str, Any]]:
    from simplemma import lemmatize

    for doc in _pipeline(lang).pipe(texts):
        yield {
            "tokens": [
                {
                    "start": token.idx,
                    "end": token.idx + len(token),
                    "lemma": token.lemma_ if lang == "en" else lemmatize(token.text, "hbs"),
                }
                for token in doc
            ],
            "entities": [_entity(e.start_char, e.end_char, e.label_) for e in doc.ents],
        }


@cache
def _natasha_parts() -> tuple[Any, ...]:
    import sys

    import pymorphy3

    # natasha asks for pymorphy2, which needs an old setuptools; pymorphy3 is its continuation.
    for name in ("", ".analyzer"):
        sys.modules[f"pymorphy2{name}"] = sys.modules[f"{pymorphy3.__name__}{name}"]
    import natasha

    embedding, vocab = natasha.NewsEmbedding(), natasha.MorphVocab()
    extractors = {
        "DATE": natasha.DatesExtractor(vocab),
        "MONEY": natasha.MoneyExtractor(vocab),
    }
    models = natasha.NewsMorphTagger, natasha.NewsNERTagger
    return natasha.Doc, natasha.Segmenter(), vocab, extractors, *(m(embedding) for m in models)


def _natasha(text: str, values: bool) -> dict[str, Any]:
    if not text.strip():
        return {"tokens": [], "entities": []}
    make, segmenter, vocab, extractors, morphology, names = _natasha_parts()
    doc = make(text)
    doc.segment(segmenter)
    doc.tag_morph(morphology)
    doc.tag_ner(names)
    for token in doc.tokens:
        token.lemmatize(vocab)
    entities = [_entity(s.start, s.stop, s.type) for s in doc.spans]
    for kind in ("DATE", "MONEY") if values else ():
        entities += [_entity(m.start, m.stop, kind) for m in extractors[kind](text)]
    tokens = [{"start": t.start, "end": t.stop, "lemma": t.lemma} for t in doc.tokens]
    return {"tokens": tokens, "entities": entities}
