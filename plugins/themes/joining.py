"""One set of themes for several languages: a theme takes the name of its like in the largest."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Portraits, Space
from textmine.artifacts.bridge import Bridge
from textmine.artifacts.crossed_portraits import CrossedPortraits
from textmine.artifacts.portraits import Rows
from textmine.toolkit.arrays import Artifact, Ints, Matrix, bounds_of, encode, unit

from .finding import Themes
from .naming import checksums_of

# Themes are compared by so many terms, and are one from this cosine.
_TERMS, _SAME = 60, 0.45
# Where the user has asked for so many themes, a looser likeness will do.
_NEAREST = 0.15


def joined(
    built: Snapshot, found: Mapping[str, Themes], loosely: bool = False
) -> dict[str, Themes]:
    """A name that the user gave stays, and so does that of a theme which only one language has."""
    every = dict(found)
    named = [code for code in found if found[code].themes]
    lead = max(named, key=lambda code: built.languages[code].documents, default="")
    if others := [code for code in named if code != lead]:
        parts = ("themes", Portraits.NAME, Space.NAME)
        made_from = [(code, part) for code in named for part in parts]
        own = [[found[c].names, sha256(found[c].codes.tobytes()).hexdigest()] for c in named]
        key = own, built.decisions(Bridge.JOINED), built.manifest.bases
        likes = built.derived(lambda: _likes(built, found, others, lead), made_from, key)
        least = _NEAREST if loosely else _SAME
        for lang, nearest in likes.items():
            names = {name: like for name, like, cosine in nearest if cosine >= least}
            decided = {theme.name for theme in found[lang].themes if theme.decided}
            every[lang] = _renamed(found[lang], {n: names[n] for n in names.keys() - decided})
    return every


def as_kept(found: Mapping[str, Themes], decisions: Mapping[str, Any]) -> dict[str, Themes]:
    """Themes that were kept under one name have it again, while its own language has its words.

    A decision holds such a name only as checksums, by which the other language finds nothing.
    """
    every = dict(found)
    made = (theme for own in found.values() for theme in own.themes if not theme.typed)
    spelt = {(*checksums_of(theme.name),): theme.name for theme in made}
    for lang in found.keys() & decisions.keys():
        listed = (each for each in decisions[lang]["themes"] if isinstance(each["name"], list))
        kept = {(*each["path"],): spelt.get((*each["name"],)) for each in listed}
        own = (theme for theme in found[lang].themes if theme.decided)
        every[lang] = _renamed(found[lang], {t.name: kept.get(t.path) or t.name for t in own})
    return every


def _likes(built: Snapshot, found: Mapping[str, Themes], others: list[str], lead: str) -> Artifact:
    """For each language joined to the lead: each theme, its like there, and their cosine."""
    likes = {}
    for lang in (code for code in others if built.crossing(code, lead)):
        own, crossed = found[lang], CrossedPortraits.of(built, lang, lead)
        ours = _centres(crossed.target, crossed.rows(_typical(crossed.source, own)))
        cosines = ours @ _centres(crossed.target, _typical(crossed.target, found[lead])).T
        likes[lang] = [
            (name, found[lead].names[row.argmax()], float(row.max()))
            for name, row in zip(own.names, cosines)
        ]
    return likes


def _typical(portraits: Portraits, themes: Themes) -> Rows:
    each = [portraits.typical(themes.codes == code) for code in range(len(themes.names))]
    terms, weights = ([getattr(r, n)[:_TERMS] for r in each] for n in ("terms", "weights"))
    return Rows(
        bounds_of([*map(len, terms)]), np.concatenate(terms), np.concatenate(weights) ** 0.5
    )


def _centres(portraits: Portraits, rows: Rows) -> Matrix:
    """Seen from general language, since two corpora's averages differ."""
    each = (rows.take([row]) for row in range(len(rows)))
    sums = np.stack([one.weights @ portraits.vectors(one.terms) for one in each])
    return unit(Portraits(portraits.space, {}, ()).centred(sums))


def _renamed(own: Themes, names: dict[str, str]) -> Themes:
    names = {old: names.get(old, old) for old in own.names}
    themes = [replace(theme, name=names[theme.name]) for theme in own.themes]
    codes: Ints = np.r_[encode(names.values())[1], -1].astype(np.int32)[own.codes]
    return replace(own, themes=themes, codes=codes)
