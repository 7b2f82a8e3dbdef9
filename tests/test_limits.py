"""Past a limit, a quick refusal under a cap on memory and time; below it, no growth."""

import gc
import resource
import subprocess
import sys
from statistics import median

import pytest

import textmine

from .conftest import TEXTMINE


def capped(*words, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return subprocess.run(
        [TEXTMINE, *map(str, words)], capture_output=True, preexec_fn=cap, **options
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["portrait", "--depth", 10**6], 2, b"from 0 to 6"),
        (["portrait", "--depth", 6, "--width", 10**6], 2, b"the limits are 2,000"),
        (["similar", "x" * 100_000], 1, b"unknown word"),
        (["similar", "river", "--top", "9" * 5000], 2, b"--top"),
        (["similar", "river", "--top", 10**30, "--json"], 0, b""),
        (["odd", *["cat"] * 1001], 2, b"from 3 to 1,000"),
    ],
    ids=range(6),
)
def test_options_past_their_limits(samples, words, code, said):
    done = capped(*words, "-w", samples.path)
    assert done.returncode == code
    assert said in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_long_lines_to_the_bot(samples):
    lines = [
        b"a" * 5_000_000,
        b"!" * 99_000,
        b"7" * 5000,
        b"cat, " * 19_000,
        b"/solve " + b'"' * 99_000,
    ]
    done = capped("chat", "--json", "-w", samples.path, input=b"\n".join([*lines, b"/similar cat"]))
    *refused, answered = done.stdout.splitlines()
    assert [b'"error"' in line for line in refused] == [True] * len(lines)
    assert b"longer than 100,000" in refused[0]
    assert b"kitten" in answered


def test_a_bot_does_not_grow(samples, monkeypatch):
    # The bounded caches are full in the first round, whatever earlier tests have put in them.
    monkeypatch.setattr("textmine.toolkit.memo._KEPT", 50)
    monkeypatch.setattr("textmine.toolkit.strings._KEYS_A_SEARCH", 10**6)
    bot, terms = textmine.Bot(samples), list(samples.built.space("en").base.terms)[:5000]

    def growth(words):
        before = sys.getallocatedblocks()
        for word in words:
            assert bot.reply(f"/similarity {word} cat").result
        gc.collect()
        return sys.getallocatedblocks() - before

    # A leak would show in every round.
    assert median(growth(terms[start : start + 1000]) for start in range(0, 5000, 1000)) < 400


def test_a_worker_has_one_blas_thread(base, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    program = "[__import__('numpy'), __import__('threadpoolctl').threadpool_info()][1]"
    with base.host.executor(2) as executor:
        pools = executor.submit(eval, program).result()
    assert {pool["num_threads"] for pool in pools} == {1}
