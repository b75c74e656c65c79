"""docling-serve in a real container, which is restarted, starved of memory, and only ever read."""

import contextlib
import re
import socket
import threading
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer

import pytest

from pdfmill.scheduler.monitor import open_gate
from pdfmill.settings import Settings
from tests.real import rig
from tests.real.backlog import assert_each_page_once, drop, most_at_once, run_once
from tests.support.waiting import wait_for

NAME = "docling_ocr_worker_cpu"
ROOMY = ("--memory=4g", "--memory-swap=4g")
READS = r"GET (/v[\d.]+)?/(version|events|containers/\w+/(json|stats))(\?\S*)?"


@pytest.fixture(scope="module")
def container(dockerd):
    yield dockerd.run_docling(NAME, *ROOMY)
    dockerd.docker("rm", "--force", NAME)


@pytest.fixture
def url(container):
    wait_for(lambda: rig.is_ready(container), "docling-serve", rig.PATIENCE)
    return container


@pytest.fixture(autouse=True)
def _docker_is_only_read(box, dockerd, monkeypatch):
    """In every test here, pdfmill reaches Docker through a tap that records each call."""
    sent = []

    def pump(source, target, record):
        with contextlib.suppress(OSError):
            while data := source.recv(2**16):
                record += data
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    class Tap(BaseRequestHandler):
        def handle(self):
            sent.append(record := bytearray())
            with socket.socket(socket.AF_UNIX) as docker:
                docker.connect(str(dockerd.socket))
                back = (docker, self.request, bytearray())
                threading.Thread(target=pump, args=back, daemon=True).start()
                pump(self.request, docker, record)

    path = dockerd.folder / "tap.sock"
    with ThreadingUnixStreamServer(str(path), Tap) as tap:
        tap.daemon_threads = True
        threading.Thread(target=tap.serve_forever, daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{path}")
        yield
        box.close()
        tap.shutdown()
    path.unlink()
    calls = re.findall(r"(\w+ \S+) HTTP/1", b"\n".join(sent).decode())
    assert calls
    assert [call for call in calls if not re.fullmatch(READS, call)] == []


def memory_by_the_docker_command(dockerd):
    shown = dockerd.docker("stats", "--no-stream", "--format={{.MemUsage}}", NAME)
    return [
        float(n) * 1024 ** " KMG".index(unit) for n, unit in re.findall(r"([\d.]+)(.)iB", shown)
    ]


def test_our_reading_agrees_with_docker_stats(url, dockerd):
    with contextlib.closing(open_gate(Settings(), remote=True)) as gate:
        gate.step(0)
        ours = [gate.memory().used, gate.memory().limit]
    theirs = memory_by_the_docker_command(dockerd)
    print("used and limit:", ours, "by docker stats:", theirs)
    assert ours == pytest.approx(theirs, rel=0.02)


def test_above_the_mark_one_chunk_runs_at_a_time(box, url):
    documents = drop(box, first=40, second=25)
    assert run_once(box, url, "--mem-high", 0.1).returncode == 0
    assert_each_page_once(box, documents)
    events = box.events()
    assert [event["state"] for event in events.named("THROTTLE")] == ["on"]
    assert most_at_once(events) == 1
    assert 0.1 * 2**32 < events.named("CHUNK_DONE")[-1]["peak_mem"] <= 2**32


def test_an_unknown_container_gives_exactly_one_warning(box, url):
    documents = drop(box, first=40, second=25)
    assert run_once(box, url, "--container", "doesnotexist").returncode == 0
    assert_each_page_once(box, documents)
    warnings = [event["event"] for event in box.events() if event["level"] != "info"]
    assert warnings == ["CONTAINER_UNWATCHED"]
    assert most_at_once(box.events()) == 3


def assert_only_lost_chunks_were_repeated(events):
    done = [(event["doc"], event["chunk"]) for event in events.named("CHUNK_DONE")]
    tasks = {event["task"] for event in events.named("SUBMIT")}
    assert len(done) == len(set(done))
    assert 1 <= len(tasks) - len(done) <= 3
    assert {event["attempt"] for event in events.named("SUBMIT")} == {1}


def test_a_restart_in_mid_run_loses_nothing(box, url, dockerd):
    documents = drop(box, first=95, second=60, third=33)
    box.start("--url", url)
    wait_for(lambda: any("peak_mem" in event for event in box.events()), "a chunk", rig.PATIENCE)
    dockerd.docker("restart", "-t", 0, NAME)
    box.wait_for("DOC_DONE", len(documents), rig.PATIENCE)
    assert_each_page_once(box, documents)
    assert_only_lost_chunks_were_repeated(box.events())
    assert [event["cause"] for event in box.wait_for("CONTAINER_RESTART")] == ["unknown"]


def test_a_kill_for_memory_loses_nothing_and_lowers_the_load(box, url, dockerd):
    def squeeze():
        tight = int(memory_by_the_docker_command(dockerd)[0]) + 2**24
        return dockerd.docker("update", f"-m={tight}", f"--memory-swap={tight}", NAME, check=False)

    # A fresh server has to grow to do any work, so with no room to spare the kernel kills it.
    dockerd.docker("restart", "-t", 0, NAME)
    wait_for(lambda: rig.is_ready(url), "docling-serve", rig.PATIENCE)
    wait_for(squeeze, "a tight limit")
    box.start("--url", url, "--mem-high", 1, "--heartbeat", 1)
    wait_for(lambda: any("mem" in event for event in box.events()), "a first reading")
    documents = drop(box, first=45, second=33)
    wait_for(lambda: not rig.is_ready(url), "the kernel to kill the server", rig.PATIENCE)
    wait_for(lambda: dockerd.docker("update", *ROOMY, NAME, check=False), "room to start again")
    restarts = box.wait_for("CONTAINER_RESTART", timeout=rig.PATIENCE)
    documents |= drop(box, later=20)
    box.wait_for("DOC_DONE", len(documents), rig.PATIENCE)
    assert_each_page_once(box, documents)
    assert_only_lost_chunks_were_repeated(box.events())
    assert restarts[0]["cause"] == "out_of_memory"
    later = [event for event in box.events() if event.get("doc") == "later.pdf"]
    assert most_at_once(later) < 3
    assert box.result("later")["chunks"] >= 4
