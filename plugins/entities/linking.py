"""Typed links between a sentence's entities, by patterns over its string of symbols."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from textmine.api import Document, Language, Layer, annotator
from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.rules import sentence_bounds
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .datelines import in_datelines
from .grammar import SYMBOLS, Grammar, grammar, tables

# A type, the rows of its head and tail, the row of where a position is held, and a kinship's word.
Link = tuple[str, int, int, int | None, str | None]
# The tokens of an entity or of a reference to one, the entity's row, and its symbol.
_Shown = tuple[int, int, int, str]
_SUBJECTS = (*NAMES, "CONCEPT")


@annotator(provides="links", requires=("tokens", "sentences", "morphology", "references"))
def links(documents: Sequence[Document], language: Language) -> Iterator[Layer]:
    """Link entities: positions, workplaces, locations, kin, other names and definitions.

    A link's span is its sentence. `head`, `tail` and `at` are rows of the entities, and one of
    them may be of an earlier sentence, which a pronoun here stands for.
    """
    rules = grammar(language.code, language.script)
    return (_links(document, rules) for document in documents)


def _links(document: Document, rules: Grammar) -> Layer:
    entities, sentences = document["entities"], document["sentences"]
    kinds, ranges = entities["type"], entities.covering(document["tokens"])
    sentence_ids = (np.searchsorted(sentences.start, entities.start, side="right") - 1).tolist()
    bounds = sentence_bounds(document)
    skipped, referring = in_datelines(document), _referring(document, bounds)
    found: list[Link] = []
    sources: list[int] = []
    for sentence, group in groupby(range(len(entities)), sentence_ids.__getitem__):
        rows, pronouns = [row for row in group if row not in skipped], referring.get(sentence, [])
        subjects = [row for row in rows if kinds[row] in _SUBJECTS]
        if len(rows) + len(pronouns) < 2 or not (subjects or (rows and pronouns)):
            continue
        shown = [(*ranges[r], r, SYMBOLS[kinds[r]]) for r in rows if kinds[r] in SYMBOLS]
        new = list(
            _matched(
                document,
                rules,
                sorted(shown + pronouns, key=itemgetter(0)),
                *bounds[sentence : sentence + 2],
            )
        )
        if pronouns:
            names = entities["name"]
            new = [k for k in new if names[k[1]] != names[k[2]] and max(k[1:3]) >= rows[0]]
        if subjects:
            new += [("is_a", subjects[0], r, None, None) for r in rows if kinds[r] == "DEFINITION"]
        # Of two readings of one pair, that which says where a position is held is the fuller.
        distinct = {link[:3]: link for link in sorted(new, key=lambda link: link[3] is not None)}
        found += sorted(distinct.values(), key=lambda link: link[1:3])
        sources += [sentence] * len(distinct)
    columns = dict(zip(("type", "head", "tail", "at", "role"), map(list, zip(*found))))
    return Layer(sentences.start[sources], sentences.end[sources], **columns)


def _referring(document: Document, bounds: Sequence[int]) -> dict[int, list[_Shown]]:
    """Each sentence's references, with the symbols that stand for them."""
    references, found = document["references"], defaultdict(list)
    if not len(references):
        return {}
    forms, kinds = document["tokens"]["form"], document["entities"]["type"]
    possessive = tables(document.lang)["references"]["possessive"]
    for (first, stop), row in zip(references.covering(document["tokens"]), references["entity"]):
        symbol = "O" if kinds[row] == "ORG" else "H" if forms[first].lower() in possessive else "S"
        found[bisect_right(bounds, first) - 1].append((first, stop, row, symbol))
    return found


def _matched(
    document: Document, rules: Grammar, shown: list[_Shown], first: int, stop: int
) -> Iterator[Link]:
    entities, morphology = document["entities"], document["morphology"]
    lemmas = morphology["lemma"][first:stop]
    symbols = list(map(rules.symbol, lemmas, morphology["pos"][first:stop]))
    meanings: list[int | str] = list(lemmas)
    free = 0
    for start, end, row, symbol in shown:
        a, b = start - first, min(end, stop) - first
        if free <= a < b:
            symbols[a:b] = [symbol, *[""] * (b - a - 1)]
            meanings[a], free = row, b
    kept = [at for at, symbol in enumerate(symbols) if symbol not in ("", "q")]
    for kind, match in rules.matches("".join(symbols[at] for at in kept)):
        slots = {n: meanings[kept[match.start(n)]] for n, text in match.groupdict().items() if text}
        head, tail, at = (int(slots[n]) if n in slots else None for n in ("head", "tail", "at"))
        if head is None:
            continue
        if kind == "holds_position" and tail is not None and _is_owner(document, head, tail):
            continue
        if kind == "brackets" and tail is not None:
            kind = _in_brackets(entities, head, tail)
        if kind and tail is not None:
            yield kind, head, tail, at, str(slots["role"]).lower() if "role" in slots else None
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
