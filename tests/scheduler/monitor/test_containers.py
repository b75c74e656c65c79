import contextlib

import pytest

from pdfmill.model import Memory
from pdfmill.scheduler.monitor import open_gate
from pdfmill.scheduler.monitor.containers import memory_of
from pdfmill.settings import Settings
from tests.support.fake_docker import GIB, FakeDocker


@pytest.fixture
def docker(monkeypatch):
    with FakeDocker() as fake:
        monkeypatch.setenv("DOCKER_HOST", fake.host)
        yield fake


@pytest.fixture
def watch():
    with contextlib.ExitStack() as stack:
        yield lambda *names: stack.enter_context(
            contextlib.closing(open_gate(Settings(container=names), remote=True))
        )


@pytest.mark.parametrize(
    ("memory", "configured", "expected"),
    [
        ({"stats": {"total_inactive_file": 30, "inactive_file": 5, "cache": 60}}, 200, (70, 200)),
        ({"stats": {"inactive_file": 30, "file": 60}}, 200, (70, 200)),
        ({"stats": {"inactive_file": 130}}, 200, (100, 200)),
        ({}, 0, (100, 999)),
        ({"limit": 2**64 - 1, "stats": None}, 200, (100, 200)),
        ({"limit": 2**64 - 1}, None, None),
        ({"usage": 0}, 200, None),
        ({"usage": None}, 200, None),
    ],
)
def test_memory_is_reckoned_as_the_docker_command_does(memory, configured, expected):
    stats = {"memory_stats": {"usage": 100, "limit": 999, **memory}}
    assert memory_of(stats, configured) == (expected and Memory(*expected))


def test_the_fullest_container_gates(docker, watch):
    docker.add("one", 2 * GIB)
    docker.add("two", 9 * GIB)
    gate = watch("one", "two")
    gate.step(0)
    assert (gate.memory(), gate.slots(4)) == (Memory(9 * GIB, 10 * GIB), 1)


def test_without_docker_there_is_one_warning_and_no_limit(watch, events):
    gate = watch("one", "two")
    for now in range(3):
        gate.step(now)
    assert [(e["event"], e["container"]) for e in events] == [("CONTAINER_UNWATCHED", "one, two")]
    assert (gate.memory(), gate.slots(3)) == (None, 3)


def test_a_container_is_picked_up_when_it_appears(docker, watch, events):
    gate = watch("late")
    gate.step(0)
    gate.step(1)
    docker.add("late", GIB)
    gate.step(2)
    assert [event["event"] for event in events] == ["CONTAINER_UNWATCHED", "CONTAINER_WATCHED"]
    assert "no such container" in events[0]["reason"]
    assert gate.memory().used == GIB


def test_a_stopped_container_is_unknown_not_empty(docker, watch, events):
    docker.add("one", GIB).running = False
    gate = watch("one")
    gate.step(0)
    assert (gate.memory(), events) == (None, [])


@pytest.mark.parametrize(
    ("used", "how", "cause", "slots"),
    [
        (9.9, {}, "unknown", 4),
        (2, {"crashed": True}, "unknown", 4),
        (2, {"out_of_memory": True}, "out_of_memory", 2),
        (9.9, {"crashed": True}, "suspected_out_of_memory", 2),
    ],
)
def test_a_restart_is_reported_once_with_its_cause(docker, watch, events, used, how, cause, slots):
    container = docker.add("one", int(used * GIB))
    gate = watch("one")
    gate.step(0)
    container.restart(**how)
    gate.step(1)
    gate.step(2)
    assert [event["cause"] for event in events.named("CONTAINER_RESTART")] == [cause]
    assert gate.slots(4) == slots


def test_a_new_container_of_the_same_name_is_a_restart(docker, watch, events):
    docker.add("one", GIB)
    gate = watch("one")
    gate.step(0)
    docker.add("one", GIB)
    gate.step(1)
    assert len(events.named("CONTAINER_RESTART")) == 1


def test_a_kill_that_the_container_survives_still_lowers_the_load(docker, watch, events):
    container = docker.add("one", GIB)
    gate = watch("one")
    gate.step(0)
    container.unreported_kills = 1
    gate.step(1)
    assert [event["event"] for event in events] == ["OUT_OF_MEMORY"]
    assert gate.chunk_pages(10) == 5
