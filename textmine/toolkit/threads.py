"""Keeping the threads of BLAS within the cores that were asked for."""

from contextlib import AbstractContextManager


def threads_within(cores: int) -> AbstractContextManager[object]:
    """A lower limit that the user has set stays."""
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    pools = ThreadpoolController()
    return pools.limit(limits={p["prefix"]: min(p["num_threads"], cores) for p in pools.info()})


def cores(workers: int | None) -> int:
    """The number asked for, or all that this process may use."""
    from loky import cpu_count

    return workers or cpu_count()
