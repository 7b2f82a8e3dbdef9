"""Pictures as SVG or PNG, with matplotlib."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from textmine.output.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURES = (".svg", ".png")


@contextmanager
def figure(path: Path, width: float = 8, height: float = 5) -> Iterator["Figure"]:
    """A figure of that many inches, saved when the block ends. `$` in its text is just text."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    style = rc_context(
        {
            "text.parse_math": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "textmine",
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
    with replacing(path, PICTURES) as partial, style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        drawn = Figure((width, height), dpi=130, layout="constrained")
        yield drawn
        drawn.savefig(partial, metadata={"Date": None} if path.suffix.lower() == ".svg" else None)
