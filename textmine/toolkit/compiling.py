"""Compiling a kernel with numba, once where there is a place to keep it."""

from collections.abc import Callable
from typing import Any

from numba import config, njit

from textmine.toolkit.models import cache_folder


def compiled(kernel: Callable[..., Any]) -> Any:
    """numba keeps it beside the source or in the home folder, and fails if both are read-only."""
    jit = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
    try:
        return jit(kernel)
    except RuntimeError:
        config.CACHE_DIR = str(cache_folder() / "numba")
        return jit(kernel)
