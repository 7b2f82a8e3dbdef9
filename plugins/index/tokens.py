"""The types of a corpus's tokens, and the keys that they are found by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Artifact, Column, Corpus, Language
from textmine.artifacts.phrases import keys_of
from textmine.toolkit.arrays import Ints, bounds_of, encode, ragged_indices
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import StringMap, Strings


@dataclass(frozen=True)
class Types:
    """Each distinct form with its lemma, part of speech and tag, with a code for each type."""

    form: Column
    lemma: Column
    part: Column
    tag: Column

    def __len__(self) -> int:
        return len(self.form.codes)


def token_types(corpus: Corpus) -> tuple[Ints, Types]:
    """Each token's type, and the types."""
    form = corpus.column("tokens", "form")
    lemma, part, tag = (corpus.column("morphology", name) for name in ("lemma", "pos", "tag"))
    reading = lemma.codes.astype(np.int64) * len(part.values) + part.codes
    reading *= len(tag.values)
    reading += tag.codes
    # Most tokens are read as their form last was, which leaves few to sort.
    last = np.full(len(form.values), -1, np.int32)
    last[form.codes] = np.arange(len(reading), dtype=np.int32)
    seen = last >= 0
    types = (seen.cumsum(dtype=np.int32) - 1)[form.codes]
    others = np.flatnonzero(reading != reading[last[seen]][types])
    _, first, codes = np.unique(reading[others] * len(form.values) + form.codes[others], True, True)
    types[others] = codes + np.count_nonzero(seen)
    examples = np.r_[last[seen], others[first]]
    columns = form, lemma, part, tag
    return types, Types(*(c._replace(codes=c.codes[examples]) for c in columns))


def vocabulary(
    types: Types, counts: Ints, language: Language, past: Artifact
) -> tuple[Artifact, Artifact]:
    """The tables that take in the past's, and the arrays that follow the past's."""
    forms, lemmas = types.form.values, [language.script(text) for text in types.lemma.values]
    form_keys, lemma_keys = [fold(language.script(text)) for text in forms], [*map(fold, lemmas)]
    # A lemma is spelt as it most often is.
    order = np.argsort(-np.bincount(types.lemma.codes, counts, len(lemmas)), kind="stable")
    spellings: dict[str, str] = {}
    for code in order.tolist():
        spellings.setdefault(lemma_keys[code], lemmas[code])
    lemma_rows, packed_lemmas = _numbered("lemma_rows", spellings, past)
    old = Strings(past or Strings.pack("lemmas", []), "lemmas")
    new = [spellings[key] for key, row in lemma_rows.items() if row >= len(old)]

    found = [[*map(keys_of, keys)] for keys in (form_keys, lemma_keys)]
    key_rows, packed_keys = _numbered("keys", (k for f in found for ks in f for k in ks), past)
    parts, part_codes = encode([*past.get("parts", []), *types.part.values])
    tags, tag_codes = encode([*past.get("tags", []), *types.tag.values])
    cases = [0 if text.islower() else 1 + text.isupper() for text in lemmas]
    is_word = np.array([any(map(str.isalnum, form)) for form in forms], bool)
    before = len(past["type_parts"]) if past else 0
    shared = {
        **packed_keys,
        **packed_lemmas,
        **old.taken("lemmas", np.arange(len(old) + len(new)), new),
        "parts": parts,
        "tags": tags,
    }
    return shared, {
        **Strings.pack("forms", map(forms.__getitem__, types.form.codes.tolist())),
        "form_keys": _pairs(found[0], key_rows, types.form.codes, before),
        "lemma_keys": _pairs(found[1], key_rows, types.lemma.codes, before),
        "type_lemmas": np.array([lemma_rows[k] for k in lemma_keys], np.int32)[types.lemma.codes],
        "type_cases": np.array(cases, np.uint8)[types.lemma.codes],
        "type_parts": part_codes[len(past.get("parts", [])) + types.part.codes].astype(np.int16),
        "type_tags": tag_codes[len(past.get("tags", [])) + types.tag.codes],
        "type_is_word": is_word[types.form.codes],
    }


def _numbered(name: str, keys: Iterable[str], past: Artifact) -> tuple[dict[str, int], Artifact]:
    """Each key's row, the new ones after the past's, and the map of them all."""
    if not past:
        rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
        return rows, StringMap.pack(name, rows)
    known = StringMap(past, name)
    old = {key: known.get(key) for key in dict.fromkeys(keys)}
    new = [key for key, row in old.items() if row is None]
    more = {key: row for row, key in enumerate(new, len(known.rows))}
    rows = {key: more[key] if row is None else row for key, row in old.items()}
    return rows, known.extended(name, np.arange(len(known.rows), dtype=np.int32), more)


def _pairs(keys: Sequence[Sequence[str]], rows: dict[str, int], codes: Ints, before: int) -> Ints:
    """A row of a key and a type, for each key of each type's text, in the order of the keys."""
    bounds = bounds_of([len(each) for each in keys])
    flat = np.fromiter((rows[key] for each in keys for key in each), np.int32)
    owners = np.arange(before, before + len(codes), dtype=np.int32).repeat(np.diff(bounds)[codes])
    pairs = np.column_stack([flat[ragged_indices(bounds, codes)], owners])
    return pairs[np.argsort(pairs[:, 0], kind="stable")]
