"""The `--out` option of the commands that draw."""

from pathlib import Path
from typing import Annotated

from textmine.api import Effect
from textmine.output.plots import save
from textmine.output.views import Picture

Out = Annotated[Path | None, "Draw to this .svg or .png file too.", Effect.WRITES_FILES]


def drawn(out: Path | None, *pictures: Picture) -> None:
    if out:
        save(out, *pictures)
