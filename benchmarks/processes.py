"""Timing whole processes."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEXTMINE = str(Path(sys.executable).with_name("textmine"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the largest process, workers included.
    megabytes: int
    cpu_seconds: float


def get_ready() -> None:
    """Fetch the models, and compile the source, as pip does unless the install is editable."""
    cost(TEXTMINE, "models", "fetch")
    for folder in ("textmine", "plugins"):
        compileall.compile_dir(Path(__file__).parent.parent / folder, quiet=1)


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Call in a process of its own, as the memory of this one would count in its children's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def in_turns(*jobs: Callable[[], Cost], runs: int) -> list[Cost]:
    """Each job's median time. They take turns, so that a busy spell of the machine hits all."""
    return [
        Cost(
            statistics.median(c.seconds for c in costs),
            max(c.megabytes for c in costs),
            statistics.median(c.cpu_seconds for c in costs),
        )
        for costs in zip(*([job() for job in jobs] for _ in range(runs)))
    ]


def cost(*call: object, cores: int | None = None) -> Cost:
    """The time of a command. Its output is thrown away."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    child = subprocess.Popen(
        [str(word) for word in call],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Cost(seconds, usage.ru_maxrss // 1024, usage.ru_utime + usage.ru_stime)
