"""A stand-in for a cache that cannot be written."""

import atexit
import os
import shutil
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path


def temporary_cache() -> Path:
    """A folder of this user's alone, among the temporary files. It lasts as long as they do."""
    import tempfile

    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"textmine-cache-{user}")
    with suppress(FileExistsError):
        folder.mkdir(0o700)
    # Anyone may have taken the name, and numba runs the code that it finds in its cache.
    found = folder.lstat()
    private = stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o022
    return folder if private or os.name != "posix" else _for_this_run()


@cache
def _for_this_run() -> Path:
    import tempfile

    folder = tempfile.mkdtemp(prefix="textmine-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
