"""Sorting the words of a question about figures: its cues, the fields it names, and the rest."""

from dataclasses import dataclass, field

from textmine.chat import wording
from textmine.chat.cursor import Cursor
from textmine.chat.phrases import is_filler, parts_items, text_of
from textmine.chat.spans import Span
from textmine.chat.tokens import DOCUMENTS, Token

# Each is the pattern `cue_KIND`. Of those that fit at a place, the longest wins.
RANKS = ("most", "fewest", "highest", "lowest", "best", "worst", "longest", "shortest")
DOWNWARD = ("fewest", "lowest", "worst", "shortest")
_KINDS = (
    *("how_often", "how_many", "how_long", "share", "mean", "total", "trend", "course", "listing"),
    *(*RANKS, "first", "relation", "both", "named", "mention", "words", "who", "when", "which"),
)
# These go on with the question even after a word that announces a topic.
_RESUMING = ("which", "most", "fewest", "first", "named", "mention", "words", "both")


def rank_of(down: bool, counts: bool) -> str:
    """What the command that counts calls an order: by a count, or by a share or a mean."""
    return (("highest", "lowest"), ("most", "fewest"))[counts][down]


@dataclass
class Cues:
    """`places` has where each kind first stands, and `said` are the cues' own tokens.

    `fields` has each named field's tokens. The `free` ones are all that is left but the spans.
    """

    places: dict[str, int] = field(default_factory=dict)
    said: list[Token] = field(default_factory=list)
    fields: dict[str, list[Token]] = field(default_factory=dict)
    free: list[Token] = field(default_factory=list)
    # The cue that comes right before each field.
    leads: dict[str, str] = field(default_factory=dict)
    # Whether it asks which of the documents.
    of_each: bool = False

    def has(self, *kinds: str) -> bool:
        return any(kind in self.places for kind in kinds)

    @classmethod
    def of(cls, line: Cursor) -> "Cues":
        cues, place, announced, lead = cls(), 0, False, ""
        while place < len(line.tokens):
            token, (kind, stop) = line.tokens[place], _cue(line, place)
            name, end = (None, 0) if isinstance(token, Span) else line.field(place)
            opens = bool(line.behind("topic", place)) and kind not in _RESUMING
            announced = opens or (announced and (parts_items(token) or not is_filler(token)))
            kind = "" if kind == "when" and place > 1 else kind
            if isinstance(token, Span):
                cues.of_each |= lead == "which" and token.text == DOCUMENTS and not token.tone
                announced, lead, stop = False, "", place + 1
            elif kind and not opens and not _is_in_a_phrase(line, place, stop):
                cues.places.setdefault(kind, place)
                cues.said += line.tokens[place:stop]
                announced, lead = False, kind
            elif name and not announced and not _is_in_a_phrase(line, place, end):
                cues.fields.setdefault(name, []).extend(line.tokens[place:end])
                cues.leads.setdefault(name, lead)
                lead, stop = "", end
            else:
                cues.free.append(token)
                lead, stop = lead if is_filler(token) else "", place + 1
            place = stop
        return cues


def _cue(line: Cursor, place: int) -> tuple[str, int]:
    if line.behind("before_rate", place) and line.ahead("rate", place):
        return "share", place + 1  # "the complaint rate"
    length, _, kind = max((line.ahead(f"cue_{k}", place), -n, k) for n, k in enumerate(_KINDS))
    return kind if length else "", place + length


def _is_in_a_phrase(line: Cursor, first: int, stop: int) -> bool:
    """As "rate" is in "interest rate"."""

    def is_plain(place: int) -> bool:
        word = line.key(place).isalpha() and not is_filler(line.tokens[place])
        light = line.ahead("light", place) or line.key(place) in wording.words("asking")
        return word and not (light or _cue(line, place)[0] or line.field(place)[0])

    starts = [first - 1] * is_plain(first - 1) + [first] * is_plain(stop)
    pairs = (text_of(line.tokens[start : start + 2]) for start in starts)
    alone = stop - first == 1 and not is_filler(line.tokens[first])
    return alone and any(
        " " in p and line.lookup.listed(p) and line.lookup.is_mentioned(p) for p in pairs
    )
