from types import SimpleNamespace

import psutil
import pytest

from pdfmill.model import Memory
from pdfmill.scheduler.monitor import open_gate
from pdfmill.scheduler.monitor.host import Host
from pdfmill.settings import Settings

V2 = {
    "proc/self/cgroup": "0::/slice/unit\n",
    "sys/fs/cgroup/slice/unit/memory.max": "max\n",
    "sys/fs/cgroup/slice/unit/memory.stat": "inactive_file 1\n",
    "sys/fs/cgroup/slice/unit/memory.events": "oom 9\noom_kill 2\n",
    "sys/fs/cgroup/slice/memory.max": "100\n",
    "sys/fs/cgroup/slice/memory.current": "90\n",
    "sys/fs/cgroup/slice/memory.stat": "anon 60\ninactive_file 20\n",
}
V1_IN_A_CONTAINER = {
    "proc/self/cgroup": "5:cpu,cpuacct:/\n4:memory:/docker/abc\n0::/\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": "100\n",
    "sys/fs/cgroup/memory/memory.usage_in_bytes": "90\n",
    "sys/fs/cgroup/memory/memory.stat": "inactive_file 3\ntotal_inactive_file 20\n",
}


def host_with(files, root, monkeypatch, available=900):
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(total=1000, available=available)
    )
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Host(root)


@pytest.mark.parametrize(
    ("files", "available", "memory"),
    [
        (V2, 900, (70, 100)),
        (V1_IN_A_CONTAINER, 900, (70, 100)),
        (V2, 50, (950, 1000)),
        ({}, 900, (100, 1000)),
    ],
)
def test_the_fuller_of_host_and_cgroup_counts(tmp_path, monkeypatch, files, available, memory):
    assert host_with(files, tmp_path, monkeypatch, available).read().memory == Memory(*memory)


def test_only_new_kills_count(tmp_path, monkeypatch, events):
    host = host_with(V2, tmp_path, monkeypatch)
    assert not host.read().killed
    (tmp_path / "sys/fs/cgroup/slice/unit/memory.events").write_text("oom_kill 3\n")
    assert [host.read().killed, host.read().killed] == [True, False]
    assert len(events.named("OUT_OF_MEMORY")) == 1


def test_a_local_engine_is_throttled_by_this_machines_memory():
    gate = open_gate(Settings(mem_high=1e-6), remote=False)
    gate.step(0)
    assert 0 < gate.memory().used <= gate.memory().limit
    assert gate.slots(8) == 1
