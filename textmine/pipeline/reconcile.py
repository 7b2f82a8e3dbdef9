"""Deciding which arriving documents are new, which are known, and which are edits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from os.path import exists

from textmine.store.catalogue import Entry


@dataclass
class Merged:
    entries: dict[str, Entry]
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    # Ids that another document already had, and the ids given in their place.
    renamed: list[tuple[str, str]] = field(default_factory=list)


def reconcile(old: Sequence[Entry], arrivals: Sequence[Entry]) -> Merged:
    """Only a new version from the same file replaces a document. Nothing else is overwritten."""
    merged = Merged({entry.id: entry for entry in old})
    matches = _same_texts(old, arrivals)
    claimed = {entry.id for entry in matches.values()}
    # A file of records without ids is an edit only while it keeps some of them.
    edited = {arrivals[place].source for place in matches}
    earlier: defaultdict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in reversed(old):
        if entry.source and entry.id not in claimed and (entry.given or entry.source in edited):
            earlier[entry.source, entry.given or _place(entry.id)].append(entry)

    repeats: dict[str, int] = {}
    present = cache(exists)
    for place, arrival in enumerate(arrivals):
        versions = earlier.get((arrival.source, arrival.id))
        known = matches.get(place) or (versions.pop() if versions else None)
        if known:
            moved = known.source is None or not present(known.source)
            same_file = arrival.source == known.source
            entry = replace(
                arrival,
                id=known.id,
                label=known.label if known.relabelled else arrival.label or known.label,
                relabelled=known.relabelled,
                source=arrival.source if moved and arrival.source else known.source,
                reading=arrival.reading if moved or same_file else known.reading,
            )
            same = (entry.lang, entry.digest, entry.label) == (
                known.lang,
                known.digest,
                known.label,
            )
            merged.unchanged += same
            merged.updated += not same
        else:
            entry = replace(arrival)
            while entry.id in merged.entries:
                repeats[arrival.id] = repeats.get(arrival.id, 1) + 1
                entry.id = f"{arrival.id}~{repeats[arrival.id]}"
            if entry.id != arrival.id and arrival.given:
                merged.renamed.append((arrival.id, entry.id))
            merged.added += 1
        merged.entries[entry.id] = entry
    return merged


def _place(id: str) -> str:
    head, mark, tail = id.rpartition("~")
    return head if mark and tail.isdigit() else id


def _same_texts(old: Sequence[Entry], arrivals: Sequence[Entry]) -> dict[int, Entry]:
    """The stored document that each arrival repeats: the same text under the same name.

    A record without an id goes by its file's name, on whichever line it now stands. A file may
    come by another route than before, and so under another id.
    """
    matches: dict[int, Entry] = {}
    claimed: set[str] = set()
    for identity in (
        lambda entry: (entry.digest, entry.source, entry.given),
        lambda entry: (entry.digest, entry.given or entry.id.rpartition(":")[0]),
        lambda entry: (entry.digest, entry.source or id(entry), entry.given.rpartition("/")[2]),
    ):
        stored = defaultdict(list)
        for entry in reversed(old):
            if entry.id not in claimed:
                stored[identity(entry)].append(entry)
        for place, arrival in enumerate(arrivals):
            if place not in matches and (same := stored.get(identity(arrival))):
                matches[place] = same.pop()
                claimed.add(matches[place].id)
    return matches
