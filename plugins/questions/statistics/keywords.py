"""The `keywords` command: what is typical of a group of documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    By,
    Effect,
    Joined,
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
    require,
)
from textmine.artifacts import Lexicon
from textmine.artifacts.portraits import RAREST
from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.strings import several
from textmine.toolkit.terms import NAMES

from .keyness import Key, Postings, keyness
from .own_names import is_called
from .scope import CONTENT, NameType, Pos, kind_of, one_language

_MOST_GROUPS, _QUICK_WORDS = 20_000, 10_000
# More groups than this get a line each, and not a table.
_TABLES = 8
# So many of a group's first words are checked for being its own name.
_OWN_NAMES_AMONG = 20
_UNHEARD_OF = 1e-6
_GENERAL = "general language"


@dataclass(frozen=True)
class Keyword:
    """A term in the group and in the rest. General language has only a rate."""

    term: str
    score: float
    count: int
    documents: int
    per_million: float
    rest_count: int | None
    rest_documents: int | None
    rest_per_million: float


@dataclass(frozen=True)
class GroupKeywords:
    """`own_names` would be among the `words`, but are only what the group is called."""

    group: Any
    documents: int
    words: list[Keyword]
    own_names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Keywords(Result):
    """What each of the `groups` uses more than those that it is set `against`."""

    groups: list[GroupKeywords]
    by: str | None
    against: str
    lang: str
    where: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        within = f"within {self.where}, " * bool(self.where and self.by)
        yield Say(f"{within}against {self.against}, by log-likelihood", "quiet")
        if len(self.groups) > _TABLES:
            lines = [
                (self._name(g), g.documents, Joined(self._counted(g), ", ")) for g in self.groups
            ]
            yield Table(lines, [self.by or "", "documents", "keywords, with their counts"])
            return
        for group in self.groups:
            size = several(group.documents, "document")
            yield Say(f"{self._name(group)}: {size}", "title")
            yield self._table(group) if group.words else Say("no word is typical of them")
            if group.own_names:
                yield Say(f"its own name is left out: {', '.join(group.own_names)}", "quiet")

    def _name(self, group: GroupKeywords) -> str:
        if group.group is None:
            return f"no {self.by}" if self.by else "the corpus"
        return str(group.group)

    def _where(self, group: GroupKeywords) -> list[str]:
        return [Ref.condition(self.by, group.group)] if self.by else []

    def _counted(self, group: GroupKeywords) -> Iterator[Ref]:
        for word in group.words:
            yield Ref(f"{word.term} {word.count:,}", term=word.term, where=self._where(group))

    def _table(self, group: GroupKeywords) -> Table:
        words, where = group.words, self._where(group)
        headers = ["term", "score", "count", "documents", "per million"]
        rows = [
            (Ref.to_term(w.term, where), w.score, w.count, w.documents, round(w.per_million))
            for w in words
        ]
        rates = [round(word.rest_per_million) for word in words]
        if self.against == _GENERAL:
            return Table([(*row, rate) for row, rate in zip(rows, rates)], [*headers, "in general"])
        return Table(
            [(*row, word.rest_count, rate) for row, word, rate in zip(rows, words, rates)],
            [*headers, "in the rest", "per million"],
        )


@command(section="Counting", says=Path(__file__).parent, reads="workspace")
def keywords(
    workspace: Workspace,
    selection: Selection,
    bot_lang: str | None,
    *,
    by: By = None,
    pos: Pos = None,
    type: NameType = None,
    top: Top = 10,
) -> Keywords:
    """Show what is typical of each group of --by, or of --where against the other documents.

    With neither, the corpus is set against general language. The score is log-likelihood, with
    each word's strongest document left out and a repeated text counted once.
    """
    built = workspace.built
    lang = one_language(built, selection, bot_lang)
    built.require(lang, Lexicon.NAME)
    index, lexicon = built.index(lang), built.lexicon(lang)
    if (kind := kind_of([index], pos, type)) not in (None, *CONTENT, *NAMES):
        raise UsageError(
            f"no keyword is a {pos}", "ask for a noun, verb, adjective or adverb, or use `frequent`"
        )
    field, names, documents, codes = _groups(selection, lang, by)
    if len(names) > _MOST_GROUPS:
        raise UsageError(
            f"{field} has {len(names):,} values, and keywords takes {_MOST_GROUPS:,} groups",
            "narrow it with --where, or group by another field",
        )
    if len(names) * top > _QUICK_WORDS:
        require(Effect.TAKES_LONG, f"keywords of {len(names):,} groups")
    sizes, against, general = np.bincount(codes), f"the other values of {field}", None
    if len(names) == 1 and len(others := np.flatnonzero(~selection.mask(lang))):
        documents, codes = np.r_[documents, others], np.r_[codes, np.ones(len(others), int)]
        against = "the other documents"
    elif len(names) == 1:
        if (shares := _general(built, lang)) is None:
            raise UsageError(
                f"there are no frequencies of general language in {lang} to set the corpus against",
                "compare its parts with --by FIELD or --where FIELD=VALUE",
            )
        against, general = _GENERAL, np.maximum(shares, RAREST)

    postings = built.keep((Postings, lang), lambda: Postings.of(index.by_term))
    wanted = lexicon.kinds == kind if kind else np.ones(len(lexicon), bool)
    texts, most = _originals(built, lang), top + _OWN_NAMES_AMONG
    found = keyness(postings, index.words, texts, documents, codes, wanted, most, general)

    lengths = np.bincount(codes, index.words[documents]).tolist()
    length = int(index.words[np.bincount(documents, minlength=len(index)) > 0].sum())
    asked = [part.partition("=")[2] for part in selection.title.split(", ") if "!=" not in part]
    groups = []
    for name, size, words, keys in zip(names, sizes.tolist(), lengths, found):
        called = [*asked, name] if by and isinstance(name, str) else asked
        groups.append(group := GroupKeywords(name, size, []))
        for rank, key in enumerate(keys):
            if len(group.words) == top:
                break
            term = lexicon.terms[row := -key[1]]
            own = rank < _OWN_NAMES_AMONG and any(is_called(value, term) for value in called)
            if own and _is_name(built, lang, row):
                group.own_names.append(term)
            else:
                group.words.append(_keyword(term, key, words, length - words, general))
    if by and selection.fields[by].kind in ("text", "list"):
        groups.sort(key=lambda group: (group.group is None, -group.documents))
    return Keywords(groups, field, against, lang, selection.title)


def _is_name(built: Snapshot, lang: str, row: int) -> bool:
    """So is a word that the language hardly has, as a hashtag. "luggage" of Lost Luggage is not."""
    lexicon, general = built.lexicon(lang), _general(built, lang)
    if lexicon.kinds[row] in (*NAMES, "PROPN") or not lexicon.terms[row].islower():
        return True
    return general is not None and " " not in lexicon.terms[row] and general[row] < _UNHEARD_OF


def _groups(
    selection: Selection, lang: str, by: str | None
) -> tuple[str | None, list[Any], Ints, Ints]:
    """The field, the groups that have documents of the language, and those rows with codes."""
    if not by:
        rows = selection.rows(lang)
        return None, [selection.title or None], rows, np.zeros(len(rows), int)
    grouping, span = selection.grouping(by), selection.fields.spans[lang]
    kept = (grouping.documents >= span.start) & (grouping.documents < span.stop)
    used = np.bincount(codes := grouping.codes[kept]) > 0
    names = [grouping.names[code] for code in np.flatnonzero(used).tolist()]
    return grouping.field, names, grouping.documents[kept] - span.start, (used.cumsum() - 1)[codes]


def _general(built: Snapshot, lang: str) -> Vector | None:
    """Each term's share of the running words in general language, where that is known."""
    own = built.artifact(lang, "space")
    return own["general"] if own and len(built.space(lang).base) else None


def _originals(built: Snapshot, lang: str) -> Ints:
    """For each document, the first that has its text."""
    first, found = np.arange(built.languages[lang].documents), built.artifact(lang, "duplicates")
    if found:
        first[found["repeats"]] = found["originals"]
    return first


def _keyword(term: str, key: Key, size: float, rest: float, general: Vector | None) -> Keyword:
    score, negated, count, documents, total, holders = key
    own = term, float(score), count, documents, 1e6 * count / size
    if general is not None:
        return Keyword(*own, None, None, 1e6 * float(general[-negated]))
    return Keyword(*own, total - count, holders - documents, 1e6 * (total - count) / rest)
