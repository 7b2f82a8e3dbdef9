"""Deciding which arriving documents are new, which are known, and which are edits."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from os.path import exists
from typing import Any

from textmine.ingest.edits import NEARLY_EQUAL, RELATED, is_formulaic, likeness, same_numbers
from textmine.ingest.fields import FOLDER
from textmine.ingest.incoming import Coverage
from textmine.ingest.resplitting import resplit
from textmine.store.catalogue import Entry

File = tuple[str | None, str]
_NEIGHBOURS, _MOST_COPIES = 3, 10
_MEMBER = r"(?i)\.zip/(.+?)(?::\d+)?(?:~\d+)?$"


@dataclass(slots=True)
class Arrival(Entry):
    """A document as it was just read."""

    # Whether it is a whole file, and so is known by its path.
    whole: bool = False
    # Whether it has a place for a label, and that is empty.
    blank: bool = False
    # The digest of its text without the title, where only that is stored.
    former: str | None = None


@dataclass
class Merged:
    # The old documents that stay, by the ids that they had, and those that are new.
    kept: dict[str, Entry]
    new: list[Entry] = field(default_factory=list)
    updated: int = 0
    unchanged: int = 0
    # Ids that another document already had, and the ids given in their place.
    renamed: list[tuple[str, str]] = field(default_factory=list)
    # The stored documents that the inputs held once, and hold no longer.
    absent: list[str] = field(default_factory=list)


def reconcile(
    old: Sequence[Entry],
    arrivals: Sequence[Arrival],
    coverage: Coverage,
    text_of: Callable[[Entry], str],
    prune: bool,
    is_taken: Callable[[str], bool] = lambda id: False,
) -> Merged:
    """A stored document is replaced only by its own next version, and dropped only by `prune`.

    `is_taken` knows the ids of the stored documents that are not among the `old`.
    """
    gone, kept = resplit(old, arrivals, coverage, text_of)
    outdated = gone | kept
    known_as = [replace(a, digest=a.former) if a.former else a for a in arrivals]
    matcher = _Matcher([e for e in old if e.id not in outdated], known_as, coverage, text_of)
    matches = matcher.matches
    left = (*matcher.unclaimed(), *(entry for entry in old if entry.id in kept))
    absent = [entry.id for entry in left if coverage.lacks(entry.source)]
    entries = {entry.id: entry for entry in old if entry.id not in gone}
    for id in absent if prune else ():
        del entries[id]
    merged = Merged(entries, absent=absent)
    # A file that was renamed takes its new name, which may be one that another is giving up.
    moving = {
        known.id
        for place, known in matches.items()
        if known.id != arrivals[place].id and matcher.has_moved(known, arrivals[place])
    }
    taken, repeats = entries.keys() - moving, Counter[str]()
    for place, arrival in enumerate(arrivals):
        known = matches.get(place)
        entry = arrival
        if known:
            entry = _updated(known, arrival, matcher.is_home(known, arrival), coverage)
        if known is None or known.id in moving:
            id = arrival.id
            while id in taken or is_taken(id):
                repeats[arrival.id] += 1
                id = f"{arrival.id}~{repeats[arrival.id] + 1}"
            taken.add(id)
            entry = entry if entry.id == id else replace(entry, id=id)
            if entry.id != arrival.id and arrival.given:
                merged.renamed.append((arrival.id, entry.id))
        if known:
            entries[known.id] = entry
            same = _seen_as(entry) == _seen_as(known)
            merged.unchanged += same
            merged.updated += not same
        else:
            merged.new.append(entry)
    return merged


def _seen_as(entry: Entry) -> tuple[object, ...]:
    return entry.id, entry.lang, entry.digest, entry.label, entry.fields


def _updated(known: Entry, arrival: Arrival, home: bool, coverage: Coverage) -> Arrival:
    """The user's own label outlives all. A file's label goes when that file blanks it."""
    given = arrival.label or (None if arrival.blank and home else known.label)
    return replace(
        arrival,
        id=known.id,
        label=known.label if known.relabelled else given,
        relabelled=known.relabelled,
        source=arrival.source if home else known.source,
        reading=arrival.reading if home else known.reading,
        fields=_fields(known, arrival, coverage) if home else known.fields or arrival.fields,
    )


def _fields(known: Entry, arrival: Arrival, coverage: Coverage) -> dict[str, Any]:
    """Those that it has now, unless it came by a route that does not show them all."""
    if arrival.source is None:
        return arrival.fields or known.fields
    same = arrival.whole and arrival.source == known.source
    if same and not (known.id.startswith(arrival.id) and coverage.holds(arrival.source)):
        # It keeps its id, and so its folder, and what a table in that folder said of it.
        folder = {name: value for name, value in known.fields.items() if name.lower() == FOLDER}
        return known.fields | arrival.fields | folder
    return arrival.fields


class _Matcher:
    """Finds the stored document, if any, that each arrival is: `matches` has them by place."""

    def __init__(
        self,
        old: Sequence[Entry],
        arrivals: Sequence[Arrival],
        coverage: Coverage,
        text_of: Callable[[Entry], str],
    ) -> None:
        self.matches: dict[int, Entry] = {}
        self._old, self._arrivals, self._text_of = old, arrivals, text_of
        self._claimed: set[str] = set()
        self._exists = cache(exists)
        self._coverage = coverage
        # For a file that was renamed, the new name.
        self._renames: dict[str, str] = {}
        self._match(lambda entry: (entry.digest, entry.source, entry.given))
        self._match(lambda entry: entry.source and (entry.digest, entry.source, _basename(entry)))
        self._follow_renames()
        self._match(lambda entry: entry.source and (entry.digest, self._file(entry), entry.given))
        # A copy under the same name, in another place.
        self._match(lambda entry: (entry.digest, entry.given or entry.id.rpartition(":")[0]))
        stored: defaultdict[File, list[Entry]] = defaultdict(list)
        places: defaultdict[File, list[int]] = defaultdict(list)
        for entry in old if len(self.matches) < len(arrivals) else ():
            stored[self._file(entry)].append(entry)
        for place, arrival in enumerate(arrivals):
            if stored and arrival.source and (file := self._file(arrival)) in stored:
                places[file].append(place)
        for file, held in places.items():
            if len(held) == 1 and arrivals[held[0]].whole:
                self._match_file(held[0], stored[file])
            else:
                self._match_records(held, stored[file])

    def unclaimed(self) -> Iterator[Entry]:
        return (entry for entry in self._old if entry.id not in self._claimed)

    def has_moved(self, known: Entry, arrival: Arrival) -> bool:
        """Whether its file has a new name, on which its id rests."""
        renamed = known.source != arrival.source and known.source in self._renames
        return renamed and (arrival.whole or not arrival.given)

    def is_home(self, known: Entry, arrival: Arrival) -> bool:
        """Whether the arrival is from the document's own file, and not from a copy."""
        if arrival.source == known.source or known.source is None:
            return True
        gone = known.source in self._renames or not self._exists(known.source)
        return gone and arrival.source is not None

    def _file(self, entry: Entry) -> File:
        """Its file, by whatever route it came, and its place in that if it is an archive."""
        source = entry.source
        if source and not isinstance(entry, Arrival):
            source = self._renames.get(source, source)
        zipped = source and source.lower().endswith(".zip")
        member = zipped and re.search(_MEMBER, entry.given or entry.id)
        return source, member[1] if member else ""

    def _claim(self, place: int, entry: Entry) -> None:
        self.matches[place] = entry
        self._claimed.add(entry.id)

    def _waiting(self, places: Sequence[int] | None = None) -> list[tuple[int, Arrival]]:
        every = range(len(self._arrivals)) if places is None else places
        return [(place, self._arrivals[place]) for place in every if place not in self.matches]

    def _match(
        self,
        identity: Callable[[Entry], Hashable],
        places: Sequence[int] | None = None,
        among: Sequence[Entry] | None = None,
    ) -> None:
        """Pair off, in their order, those that have the same identity."""
        waiting, stored = self._waiting(places) if self._old else [], defaultdict(list)
        for entry in reversed(self._old if among is None else among) if waiting else ():
            if entry.id not in self._claimed and (key := identity(entry)):
                stored[key].append(entry)
        for place, arrival in waiting if stored else ():
            if same := stored.get(identity(arrival)):
                self._claim(place, same.pop())

    def _follow_renames(self) -> None:
        """A file was renamed if it has gone, or lost its texts, and a new one has most of them."""
        # For each unknown text, the files that have it, and where.
        holders: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        for place, arrival in self._waiting() if self._old else ():
            if arrival.source:
                holders[arrival.digest].setdefault(arrival.source, []).append(place)
        left: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in (entry for entry in self.unclaimed() if entry.digest in holders):
            if entry.source and (
                entry.source in self._coverage.files or not self._exists(entry.source)
            ):
                left[entry.source].append(entry)
        had, has = (Counter(e.source for e in side) for side in (self._old, self._arrivals))
        for source, entries in left.items():
            files = (file for e in entries for file in islice(holders[e.digest], _MOST_COPIES))
            for file, count in Counter(f for f in files if f != source).most_common(1):
                if 2 * count > min(had[source], has[file]):
                    self._renames[source] = file
                    found = (holders[e.digest].pop(file, []) for e in entries)
                    places = sorted(place for some in found for place in some)
                    self._match(lambda e: (e.digest, _basename(e)), places, entries)
                    whole = [place for place in places if self._arrivals[place].whole]
                    self._match(lambda e: e.digest, whole, entries)

    def _match_file(self, place: int, stored: Sequence[Entry]) -> None:
        """A file's new version replaces the old, unless the user's label would land on another."""
        versions = [e for e in stored if e.given and e.id not in self._claimed]
        if versions and place not in self.matches:
            text = self._text_of(self._arrivals[place])
            score, known = max(
                ((likeness(self._text_of(entry), text), entry) for entry in reversed(versions)),
                key=lambda pair: pair[0],
            )
            if score >= RELATED or not (known := versions[-1]).relabelled:
                self._claim(place, known)

    def _match_records(self, places: Sequence[int], stored: Sequence[Entry]) -> None:
        """Next month's export has the same lines, and often the same ids, for other texts."""
        steady = 2 * sum(place in self.matches for place in places) > len(places)
        rows = {entry.id: row for row, entry in enumerate(stored)}
        pairs = self._successors(places, stored, rows)
        related = [pair for pair in pairs if pair[0] >= RELATED]
        if len(related) < len(pairs):  # Ids that stand for other texts now tell nothing.
            self._match(lambda entry: entry.digest, places, stored)
        kept = sum(place in self.matches for place in places)
        revised = kept + len(related) >= len(pairs) - len(related)
        for score, place, known, beside in sorted(related, key=lambda pair: -pair[0]):
            if place in self.matches or known.id in self._claimed:
                continue
            before, after = self._text_of(known), self._text_of(self._arrivals[place])
            around = stored[max(rows[known.id] - _NEIGHBOURS, 0) : rows[known.id] + _NEIGHBOURS + 1]
            plain = revised or (score >= NEARLY_EQUAL and same_numbers(before, after))
            if (steady and beside) or (
                plain and not is_formulaic(before, map(self._text_of, around))
            ):
                self._claim(place, known)

    def _successors(
        self, places: Sequence[int], stored: Sequence[Entry], rows: dict[str, int]
    ) -> list[tuple[float, int, Entry, bool]]:
        """For each unknown record, the likest of the stored ones whose place it has.

        A place is an id. Without ids it is a line, or, with better reason, the same neighbour.
        """
        named: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in stored:
            if entry.id not in self._claimed:
                named[_position(entry)].append(entry)
        found = []
        for place, arrival in self._waiting(places) if named else ():
            rivals = [(entry, bool(arrival.given)) for entry in named.get(_position(arrival), ())]
            for step in () if arrival.given else (-1, 1):
                neighbour = self.matches.get(place + step)
                row = rows.get(neighbour.id, -2) - step if neighbour else -1
                if 0 <= row < len(stored) and stored[row].id not in self._claimed:
                    rivals.append((stored[row], True))
            if rivals:
                text = self._text_of(arrival)
                scored = ((likeness(self._text_of(e), text), place, e, sure) for e, sure in rivals)
                found.append(max(scored, key=lambda pair: (pair[0], pair[3])))
        return found


def _basename(entry: Entry) -> str:
    return entry.given.rpartition("/")[2]


def _position(entry: Entry) -> str:
    """The id that it came with, or else its line."""
    return entry.given or ":" + entry.id.rpartition(":")[2].partition("~")[0]
