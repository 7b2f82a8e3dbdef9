"""Typed links between a sentence's entities, by patterns over its string of symbols."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from textmine.api import Document, Language, Layer, annotator
from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.arrays import ranges, row_ids
from textmine.toolkit.joined import Joined
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .datelines import in_datelines
from .grammar import SYMBOLS, Grammar, grammar, tables

# A type, the rows of its head and tail, the row of where a position is held, and a kinship's word.
Link = tuple[str, int, int, int | None, str | None]
# The tokens of an entity or of a reference to one, the entity's row, and its symbol.
_Shown = tuple[int, int, int, str]
_Referring = Mapping[int, list[_Shown]]
_SLOTS = ("head", "tail", "at")
_SUBJECTS = (*NAMES, "CONCEPT")


@annotator(provides="links", requires=("tokens", "sentences", "morphology", "references"))
def links(documents: Sequence[Document], language: Language) -> Sequence[Layer]:
    """Link entities: positions, workplaces, locations, kin, other names and definitions.

    A link's span is its sentence. `head`, `tail` and `at` are rows of the entities, and one of
    them may be of an earlier sentence, which a pronoun here stands for.
    """
    joined, rules = Joined.of(documents), grammar(language.code, language.script)
    entities, sentences = joined.whole["entities"], joined.whole["sentences"]
    kinds, names, referring = entities["type"], entities["name"], _referring(joined)
    linkable = dict(_linkable(joined, referring))
    matched = _matched(joined, rules, linkable, referring)
    firsts = joined.layers["entities"].bounds[row_ids(joined.layers["sentences"].bounds)].tolist()
    found: list[Link] = []
    sources: list[int] = []
    for sentence, rows in linkable.items():
        new = matched.get(sentence, [])
        if sentence in referring:
            new = [k for k in new if names[k[1]] != names[k[2]] and max(k[1:3]) >= rows[0]]
        if defined := [row for row in rows if kinds[row] == "DEFINITION"]:
            subjects = [row for row in rows if kinds[row] in _SUBJECTS]
            new += [("is_a", head, tail, None, None) for head in subjects[:1] for tail in defined]
        if not new:
            continue
        # Of two readings of one pair, that which says where a position is held is the fuller.
        distinct = {link[:3]: link for link in sorted(new, key=lambda link: link[3] is not None)}
        first = firsts[sentence]
        found += [
            (kind, head - first, tail - first, at and at - first, role)
            for kind, head, tail, at, role in sorted(distinct.values(), key=lambda link: link[1:3])
        ]
        sources += [sentence] * len(distinct)
    columns = dict(zip(("type", "head", "tail", "at", "role"), map(list, zip(*found))))
    return joined.split(Layer(sentences.start[sources], sentences.end[sources], **columns))


def _linkable(joined: Joined, referring: _Referring) -> Iterator[tuple[int, list[int]]]:
    """The sentences that have two things to link, each with the rows of its entities."""
    entities, skipped = joined.whole["entities"], in_datelines(joined)
    kinds = entities["type"]
    held = (joined.whole["sentences"].start.searchsorted(entities.start, "right") - 1).tolist()
    for sentence, group in groupby(range(len(entities)), held.__getitem__):
        rows = [row for row in group if row not in skipped]
        if (rows and sentence in referring) or (
            len(rows) > 1 and any(kinds[row] in _SUBJECTS for row in rows)
        ):
            yield sentence, rows


def _referring(joined: Joined) -> _Referring:
    """Each sentence's references, with the symbols that stand for them."""
    references, found = joined.layers["references"], defaultdict(list)
    if not len(references.whole):
        return {}
    tokens, kinds = joined.whole["tokens"], joined.whole["entities"]["type"]
    possessive, opening = tables(joined.lang)["references"]["possessive"], joined.opening.tolist()
    firsts = joined.layers["entities"].bounds[row_ids(references.bounds)]
    rows = np.add(firsts, references.whole["entity"]).tolist()
    for (first, stop), row in zip(references.whole.covering(tokens), rows):
        form = tokens["form"][first].lower()
        symbol = "O" if kinds[row] == "ORG" else "H" if form in possessive else "S"
        found[bisect_right(opening, first) - 1].append((first, stop, row, symbol))
    return dict(found)


def _shown(
    joined: Joined, linkable: Mapping[int, list[int]], referring: _Referring
) -> Iterator[_Shown]:
    """The entities and references that take the place of their words."""
    entities, tokens = joined.whole["entities"], joined.whole["tokens"]
    kinds, spans = entities["type"], entities.covering(tokens)
    bounds = [*joined.opening.tolist(), len(tokens)]
    for sentence, rows in linkable.items():
        shown = [(*spans[row], row, SYMBOLS[kinds[row]]) for row in rows if kinds[row] in SYMBOLS]
        if sentence in referring:
            shown = sorted(shown + referring[sentence], key=itemgetter(0))
        free, most = bounds[sentence : sentence + 2]
        for first, stop, row, symbol in shown:
            if free <= first < min(stop, most):
                free = min(stop, most)
                yield first, free, row, symbol


def _matched(
    joined: Joined, rules: Grammar, linkable: Mapping[int, list[int]], referring: _Referring
) -> dict[int, list[Link]]:
    """Each sentence's links. The sentences' symbols are searched together, a line for each."""
    if not (shown := [*_shown(joined, linkable, referring)]):
        return {}
    symbols, lemmas = (
        rules.symbols(joined.layers["morphology"]),
        joined.whole["morphology"]["lemma"],
    )
    firsts, stops, rows, letters = zip(*shown)
    symbols[ranges(np.array(firsts), np.array(stops))] = "q"
    symbols[[*firsts]] = letters
    sentences = row_ids(np.append(joined.opening, len(symbols)))
    kept = np.flatnonzero(np.isin(sentences, [*linkable]) & (symbols != "q"))
    breaks = np.flatnonzero(np.diff(sentences[kept])) + 1
    lines = np.insert(symbols[kept], breaks, "\n").tobytes().decode("utf-32")
    places, entity_at = np.insert(kept, breaks, -1).tolist(), dict(zip(firsts, rows))
    found: dict[int, list[Link]] = defaultdict(list)
    for kind, match in rules.matches(lines):
        slots = {n: places[match.start(n)] for n, text in match.groupdict().items() if text}
        if "head" in slots:
            role = lemmas[slots["role"]].lower() if "role" in slots else None
            head, tail, at = (entity_at[slots[n]] if n in slots else None for n in _SLOTS)
            found[int(sentences[slots["head"]])] += _read(
                joined.whole, (kind, head, tail, at, role)
            )
    return found


def _read(document: Document, match: tuple[Any, ...]) -> Iterator[Link]:
    """The links that a match stands for. It may have no tail."""
    kind, head, tail, at, role = match
    if kind == "holds_position" and tail is not None and _is_owner(document, head, tail):
        return
    if kind == "brackets" and tail is not None:
        kind = _in_brackets(document["entities"], head, tail)
    if kind and tail is not None:
        yield kind, head, tail, at, role
    if at is not None:
        yield "works_at", head, at, None, None


def _is_owner(document: Document, person: int, position: int) -> bool:
    """In "адвокат Кокорина" the position is in the nominative and the name is not."""
    entities = document["entities"]
    plain = [
        fold(document.text[entities.start[row] : entities.end[row]])
        == fold(entities["normal"][row])
        for row in (position, person)
    ]
    return position < person and plain == [True, False]


def _in_brackets(entities: Layer, head: int, tail: int) -> str:
    """What "X (Y)" says: Y is short for X or spells it in another script, or is where X is."""
    a, b = entities["normal"][head], entities["normal"][tail]
    kinds = entities["type"][head], entities["type"][tail]
    translated = a[0].isascii() != b[0].isascii() and kinds[0] == kinds[1]
    if translated or name_key(b) in acronyms(a) or name_key(a) in acronyms(b):
        return "other_name"
    if kinds[1] == "PLACE" and kinds[0] != "PERSON" and not (a.isupper() and b.isupper()):
        return "located_in"
    return "other_name" if kinds == ("ORG", "ORG") and b.isupper() and a[0] == b[0] else ""
