"""One index from two, with only some of their documents: a pass over each array."""

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Mask, bounds_of, encode, ragged_indices
from textmine.toolkit.incremental import Splice, closed_up
from textmine.toolkit.strings import StringMap, Strings

# So many numbers stay in the processor's cache from one step to the next.
_BLOCK = 1 << 16


def documents_using(index: Artifact, terms: Mask) -> Ints:
    lists = np.flatnonzero(terms[index["term_lists.rows"]])
    uses = index["term_lists"][ragged_indices(index["term_lists.bounds"], lists)]
    return index["document_bounds"].searchsorted(index["term_starts"][uses], "right") - 1


def edited(past: Artifact, part: Artifact, origins: Ints, now: Ints) -> Artifact:
    """The documents at `origins`, of the past's followed by the part's.

    `now` has the lexicon's present row for each of the past's terms.
    """

    def by_position(name: str) -> tuple[Splice, Ints]:
        """An array of rising positions, whose documents have moved."""
        held = Splice(origins, *(i[name].searchsorted(i["document_bounds"]) for i in (past, part)))
        was = np.r_[past["document_bounds"][:-1], part["document_bounds"][:-1]][origins]
        starts = held.of(past[name], part[name])
        starts += (tokens.bounds[:-1] - was).astype(np.int32).repeat(np.diff(held.bounds))
        return held, starts

    tokens, by_lemma, by_term = (
        Splice(origins, past[name], part[name])
        for name in ("document_bounds", "by_lemma.bounds", "by_term.bounds")
    )
    uses, term_starts = by_position("term_starts")
    kept, type_lists = _lists("type_lists", past, part, tokens)
    used, term_lists = _lists("term_lists", past, part, uses)
    types, (kinds, kind) = closed_up(kept), encode([*past["kinds"], *part["kinds"]])
    tables, lemmas, part_lemmas = _tables(past, part, kept)
    new_types = types[len(past["type_parts"]) :][part["types"]]
    new_kinds = kind[len(past["kinds"]) :][part["term_kinds"]]
    return {
        **tables,
        **type_lists,
        **term_lists,
        "types": tokens.renumbered(past["types"], types, new_types),
        **{name: tokens.of(past[name], part[name]) for name in ("offsets", "lengths")},
        "document_bounds": tokens.bounds.astype(np.int32),
        "sentence_bounds": np.r_[by_position("sentence_bounds")[1], np.int32(tokens.bounds[-1])],
        "words": np.r_[past["words"], part["words"]][origins],
        "term_rows": uses.renumbered(past["term_rows"], now, part["term_rows"]),
        "term_starts": term_starts,
        "term_lengths": uses.of(past["term_lengths"], part["term_lengths"]),
        "term_kinds": uses.of(past["term_kinds"], new_kinds.astype(np.min_scalar_type(len(kinds)))),
        "term_lists.rows": np.r_[now[past["term_lists.rows"]], part["term_lists.rows"]][used],
        "kinds": kinds,
        "terms": part["terms"],
        **_counts("by_lemma", past, part, by_lemma, lemmas, part_lemmas[part["by_lemma.rows"]]),
        **_counts("by_term", past, part, by_term, now, part["by_term.rows"]),
    }


def _counts(
    name: str, past: Artifact, part: Artifact, splice: Splice, now: Ints, rows: Ints
) -> Artifact:
    return {
        f"{name}.bounds": splice.bounds,
        f"{name}.rows": splice.renumbered(past[f"{name}.rows"], now, rows),
        f"{name}.counts": splice.of(past[f"{name}.counts"], part[f"{name}.counts"]),
    }


def _lists(name: str, past: Artifact, part: Artifact, splice: Splice) -> tuple[Mask, Artifact]:
    """Which posting lists still have something, and those, with their places as they now are."""
    old, gone, done = past[name], [np.zeros(0, np.int64)], 0
    items = np.empty(splice.bounds[-1], np.int32)
    for start in range(0, len(old), _BLOCK):
        moved = splice.moved(old[start : start + _BLOCK])
        if len(lost := np.flatnonzero(moved < 0)):
            gone.append(lost + start)
            moved = moved[moved >= 0]
        items[done : done + len(moved)] = moved
        done += len(moved)
    items[done:] = splice.moved(part[name] + np.int32(len(old)))
    bounds = past[f"{name}.bounds"]
    bounds = bounds - np.concatenate(gone).searchsorted(bounds)
    lengths = np.r_[np.diff(bounds), np.diff(part[f"{name}.bounds"])]
    return lengths > 0, {name: items, f"{name}.bounds": bounds_of(lengths[lengths > 0])}


def _tables(past: Artifact, part: Artifact, kept: Mask) -> tuple[Artifact, Ints, Ints]:
    """What describes the `kept` types, and the rows there of the past's lemmas and the part's."""
    old, types = len(past["type_parts"]), closed_up(kept)
    found = {name: np.r_[past[name], part[name]][kept] for name in ("type_cases", "type_is_word")}
    for name in ("parts", "tags"):
        found[name], codes = encode([*past[name], *part[name]])
        own, more = past[f"type_{name}"], codes[len(past[name]) :][part[f"type_{name}"]]
        found[f"type_{name}"] = np.r_[own, more.astype(own.dtype)][kept]
    found |= Strings(past, "forms").taken("forms", np.flatnonzero(kept), Strings(part, "forms"))

    held = past["type_lemmas"][kept[:old]]
    packed, lemmas, part_lemmas = _united("lemma_rows", past, part, held)
    sources = np.empty(len(packed["lemma_rows.rows"]), np.int64)
    sources[part_lemmas] = len(lemmas) + np.arange(len(part_lemmas))
    sources[lemmas[lemmas >= 0]] = np.flatnonzero(lemmas >= 0)
    found |= {**packed, **Strings(past, "lemmas").taken("lemmas", sources, Strings(part, "lemmas"))}
    found["type_lemmas"] = np.r_[lemmas[held], part_lemmas[part["type_lemmas"]]]

    pairs = {n: past[n].compress(kept[past[n][:, 1]], axis=0) for n in ("form_keys", "lemma_keys")}
    packed, keys, part_keys = _united("keys", past, part, np.vstack([*pairs.values()])[:, 0])
    for name, own in pairs.items():
        found[name] = np.column_stack(
            [
                np.r_[keys[own[:, 0]], part_keys[part[name][:, 0]]],
                types[np.r_[own[:, 1], part[name][:, 1] + old]],
            ]
        )
    return {**found, **packed}, lemmas, part_lemmas


def _united(name: str, past: Artifact, part: Artifact, held: Ints) -> tuple[Artifact, Ints, Ints]:
    """A map of the past's `held` rows and the part's, and the rows that each one's keys get."""
    old, more = StringMap(past, name), StringMap(part, name)
    kept = np.zeros(len(old.rows), bool)
    kept[held] = True
    now, size, new = closed_up(kept), int(np.count_nonzero(kept)), dict[str, int]()
    rows = np.empty(len(more.rows), np.int32)
    for key, row in zip(more.keys, more.rows.tolist()):
        was = old.get(key)
        rows[row] = (
            now[was] if was is not None and kept[was] else new.setdefault(key, size + len(new))
        )
    return old.extended(name, now, new), now, rows
