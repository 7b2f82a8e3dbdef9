"""The `--out` option of the commands that draw."""

from pathlib import Path
from typing import Annotated

from textmine.api import Effect, Picture
from textmine.toolkit.plots import save

Out = Annotated[Path | None, "Draw to this .svg or .png file too.", Effect.WRITES_FILES]


def save_pictures(out: Path | None, *pictures: Picture) -> None:
    if out:
        save(out, *pictures)
