"""Co-occurrence within a window, weighted by positive pointwise mutual information (PPMI)."""

import numpy as np

from textmine.toolkit.arrays import Ints, Vector

_WINDOW = 6
_OFFSETS = np.r_[-_WINDOW:0, 1 : _WINDOW + 1]
_WEIGHTS = (1 - np.arange(_WINDOW) / (_WINDOW + 2)).astype(np.float32)


def context_shares(counts: Ints) -> Vector:
    """How likely each term is as a context. Smoothing keeps rare ones from a high PMI."""
    smoothed = counts.astype(np.float32) ** np.float32(0.75)
    return smoothed / smoothed.sum()


def ppmi(
    stream: Ints, places: Ints, starts: Ints, stops: Ints, shares: Vector
) -> tuple[Ints, Ints, Vector]:
    """The terms at some places, the others near them, and their PPMI times the root of their count.

    The nearer two terms stand, the more it counts. Each place is in a document that reaches from
    its item of `starts` to that of `stops`. The pairs come in order.
    """
    around = places[:, None] + _OFFSETS
    near, own = stream.take(around, mode="clip"), stream[places].astype(np.int64)[:, None]
    met = (around >= starts[:, None]) & (around < stops[:, None]) & (near != own)
    keys = ((own << 30 | near) << 3 | np.abs(_OFFSETS) - 1)[met]
    keys.sort()
    first = np.flatnonzero(np.diff(keys >> 3, prepend=-1))
    counts, pairs = np.add.reduceat(_WEIGHTS[keys & 7], first), keys[first] >> 3
    terms, contexts = pairs >> 30, pairs & (1 << 30) - 1
    opens = np.flatnonzero(np.diff(terms, prepend=-1))
    totals = np.add.reduceat(counts, opens).repeat(np.diff(opens, append=len(terms)))
    strengths = np.sqrt(counts) * np.log(counts / (totals * shares[contexts]))
    kept = np.flatnonzero(strengths > 0)
    return terms[kept], contexts[kept], strengths[kept]
