"""What becomes of stored documents when their text is split in another way."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import chain

from textmine.ingest.edits import RELATED, likeness
from textmine.ingest.incoming import Coverage
from textmine.ingest.splitting import PARENT
from textmine.output.progress import notice
from textmine.store.catalogue import Entry


def resplit(
    old: Sequence[Entry],
    arrivals: Sequence[Entry],
    coverage: Coverage,
    text_of: Callable[[Entry], str],
) -> tuple[set[str], set[str]]:
    """The ids of those that give way to the new parts, and of those that stay beside them.

    Each hands its label to the parts that were cut from it. One stays if the user labelled it, and
    no part can take that label.
    """
    families: defaultdict[Hashable, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    split = {entry.source for entry in chain(old, arrivals) if _unit(entry.reading)}
    for side, entries in enumerate((old, arrivals) if old and split else ()):
        for entry in (entry for entry in entries if entry.source in split):
            families[entry.source, _parent(entry).rpartition("/")[2]][side].append(entry)
    gone, kept = set[str](), set[str]()
    for stored, after in families.values():
        if not (before := [entry for entry in stored if after and _cut(entry) != _cut(after[0])]):
            continue
        was, now = ([" ".join(text_of(e).split()) for e in side] for side in (before, after))
        if likeness(" ".join(was), " ".join(now)) < RELATED:
            continue
        heirless = _hand_down(before, was, after, now)
        sound = coverage.files.get(before[0].source, True)
        for entry in before:
            (gone if sound and entry.id not in heirless else kept).add(entry.id)
    if gone:
        notice(f"split anew, in place of {len(gone):,} stored document{'s' * (len(gone) > 1)}")
    return gone, kept


def _hand_down(
    before: Sequence[Entry], was: Sequence[str], after: Sequence[Entry], now: Sequence[str]
) -> set[str]:
    """Label the new parts. Returns the ids of the documents whose user's label none has taken."""
    heirless = {entry.id for entry in before if entry.relabelled}
    labels = {(entry.label, entry.relabelled) for entry in before}
    at = 0
    for part, text in zip(after, now):
        # Both are in the order of the text, so a short paragraph is looked for in its own chapter.
        found = next((n for n in range(at, len(was)) if text in was[n]), None)
        at = at if found is None else found
        if found is not None or (len(labels) == 1 and (len(before) == 1 or not heirless)):
            giver = before[at]
            if giver.relabelled or not part.label:
                part.label, part.relabelled = giver.label, giver.relabelled
            heirless.discard(giver.id)
    return heirless


def _parent(entry: Entry) -> str:
    """The id of the text that it is, or is a part of."""
    name = entry.given or _first_id(entry)
    return name.rpartition(":")[0] if _cut(entry) else name


def _cut(entry: Entry) -> str | None:
    """The unit that its text was split into, unless it is all of that text."""
    whole = entry.given or entry.fields.get(PARENT) == _first_id(entry)
    # A book's reader cuts it into chapters unasked.
    unit = _unit(entry.reading) or ("chapters" if "chapter_number" in entry.fields else "none")
    return None if whole or unit == "none" else unit


def _first_id(entry: Entry) -> str:
    return re.sub(r"~\d+$", "", entry.id)


@cache
def _unit(reading: str) -> str | None:
    return json.loads(reading).get("split")
