"""Each job here would take minutes. A Python thread sends Ctrl-C, which it can do only if the GIL is free."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from spicy_nim import Oracle, Position, Table, generate, prove_period, prove_shift

# A late KeyboardInterrupt looks like a prompt one, so only the time tells them apart.
GRACE_SECONDS = 15
NEVER = "sum(bland, b -> sum(spicy, s -> sum(bland, c -> (b * s + c) % 7))) < 0"
# None is within another, so each is solved from nothing.
SLOW = [Position([150 + i, 151 + i, 152 + i], [260 - i, 50]) for i in range(100)]


@pytest.fixture(autouse=True)
def _python_handles_ctrl_c() -> Iterator[None]:
    """A job that a shell put in the background starts with the signal ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture(scope="module")
def large(tmp_path_factory: pytest.TempPathFactory) -> Table:
    return generate(tmp_path_factory.mktemp("large"), 50)


def assert_stops(job: Callable[[], object]) -> None:
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            job()
    finally:
        timer.cancel()
    assert time.monotonic() - start < GRACE_SECONDS


def test_generate_stops_and_leaves_a_table_that_can_go_on(tmp_path: Path) -> None:
    generate(tmp_path, 20)
    assert_stops(lambda: generate(tmp_path, 88, threads=1))
    assert Table(tmp_path).max_total < 88
    assert generate(tmp_path, 30).is_null("(2,9;6,4)")


def test_check_stops(large: Table) -> None:
    assert_stops(lambda: large.check(NEVER))


def test_iteration_stops_and_does_not_pass_for_finished(large: Table) -> None:
    positions = large.null_positions(where=NEVER, hot=True)
    assert_stops(lambda: next(positions))
    with pytest.raises(RuntimeError, match="interrupted"):
        next(positions)


def test_an_endless_batch_stops(table: Table) -> None:
    assert_stops(lambda: table.are_null(iter(lambda: "(2,9;6,4)", None)))


def test_the_provers_stop() -> None:
    assert_stops(lambda: prove_period("x,?;60,50", max_steps=10**12))
    assert_stops(lambda: prove_shift([3, 3], max_steps=10**12))


def test_an_oracle_stops_and_still_answers() -> None:
    oracle = Oracle()
    patterns = [Position(position.bland[:-1], position.spicy) for position in SLOW]
    for job in (partial(oracle.are_null, SLOW), partial(oracle.completions, patterns)):
        assert_stops(job)
        assert oracle.is_null("(3,8;6,4)")


def test_ctrl_c_leaves_the_calls_of_other_threads_alone() -> None:
    oracle = Oracle()
    with ThreadPoolExecutor() as pool:

        def ask_behind_the_slow_call() -> bool:
            time.sleep(0.2)
            return oracle.is_null("(3,8;6,4)")

        answer = pool.submit(ask_behind_the_slow_call)
        assert_stops(lambda: oracle.are_null(SLOW))
        assert answer.result()
