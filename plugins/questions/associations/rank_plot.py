"""The paper's two plots of solved puzzles."""

from pathlib import Path

import numpy as np

from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.plots import figure


def plot_ranks(path: Path, ranks: Ints, cosines: Vector, swarms: Ints, radius: float) -> None:
    panels = {
        "Solution's cosine with the clues' mean": cosines,
        f"Swarm density: words above cosine {radius}": swarms,
    }
    bands = np.log2(ranks).astype(int)
    with figure(path, 10, 4) as canvas:
        for axes, (title, values) in zip(canvas.subplots(1, 2), panels.items()):
            axes.scatter(ranks, values, s=7, alpha=0.25, linewidths=0, rasterized=True)
            means = [
                (ranks[bands == b].mean(), values[bands == b].mean()) for b in np.unique(bands)
            ]
            axes.plot(*zip(*means), color="C1", label="mean")
            axes.set(title=title, xscale="log", xlabel="rank of the solution")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.xaxis.set_minor_formatter("")
            axes.legend(frameon=False)
