"""Keeping Python's cycle collector from walking the stages' caches again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def gc_paused(collect: bool = True) -> Iterator[None]:
    """The cycles that were made meanwhile are collected once, at the end, if there may be any."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if collect:
            gc.collect(0)
        if not gc.get_freeze_count():
            # This ages what is left without counting it towards a full collection.
            gc.freeze()
            gc.unfreeze()
        gc.enable()
