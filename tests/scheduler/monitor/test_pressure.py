import pytest

from pdfmill.model import Memory
from pdfmill.scheduler.monitor.pressure import MemoryGate, Reading


class Rig:
    """A gate with its mark at 85 of 100, and readings to order."""

    def __init__(self):
        self.gate = MemoryGate(self, 0.85)

    def read(self):
        return self.reading

    def step(self, used, now=0, killed=False):
        self.reading = Reading(used and Memory(used, 100), killed)
        return self.gate.step(now)

    def slots_after(self, *readings):
        return [self.step(used) and self.gate.slots(3) for used in readings]


@pytest.fixture
def rig():
    return Rig()


def test_one_chunk_runs_until_the_first_reading_is_in(rig):
    assert rig.gate.slots(3) == 1
    assert rig.slots_after(None) == [3]


def test_the_throttle_comes_on_at_the_mark_and_off_well_below_it(rig, events):
    assert rig.slots_after(84, 85, 100, 84, 77, 76, 84) == [3, 1, 1, 1, 1, 3, 3]
    seen = [(e["state"], e["mem_used"], e["mem_limit"]) for e in events.named("THROTTLE")]
    assert seen == [("on", 85, 100), ("off", 76, 100)]


def test_the_throttle_bridges_a_gap_in_the_readings_but_not_their_end(rig):
    rig.step(90, now=0)
    rig.step(None, now=10)
    assert (rig.gate.slots(3), rig.gate.memory()) == (1, None)
    rig.step(None, now=40)
    assert rig.gate.slots(3) == 3


def test_kills_halve_the_work_and_quiet_time_wins_it_back(rig):
    allowed = []
    for now, killed in [(0, 1), (1, 1), (2, 1), (3, 1), (602, 0), (603, 0), (1203, 0), (1803, 0)]:
        rig.step(50, now, bool(killed))
        allowed.append((rig.gate.slots(3), rig.gate.chunk_pages(10)))
    assert allowed == [(2, 5), (1, 3), (1, 2), (1, 2), (1, 2), (1, 3), (2, 5), (3, 10)]


def test_a_peak_is_the_most_since_a_chunk_began(rig):
    assert rig.gate.peak_since(0) is None
    for now, used in enumerate([80, 20, 60, 30, 40]):
        rig.step(used, now)
    assert [rig.gate.peak_since(start) for start in (0, 0.5, 2, 2.5, 9)] == [80, 60, 60, 40, 40]


def test_memory_at_rest_is_read_less_often(rig):
    assert [rig.step(used) for used in (50, 50, 55, None)] == [1, 4, 1, 4]
