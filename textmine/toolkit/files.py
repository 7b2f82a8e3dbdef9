"""Writing a file that the user named, so that a failure leaves any old one whole."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from textmine.errors import UsageError
from textmine.output.effects import Effect, current_call, require


def check_output(path: Path, suffixes: Collection[str] = ()) -> None:
    """Fail now, before long work, if the file cannot be written."""
    require(Effect.WRITES_FILES)
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"cannot write {path}", "--out takes a file in a folder that exists")
    if suffixes and path.suffix.lower() not in suffixes:
        raise UsageError(
            f"cannot tell what to write to {path}", f"end it with {' or '.join(suffixes)}"
        )
    call = current_call()
    call.protect(call, path)


@contextmanager
def replacing(path: Path, suffixes: Collection[str] = ()) -> Iterator[Path]:
    """Yields a path of the same name to write to, which then takes the file's place."""
    check_output(path, suffixes)
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        yield path
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".textmine-") as folder:
        partial = Path(folder) / path.name
        yield partial
        partial.replace(path)
