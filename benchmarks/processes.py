"""Timing whole processes."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TEXTMINE = str(Path(sys.executable).with_name("textmine"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak of the largest process, workers included.
    megabytes: int


def cost(*call: object, runs: int = 1, cores: int | None = None) -> Cost:
    """The median time of a command. Its output is thrown away."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    times, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        child = subprocess.Popen(
            [str(word) for word in call],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        peak = max(peak, usage.ru_maxrss // 1024)
    return Cost(statistics.median(times), peak)
