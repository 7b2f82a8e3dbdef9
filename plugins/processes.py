"""Annotating shards in worker processes."""

from concurrent.futures import Executor

from textmine.api import hookimpl

# Every worker would otherwise start a thread for each core.
_ONE_THREAD = dict.fromkeys(
    (f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "BLIS")), "1"
) | {"VECLIB_MAXIMUM_THREADS": "1"}
_IDLE_SECONDS = 30


@hookimpl(trylast=True)
def textmine_executor(workers: int) -> Executor:
    # Unlike multiprocessing's, loky's workers do not run the caller's script again.
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=_ONE_THREAD)
