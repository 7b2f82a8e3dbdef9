"""The `concordance` command: the sentences behind a term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Document,
    Lang,
    Marked,
    Result,
    Say,
    Top,
    UnknownWordError,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.artifacts.portraits import GAP, Portraits
from textmine.artifacts.space import LONGEST_TERM
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.spelling import fold

from .mentions import Query, words_of

# A runaway sentence is cut this many characters from the term.
_CONTEXT = 600


@dataclass(frozen=True)
class Line:
    """`start` and `end` place the term in the document, and `sentence_start` its sentence."""

    id: str
    start: int
    end: int
    text: str
    sentence: str
    sentence_start: int


@dataclass(frozen=True)
class Concordance(Result):
    """`more` says whether the corpus has mentions beyond these `lines`."""

    term: str
    lines: list[Line]
    more: bool

    def view(self) -> Iterator[View]:
        if not self.lines:
            yield Say(f'no document mentions "{self.term}"')
        for line in self.lines:
            yield Say(f"{line.id}, {line.start}-{line.end}", "quiet")
            start = line.start - line.sentence_start
            flat = "".join(" " if letter.isspace() else letter for letter in line.sentence)
            yield Marked(flat, [(start, start + len(line.text), "")])
        if self.more:
            yield Say("there are more; --top shows them", "quiet")


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def concordance(
    workspace: Workspace,
    word: Annotated[list[str], "A word, name or phrase, in any inflection."],
    *,
    top: Top = 10,
    lang: Lang = None,
) -> Concordance:
    """Show the sentences that mention a term, with document and offsets.

    Write "score … goal" or "score ... goal" for two terms anywhere in one sentence.
    """
    built, asked = workspace.built, " ".join(map(str, word))
    built.require()
    if not words_of(asked) or len(asked) > LONGEST_TERM:
        raise UsageError("concordance needs a word, name or phrase", "usage: concordance WORD")
    parts = [
        part.strip() for part in asked.replace("...", GAP).split(GAP.strip()) if words_of(part)
    ]
    first = lang or built.language_of(parts)
    names: list[str] = []
    lines: list[Line] = []
    # A name in Latin letters also stands in Russian documents.
    for code in sorted(built.languages, key=lambda code: code != first):
        language = workspace.language(code)
        if code == first or (not lang and not language.writes(asked)):
            queries = [Query(part, built.space(code), language) for part in parts]
            names.append(GAP.join(query.term for query in queries))
            rows = _likely_rows(workspace, code, queries)
            documents = (d for some in rows for d in built.corpus(code, some.tolist()).documents())
            found = (line for document in documents for line in _lines(document, queries))
            lines += islice(found, top + 1 - len(lines))
    space = built.space(first)
    for part in () if lines else parts:
        if not any(map(space.find, fold(part).split())) and not part.isdigit():
            raise UnknownWordError(part, space.suggestions(part))
    return Concordance(names[0] if names else asked, lines[:top], len(lines) > top)


def _likely_rows(workspace: Workspace, lang: str, queries: Sequence[Query]) -> Iterator[Ints]:
    """First the documents in whose portrait it weighs most, then any others that have its words."""
    built = workspace.built
    made = built.languages[lang]
    portraits = built.portraits(lang) if Portraits.NAME in made.artifacts else None
    weight = np.ones(made.documents)
    for query in queries:
        if portraits and query.row is not None:
            weight *= portraits.dot_products(np.array([query.row]), np.ones(1))
        else:
            weight[:] = 0
    yield np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
    others = weight == 0
    for spellings in (spellings for query in queries for spellings in query.words):
        others &= _have(workspace, lang, ("tokens", "form"), spellings) | _have(
            workspace, lang, ("morphology", "lemma"), spellings
        )
    yield np.flatnonzero(others)


def _have(workspace: Workspace, lang: str, column: tuple[str, str], words: set[str]) -> Mask:
    """Which documents have one of these words in a column."""
    built = workspace.built
    values, codes, bounds = built.keep((lang, column), lambda: built.corpus(lang).column(*column))
    keys = built.keep((lang, column, "folded"), lambda: [*map(fold, values)])
    hits = np.zeros(len(values), bool)
    for word in words:
        hits[[i for i, key in enumerate(keys) if word in key and word in words_of(key)]] = True
    rows = np.searchsorted(bounds, np.flatnonzero(hits[codes]), "right") - 1
    return np.bincount(rows, minlength=len(bounds) - 1) > 0


def _lines(document: Document, queries: Sequence[Query]) -> Iterator[Line]:
    """With several queries, a line runs over all of them in one sentence."""
    sentences, text = document["sentences"], document.text
    found: list[dict[int, list[tuple[int, int]]]] = [{} for _ in queries]
    for by_sentence, query in zip(found, queries):
        for span in query.spans(document):
            place = int(np.searchsorted(sentences.start, span[0], "right")) - 1
            by_sentence.setdefault(place, []).append(span)
    for place, spans in found[0].items():
        for start, end in spans if all(place in other for other in found) else ():
            for other in found[1:]:
                nearest = min(other[place], key=lambda span: abs(span[0] - start))
                start, end = min(start, nearest[0]), max(end, nearest[1])
            first = max(int(sentences.start[place]), start - _CONTEXT)
            stop = max(end, min(int(sentences.end[place]), end + _CONTEXT))
            yield Line(document.id, start, end, text[start:end], text[first:stop], first)
