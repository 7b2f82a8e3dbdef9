"""What a question is asked of: a language, a part of speech, a type of name."""

from typing import Annotated

import numpy as np

from textmine.api import Selection, Snapshot, UsageError, choices, notice
from textmine.artifacts import Index
from textmine.artifacts.index import Frequencies
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.terms import NAMES

Pos = Annotated[str | None, "Only one part of speech, such as noun, verb, adjective or ADV."]
NameType = Annotated[str | None, "Only names of one type: PERSON, ORG or PLACE."]

_PARTS = {
    "noun": "NOUN",
    "verb": "VERB",
    "adjective": "ADJ",
    "adverb": "ADV",
    "proper noun": "PROPN",
    "pronoun": "PRON",
    "preposition": "ADP",
    "conjunction": "CCONJ",
    "subordinator": "SCONJ",
    "determiner": "DET",
    "auxiliary": "AUX",
    "particle": "PART",
    "numeral": "NUM",
    "interjection": "INTJ",
}
CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "PROPN", "X")
# A language with this share of the documents is the one meant.
_MAIN_LANGUAGE = 0.9


def kind_of(indexes: list[Index], pos: str | None, type: str | None = None) -> str | None:
    """The index's name for `--pos` or `--type`, if either was given."""
    if pos is not None and type is not None:
        raise UsageError("--pos and --type cannot be combined", "give one of them")
    if type is not None and type.upper() not in NAMES:
        raise UsageError(
            f'--type cannot be "{type[:80]}"',
            f"the choices are {', '.join(NAMES)}; `textmine entities --type` lists the others",
        )
    if pos is None:
        return type and type.upper()
    part = _PARTS.get(pos.lower().removesuffix("s"), pos.upper())
    if part not in _PARTS.values():
        raise UsageError(
            f'--pos cannot be "{pos[:80]}"', f"the choices are {choices(pos, _PARTS, 20)}"
        )
    if not any(is_tagged(index) or part in index.parts for index in indexes):
        raise UsageError(
            "these documents were not tagged for parts of speech",
            "ask without --pos, or name a spaCy pipeline for the language in textmine.toml",
        )
    return part


def is_tagged(index: Index) -> bool:
    """Whether a tagger has read the documents, and not only a dictionary."""
    return not {"NOUN", "ADJ", "ADV", "PRON"}.isdisjoint(index.parts)


def one_language(built: Snapshot, selection: Selection, bot_lang: str | None) -> str:
    """Words are compared within a language: that of nearly all the documents, or of the chat."""
    sizes = {code: len(selection.rows(code)) for code in selection.languages}
    lang = max(sizes, key=sizes.__getitem__)
    if sizes[lang] < _MAIN_LANGUAGE * len(selection):
        lang = built.language(bot_lang if bot_lang in sizes else None, among=sizes)
    if others := len(selection) - sizes[lang]:
        notice(f"this is of the documents in {lang}; --lang asks about the other {others:,}")
    return lang


def totals(table: Frequencies, chosen: Mask) -> Ints:
    """How often the chosen documents have each lemma or term."""
    kept = slice(None) if chosen.all() else chosen.repeat(np.diff(table.bounds))
    return np.bincount(table.rows[kept], table.counts[kept], table.size).astype(np.int64)


def tokens_of(index: Index, chosen: Mask) -> Mask:
    """Which positions the chosen documents have."""
    return chosen.repeat(np.diff(index.document_bounds))
