"""Annotating shards in worker processes, which end when their driver does."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from textmine.api import hookimpl

# Every worker would otherwise start a thread for each core.
_ONE_THREAD = dict.fromkeys(
    (f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "BLIS")), "1"
) | {"VECLIB_MAXIMUM_THREADS": "1"}
# loky would take a second language's models, or the bounded caches, for a leak and start afresh.
_ROOM = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.2e9"}
# Memory that is given back after each array has to be faulted in again for the next.
_THRIFT = {
    "MALLOC_TRIM_THRESHOLD_": "128000000",
    "MALLOC_MMAP_THRESHOLD_": "32000000",
    "NUMPY_MADVISE_HUGEPAGE": "0",
}
_IDLE_SECONDS = 30


@hookimpl(trylast=True)
def textmine_executor(workers: int, scheduler: str | None) -> Executor | None:
    return None if scheduler else _Processes(workers)


class _Processes(Executor):
    def __init__(self, workers: int) -> None:
        # Unlike multiprocessing's, loky's workers do not run the caller's script again.
        from loky import ProcessPoolExecutor

        # It replaces a worker that has idled or grown, which loses nothing and is no news.
        warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while", module="loky")
        self._pool = ProcessPoolExecutor(
            workers,
            timeout=_IDLE_SECONDS,
            env=_ONE_THREAD | _ROOM | _THRIFT,
            initializer=_follow,
            initargs=(os.getpid(),),
        )

    def submit(self, run: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        with _holding_interrupts():
            return self._pool.submit(run, *arguments, **options)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(wait, kill_workers=cancel_futures)


@contextmanager
def _holding_interrupts() -> Iterator[None]:
    """Workers that start in here inherit the mask, so Ctrl-C is the driver's alone to answer."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _follow(driver: int) -> None:
    """Exit once the driver has gone, as it can tell no one when it is killed."""

    def watch() -> None:
        while os.getppid() == driver:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
