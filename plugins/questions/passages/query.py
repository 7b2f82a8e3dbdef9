"""A search query: words, "phrases" and wildcards, joined by AND, OR and NOT."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from textmine.api import UsageError
from textmine.toolkit.arrays import Ints

_OPERATORS = {"AND": "AND", "OR": "OR", "NOT": "NOT", "И": "AND", "ИЛИ": "OR", "НЕ": "NOT"}
_PIECE = re.compile(r'"([^"]*)"|«([^»]*)»|[“„]([^”“]*)[”“]|([()]|[^\s()"«»“”„]+)')
_QUOTES = re.compile('["«»“”„]')
_MOST_PIECES = 200
_SYNTAX = 'write it as in: (flood OR storm) AND "power cut" NOT forecast'


@dataclass(frozen=True)
class Piece:
    """A word, or a phrase that was `quoted`."""

    text: str
    quoted: bool = False

    @property
    def sign(self) -> str | None:
        """The operator or bracket that it is."""
        return None if self.quoted else {**_OPERATORS, "(": "(", ")": ")"}.get(self.text)

    def __str__(self) -> str:
        return f'"{self.text}"' if self.quoted else self.sign or self.text


@dataclass(frozen=True)
class Node:
    """Any of its `parts`, or `every` one of them and none of those `barred`."""

    parts: Sequence["Node | str"]
    every: bool = True
    barred: Sequence["Node | str"] = ()

    def holders(self, having: Callable[[str], Ints]) -> Ints:
        """The sentences or documents that meet it, from those that have each term."""

        def of(part: "Node | str") -> Ints:
            return having(part) if isinstance(part, str) else part.holders(having)

        both = partial(np.intersect1d, assume_unique=True)
        found = reduce(both if self.every else np.union1d, map(of, self.parts))
        return reduce(partial(np.setdiff1d, assume_unique=True), map(of, self.barred), found)

    def terms(self) -> Iterator[str]:
        """Those that it asks for, and not those that it bars."""
        for part in self.parts:
            yield from [part] if isinstance(part, str) else part.terms()


@dataclass(frozen=True)
class Query:
    """The `words` rank what meets the `condition`. With none, any of them will do.

    It `is_exact` if the condition has all the words.
    """

    text: str
    words: str
    condition: Node | None
    is_exact: bool


def parse(arguments: Sequence[str]) -> Query:
    """Among several arguments, one of several words is a phrase: the shell took its quotes."""
    pieces = []
    for argument in map(str, arguments):
        own = [*_pieces(argument)]
        plain = len(own) > 1 and not any(piece.quoted or piece.sign for piece in own)
        pieces += [Piece(argument.strip(), True)] if plain and len(arguments) > 1 else own
    text = " ".join(map(str, pieces)).replace("( ", "(").replace(" )", ")")
    if not any(piece.text.strip("*() ") for piece in pieces):
        raise UsageError("the query has no word to search for", _SYNTAX)
    if any(piece.text in _OPERATORS and piece.sign for piece in pieces):
        if len(pieces) > _MOST_PIECES:
            raise UsageError(f"the query has over {_MOST_PIECES} parts", "search in several goes")
        rest = pieces[::-1]
        condition = _any(rest)
        if rest:
            raise UsageError("the query closes a bracket that it never opened", _SYNTAX)
        return Query(text, " ".join(dict.fromkeys(condition.terms())), condition, True)
    pieces = [piece for piece in pieces if not piece.sign and piece.text.strip("*")]
    exact = [piece.text for piece in pieces if piece.quoted or "*" in piece.text]
    words = " ".join(piece.text for piece in pieces)
    return Query(text, words, Node(exact) if exact else None, len(exact) == len(pieces))


def _pieces(text: str) -> Iterator[Piece]:
    if _QUOTES.search(_PIECE.sub("", text)):
        raise UsageError("the query has a quotation mark without its pair", _SYNTAX)
    for match in _PIECE.finditer(text):
        found, quoted = " ".join(match[match.lastindex or 0].split()), match.lastindex != 4
        if found := found if quoted else found.strip(",.;:!?…"):
            yield Piece(found, quoted)


def _any(rest: list[Piece]) -> Node:
    """It takes its pieces from the end of `rest`, as the next two do."""
    parts = [_every(rest)]
    while rest and rest[-1].sign == "OR":
        rest.pop()
        parts.append(_every(rest))
    return Node(parts, every=False)


def _every(rest: list[Piece]) -> Node:
    parts: list[Node | str] = []
    barred: list[Node | str] = []
    while not parts or (rest and rest[-1].sign not in ("OR", ")")):
        if parts and rest[-1].sign == "AND":
            rest.pop()
        negated = bool(rest and rest[-1].sign == "NOT" and rest.pop())
        if negated and not parts:
            raise UsageError(
                "NOT needs something before it to take away from",
                "write it as in: storm NOT snow; in lower case it is a word",
            )
        (barred if negated else parts).append(_one(rest))
    return Node(parts, True, barred)


def _one(rest: list[Piece]) -> Node | str:
    piece = rest.pop() if rest else None
    if not piece or piece.sign not in (None, "("):
        place = f"before {piece}" if piece else "at its end"
        raise UsageError(f"the query lacks a word {place}", _SYNTAX)
    if not piece.sign:
        return piece.text
    inner = _any(rest)
    if not rest:
        raise UsageError("the query opens a bracket that it never closes", _SYNTAX)
    rest.pop()
    return inner
