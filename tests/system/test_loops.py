import threading
import time

import pytest

from pdfmill.errors import StorageError
from pdfmill.system import loops as loops_module
from pdfmill.system.loops import STUCK_SECS, Loops, still_working, together
from pdfmill.system.pauses import Pauses
from tests.support.waiting import wait_for


@pytest.fixture
def loops():
    loops = Loops(Pauses())
    yield loops
    loops.stop(60)


def test_a_step_that_does_not_end_is_stuck_and_a_long_rest_is_not(loops, events):
    go, later = threading.Event(), time.monotonic() + 3600
    loops.start("resting", lambda now: 7200)
    loops.start("hanging", lambda now: go.wait() and 7200)
    wait_for(lambda: loops.stuck(later) == ["hanging"])
    assert loops.stuck(time.monotonic()) == []
    loops.report_stuck(later)
    loops.report_stuck(later)
    assert [event["loop"] for event in events.named("LOOP_STUCK")].count("hanging") == 1
    go.set()
    wait_for(lambda: not loops.stuck(later))


def test_long_work_that_gets_on_is_not_stuck(loops, monkeypatch):
    later = time.monotonic() + 2 * STUCK_SECS
    with loops.watching("copy"):
        assert loops.stuck(later) == ["copy"]
        with monkeypatch.context() as patch:
            patch.setattr(loops_module.time, "monotonic", lambda: later)
            still_working()
        assert loops.stuck(later) == []


def test_a_loop_that_dies_stops_the_others(loops):
    loops.start("dying", lambda now: 1 / 0)
    assert loops.stopping.wait(60)
    assert loops.broken


def test_steps_on_one_thread_keep_their_own_pace_and_outlast_anothers_full_disk():
    calls = []

    def full(now):
        if now == 2:
            raise StorageError("Full.")
        return 2

    step = together(full, lambda now: calls.append(now) or 1)
    assert [step(now) for now in (0, 0.5, 1)] == [1, 0.5, 1]
    with pytest.raises(StorageError):
        step(2)
    assert calls == [0, 1, 2]
