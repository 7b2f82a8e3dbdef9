"""The `collocates` command: a word sketch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from textmine.api import (
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Table,
    TextmineError,
    Top,
    UnknownWordError,
    UsageError,
    View,
    Workspace,
    command,
    language_data,
)
from textmine.artifacts import Index, Mentions
from textmine.toolkit.arrays import Ints, Vector, top_k
from textmine.toolkit.strings import several
from textmine.toolkit.terms import NAMES

from .patterns import Grammar, Pairs
from .scope import Pos, is_tagged, kind_of, totals

_FOLDER = Path(__file__).parent
# Relations come in the grammar's order, but last if found less than this share of the commonest.
_RARE = 0.1
# The best example has so many tokens.
_GOOD_LENGTH = 15
# An example is cut so many characters from its pair: in JSON, and in the table.
_CONTEXT, _SHOWN = 300, 25


@dataclass(frozen=True)
class Example:
    """A sentence, with where the pair stands in the document, and where the sentence starts."""

    id: str
    start: int
    end: int
    sentence: str
    sentence_start: int

    def snippet(self) -> str:
        start, end = self.start - self.sentence_start, self.end - self.sentence_start
        before, after = self.sentence[:start], self.sentence[end:]
        if len(before) > _SHOWN:
            before = "…" + before[-_SHOWN:].partition(" ")[2]
        if len(after) > _SHOWN:
            after = after[:_SHOWN].rpartition(" ")[0] + "…"
        return " ".join(f"{before}{self.sentence[start:end]}{after}".split())


@dataclass(frozen=True)
class Collocate:
    """`count` is the pair's, and `frequency` the term's own. `phrase` has its preposition."""

    term: str
    score: float
    count: int
    frequency: int
    phrase: str
    example: Example


@dataclass(frozen=True)
class Relation:
    """The best `words` of a grammatical relation that was found `count` times."""

    group: str
    count: int
    words: list[Collocate]


@dataclass(frozen=True)
class Sketch(Result):
    """The relations of a term that has so many `mentions`."""

    term: str
    mentions: int
    groups: list[Relation]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.term}: {several(self.mentions, 'mention')}", "title")
        if not self.groups:
            yield Say("no such word goes with it")
        for relation in self.groups:
            rows = [
                (
                    Ref(w.phrase, term=f"{self.term} … {w.term}"),
                    w.score,
                    w.count,
                    w.example.snippet(),
                    Ref(w.example.id, id=w.example.id, at=(w.example.start, w.example.end)),
                )
                for w in relation.words
            ]
            yield Say(f"\n{relation.group}: {relation.count:,}", "title")
            yield Table(rows, ["term", "logDice", "count", "example", "document"])


def log_dice(together: Ints, one: Any, other: Any) -> Vector:
    """Rychlý's logDice. It is 14 for words that only occur together, and 1 less at half that."""
    return 14 + np.log2(2 * together / (one + other))


@command(section="Counting", says=_FOLDER, reads="workspace")
def collocates(
    workspace: Workspace,
    selection: Selection,
    word: Annotated[list[str], "A word, name or phrase, in any inflection."],
    *,
    pos: Pos = None,
    top: Top = 10,
) -> Sketch:
    """Show the adjectives, verbs and nouns that go with a word, by grammatical relation.

    Each has its logDice, its count and an example.
    """
    built, asked = workspace.built, " ".join(map(str, word))
    if "…" in asked or "..." in asked:
        raise UsageError("collocates takes one word or phrase", "`concordance` finds two apart")
    found = {c: built.index(c).find(asked, selection.mask(c)) for c in selection.languages}
    lang = max(found, key=lambda code: len(found[code]))
    index, mentions, chosen = built.index(lang), found[lang], selection.mask(lang)
    part = kind_of([index], pos)
    if not len(mentions):
        raise _unmentioned(built, asked)
    grammar = built.keep((Grammar, lang), partial(_grammar, workspace, lang))
    # A collocate is a lemma, or else a name, whose rows follow the lemmas'.
    frequencies = np.r_[totals(index.by_lemma, chosen), totals(index.by_term, chosen)]
    picked = {
        name: (len(pairs.mentions), list(_best(index, mentions, pairs, frequencies, top)))
        for name, every in grammar.pairs(mentions.starts, mentions.stops).items()
        if len((pairs := _of_part(index, every, part)).mentions)
    }
    rows = sorted({pick.row for _, picks in picked.values() for pick in picks})
    texts = dict(zip(rows, built.corpus(lang, rows).texts()))
    groups = [
        Relation(name, count, [_collocate(built, lang, pick, texts[pick.row]) for pick in picks])
        for name, (count, picks) in picked.items()
    ]
    rare = _RARE * max((group.count for group in groups), default=0)
    groups.sort(key=lambda group: group.count < rare)
    return Sketch(mentions.term, len(mentions), groups)


def _unmentioned(built: Snapshot, asked: str) -> TextmineError:
    if any(len(built.index(code).find(asked)) for code in built.languages):
        return TextmineError(
            f'none of these documents mentions "{asked}"', "others do; `count` shows which"
        )
    space = built.space(built.language_of([asked]))
    if asked.isalpha() and not space.find(asked):
        return UnknownWordError(asked, space.suggestions(asked))
    return TextmineError(f'no document mentions "{asked}"', "`frequent` lists the words they use")


def _grammar(workspace: Workspace, lang: str) -> Grammar:
    index, own = workspace.built.index(lang), _FOLDER / f"relations.{lang}.toml"
    path = own if own.is_file() and is_tagged(index) else _FOLDER / "relations.toml"
    return Grammar(language_data(path), index, workspace.language(lang).stop_words)


def _of_part(index: Index, pairs: Pairs, part: str | None) -> Pairs:
    fits = np.array([part in (None, name) for name in index.parts], bool)
    kept = fits[index.type_parts[index.types[pairs.partners]]]
    return Pairs(pairs.mentions[kept], pairs.partners[kept], pairs.links[kept])


@dataclass(frozen=True)
class _Pick:
    """A collocate whose example, the tokens `first` to `stop` of document `row`, is yet to be read.

    `link` is the lemma of its preposition or -1, and it `leads` if it stands before that.
    """

    key: int
    link: int
    leads: bool
    score: float
    count: int
    frequency: int
    row: int
    first: int
    stop: int


def _best(
    index: Index, mentions: Mentions, pairs: Pairs, frequencies: Ints, top: int
) -> Iterator[_Pick]:
    starts, stops = mentions.starts[pairs.mentions], mentions.stops[pairs.mentions]
    keys = _keys(index, pairs.partners, starts)
    links = np.where(pairs.links < 0, -1, index.type_lemmas[index.types[pairs.links]])
    _, some, codes, counts = np.unique(keys << 32 | links + 1, True, True, True)
    # One adjective may go with two mentions.
    own = np.maximum(frequencies[keys[some]], counts)
    scores = log_dice(counts, len(mentions), own)
    first, stop = np.minimum(starts, pairs.partners), np.maximum(stops, pairs.partners + 1)
    sentences, bounds = index.sentences_at(first), index.sentence_bounds
    faults = np.abs(bounds[sentences + 1] - bounds[sentences] - _GOOD_LENGTH) + 5 * (stop - first)
    examples = np.lexsort([faults, codes])[counts.cumsum() - counts]
    for code in top_k(scores, top).tolist():
        at = examples[code]
        where = index.documents_at(first[at]), first[at], stop[at]
        yield _Pick(
            int(keys[at]),
            int(links[at]),
            bool(pairs.partners[at] < pairs.links[at]),
            float(scores[code]),
            *map(int, (counts[code], own[code], *where)),
        )


def _keys(index: Index, partners: Ints, starts: Ints) -> Ints:
    """Each token's lemma, or the name that it is part of, unless the mention is in that too."""
    lemmas = index.type_lemmas[index.types[partners]].astype(np.int64)
    if not len(begins := index.term_starts):
        return lemmas
    uses = begins.searchsorted(partners.astype(begins.dtype), "right") - 1
    first, stop = begins[uses], begins[uses] + index.term_lengths[uses]
    named = np.array([kind in NAMES for kind in index.kinds], bool)[index.term_kinds[uses]]
    named &= (uses >= 0) & (partners < stop) & ((starts < first) | (starts >= stop))
    return np.where(named, len(index.lemmas) + index.term_rows[uses], lemmas)


def _collocate(built: Snapshot, lang: str, pick: _Pick, text: str) -> Collocate:
    index, name = built.index(lang), pick.key - len(built.index(lang).lemmas)
    sentence = index.sentences_at(np.array(pick.first))
    first, stop = index.sentence_bounds[sentence : sentence + 2]
    starts, ends = index.offsets(np.array([pick.first, first]), np.array([pick.stop, stop]))
    (start, opening), (end, close) = starts.tolist(), ends.tolist()
    opening, close = max(opening, start - _CONTEXT), min(close, end + _CONTEXT)
    term = index.lemmas[pick.key] if name < 0 else built.lexicon(lang).terms[name]
    words = [term] if pick.link < 0 else [index.lemmas[pick.link], term]
    return Collocate(
        term,
        pick.score,
        pick.count,
        pick.frequency,
        " ".join(reversed(words) if pick.leads else words),
        Example(built.entries(lang)[pick.row].id, start, end, text[opening:close], opening),
    )
