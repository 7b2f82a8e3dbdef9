"""Timing whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TEXTMINE = str(Path(sys.executable).with_name("textmine"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the largest process, workers included.
    megabytes: int


def in_turns(*jobs: Callable[[], Cost], runs: int) -> list[Cost]:
    """Each job's median time. They take turns, so that a busy spell of the machine hits all."""
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))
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
    return Cost(seconds, usage.ru_maxrss // 1024)
