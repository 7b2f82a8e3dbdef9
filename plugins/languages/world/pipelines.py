"""A spaCy pipeline that the user names, run over our tokens and sentences."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from textmine.api import Document, Layer, ModelError
from textmine.toolkit.arrays import Ints
from textmine.toolkit.batches import over_tokens, respaced, spaced, tag_sentences, tagged_runs
from textmine.toolkit.models import SpacyPackage
from textmine.toolkit.people import name_parts
from textmine.toolkit.rules import is_word
from textmine.toolkit.tokens import Tokenizer

_RELEASED = re.compile(r"[a-z]{2,3}_(core|ent|dep)_[a-z]+_(sm|md|lg|trf)")
# The labels of spaCy's released pipelines.
_TYPES = {
    **dict.fromkeys(("PER", "PERSON", "PRS", "PS", "persName"), "PERSON"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "OG", "orgName", "GPE_ORG"), "ORG"),
    **dict.fromkeys(("LOC", "GPE", "GPE_LOC", "FAC", "LC", "placeName", "geogName"), "PLACE"),
}


def locate(name: str) -> Path:
    """A folder, an installed package, or one of spaCy's releases, which is fetched once."""
    if ((folder := Path(name).expanduser()) / "config.cfg").is_file():
        return folder
    if name.isidentifier() and (spec := importlib.util.find_spec(name)):
        if ((folder := Path(str(spec.origin)).parent) / "meta.json").is_file():
            return folder
    elif _RELEASED.fullmatch(name):
        return SpacyPackage(name, "3.8.0", None, "a pipeline that textmine.toml names").fetch()
    raise ModelError(
        f'there is no spaCy pipeline "{name}"',
        "name a folder, an installed package, or a release such as de_core_news_sm",
    )


@cache
def _load(name: str) -> tuple[Any, Tokenizer]:
    import spacy

    try:
        folder = locate(name)  # An installed package goes by its name, which runs its own code.
        source = folder if (folder / "config.cfg").is_file() else name
        nlp = spacy.load(source, exclude=["parser", "senter"])
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load {name}: {cause}", "install what it needs") from error

    def split(run: str) -> list[str]:
        with nlp.memory_zone():
            return [token.text for token in nlp.tokenizer(run)]

    return nlp, Tokenizer(split)


def layers(documents: Sequence[Document], name: str) -> Iterator[dict[str, Layer]]:
    nlp, tokenizer = _load(name)
    split = [Document("", d.text, d.lang, tokenizer(d.text)) for d in documents]
    for document, rows in zip(split, tag_sentences(split, partial(_analysed, nlp), spaced)):
        tokens = document["tokens"]
        lemmas, parts, tags, marks = map(list, zip(*rows)) if rows else ([], [], [], [])
        mentions = []
        for first, stop, label in tagged_runs(marks):
            if label in _TYPES and any(map(is_word, forms := tokens["form"][first:stop])):
                kind, lemma = _TYPES[label], lemmas[first]
                alone = stop - first == 1 and lemma[0].isupper() and kind == "PLACE"
                normal = lemma if alone else respaced(tokens, first, forms)
                value = name_parts(normal) if kind == "PERSON" else None
                mentions.append((first, stop, kind, normal, value, None))
        yield {
            **document.layers,
            "morphology": Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags),
            "mentions": over_tokens(tokens, mentions, "type", "normal", "value", "gender"),
            "groups": Layer(),
        }


def _analysed(nlp: Any, words: Sequence[str], bounds: Ints) -> list[tuple[str, str, str, str]]:
    from spacy.tokens import Doc

    forms, gaps = [word.rstrip(" ") for word in words], [word.endswith(" ") for word in words]
    with nlp.memory_zone():
        docs = (Doc(nlp.vocab, forms[a:b], gaps[a:b]) for a, b in pairwise(bounds.tolist()))
        return [
            (
                token.lemma_ if token.lemma_ and token.is_alpha else token.lower_,
                token.pos_ or ("X" if is_word(token.text) else "PUNCT"),
                token.tag_,
                f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "O",
            )
            for doc in nlp.pipe(docs)
            for token in doc
        ]
