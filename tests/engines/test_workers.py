"""The daemon and its workers in one process, on a fake Redis. tests/real has the real one."""

import contextlib
import io
import pickle
import pkgutil
import threading
import time
from dataclasses import replace
from pathlib import Path

import fakeredis
import pytest
import redis
import rq
from pypdf import PdfWriter

from pdfmill.commands import worker as worker_command
from pdfmill.commands.doctor.engines import check_engines
from pdfmill.engines.workers import broker, engine, messages, roster
from pdfmill.errors import AttemptError, CancelledError, ConfigError, StorageError
from pdfmill.scheduler import engine_slots, planner
from pdfmill.service.report.metrics import gauges_text
from pdfmill.service.report.status_text import render, status_lines
from pdfmill.settings import Settings
from pdfmill.settings.load import load_settings
from pdfmill.system.children.pool import ChildPool
from tests.support.mill import Script
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import wait_for

ADDRESS = "redis://:hunter2@queue.invalid:6379"
REMOTE = {"engine": "builtin", "workers": ADDRESS, "ocr": "off", "chunk_pages": 2}


class Farm:
    """Replace `on_read` to block or to raise where a worker would read a chunk."""

    def __init__(self):
        self.server = fakeredis.FakeServer()
        self.redis = fakeredis.FakeRedis(server=self.server)
        self.on_read = lambda cancel: None
        self.running = contextlib.ExitStack()

    def add(self, slots=1):
        worker = worker_command.Worker(Settings(workers=ADDRESS, max_inflight=slots, mem_high=1))
        thread = threading.Thread(target=worker.run, args=[stop := threading.Event()])
        self.running.callback(thread.join)
        self.running.callback(stop.set)
        thread.start()
        wait_for(lambda: self.redis.exists(f"rq:worker:{worker.name}"))
        return worker.name, stop

    def call(self, target, *arguments, cancel=None, **_):
        if target.endswith("read_open_file"):
            self.on_read(cancel)
        with Script.pdfium:
            return pkgutil.resolve_name(target)(*arguments)

    def chunks(self):
        return self.redis.keys("rq:job:*") + self.redis.keys("rq:results:*")


def after_a_pause(method):
    """RQ can only wait for whole seconds, so the tests poll in its place."""
    return lambda *arguments: time.sleep(0.02) or method(*arguments)


@pytest.fixture
def farm(monkeypatch):
    farm = Farm()
    monkeypatch.setattr(
        redis.Redis, "from_url", lambda *_, **__: fakeredis.FakeRedis(server=farm.server)
    )
    monkeypatch.setattr(ChildPool, "call", farm.call)
    monkeypatch.setattr(roster, "_EVERY_SECS", 0.02)
    monkeypatch.setattr(worker_command, "_BEAT_SECS", 0.02)
    monkeypatch.setattr(engine, "_POLL_SECS", 0)
    monkeypatch.setattr(broker.Broker, "renew", after_a_pause(broker.Broker.renew))
    for module in (engine_slots, planner):
        monkeypatch.setattr(module, "backoff", lambda *_, **__: 0)
    with farm.running:
        yield farm


def raising(error):
    def on_read(cancel):
        raise error

    return on_read


def holding(farm):
    """Hold the next chunk until it is cancelled. The list gets the event that tells of that."""
    held = []

    def on_read(cancel):
        farm.on_read = lambda cancel: None
        held.append(cancel)
        assert cancel.wait(30)
        raise CancelledError

    farm.on_read = on_read
    return held


def test_a_locked_file_gives_the_same_result_as_on_one_box_and_no_password_leaves(farm, mill):
    writer = PdfWriter(clone_from=io.BytesIO(make_pdf(3)))
    writer.encrypt("open sesame")
    writer.write(locked := io.BytesIO())
    Path("passwords").write_text("open sesame")
    name, _ = farm.add()
    held = []
    farm.on_read = lambda _: held.extend(map(farm.redis.hgetall, farm.redis.keys("rq:job:*")))
    results = []
    for workers in (ADDRESS, None):
        mill.drop("a.pdf", locked.getvalue())
        own = {"workers": workers, "state": f"state{len(results)}", "password_file": "passwords"}
        mill.once(**REMOTE | own)
        result = mill.result("a")
        results.append([result[key] for key in ("markdown", "page_map", "engine", "warnings")])
        for file in (*mill.outputs.iterdir(), *mill.completed.iterdir()):
            file.unlink()
    assert results[0] == results[1]
    assert page_text(3) in results[0][0]
    assert [e.get("worker") for e in mill.events.named("CHUNK_DONE")] == [name, name, None, None]
    assert len(held) == 2
    assert "sesame" not in repr(held)
    assert "hunter2" not in repr(mill.events)
    assert farm.chunks() == []


def test_a_worker_is_sent_no_attachment_with_a_files_own_pages(farm, mill, monkeypatch):
    writer = PdfWriter(clone_from=io.BytesIO(make_pdf()))
    writer.add_attachment("salaries.txt", b"Alder earns 90,000")
    writer.write(mill.input / "a.pdf")
    sent, send = [], broker.Broker.send
    monkeypatch.setattr(broker.Broker, "send", lambda *given: sent.append(given) or send(*given))
    farm.add()
    mill.once(**REMOTE)
    assert page_text(1) in mill.result("a")["markdown"]
    assert [b"Alder" in pdf for *_, pdf in sent] == [False]


def test_the_daemon_waits_with_a_reason_and_its_slots_follow_the_workers(farm, mill):
    service = mill.start(**REMOTE)
    mill.drop("a.pdf", make_pdf())
    assert mill.wait_for("PAUSED")[0]["reason"].startswith(
        "No worker is ready on Redis at queue.invalid:6379. Start `pdfmill worker`"
    )
    (name, first), (_, second) = farm.add(2), farm.add(3)
    mill.wait_for("DOC_DONE")
    wait_for(lambda: service.snapshot().engines[0].slots == 5)
    assert name in render(status_lines(service.snapshot()))
    assert b'pdfmill_workers{state="ready"} 2' in gauges_text(service.snapshot)
    first.set()
    wait_for(lambda: service.snapshot().engines[0].slots == 3)
    second.set()
    mill.wait_for("PAUSED", 2)
    assert "hunter2" not in repr(service.snapshot())


def test_a_worker_of_another_version_is_refused_by_name(farm, mill, monkeypatch):
    of = messages.Setup.of

    def older_on_the_worker(builtin):
        setup = of(builtin)
        is_workers = builtin.settings.mem_high == 1
        return replace(setup, installed=setup.installed | {"pdfmill": "0.1" if is_workers else "9"})

    monkeypatch.setattr(messages.Setup, "of", older_on_the_worker)
    name, _ = farm.add()
    reason = f"{name} is refused. It has pdfmill 0.1, and the daemon has 9."
    faults = [
        each.text for each in check_engines(mill.settings(**REMOTE)) if each.topic == "workers"
    ]
    assert reason in faults[-1]
    service = mill.start(**REMOTE)
    assert reason in mill.wait_for("PAUSED")[0]["reason"]
    assert (service.snapshot().workers.refused, service.snapshot().workers.slots) == (1, 0)


@pytest.mark.parametrize("fault", ["the worker stops", "Redis restarts empty"])
def test_a_lost_chunk_is_sent_again_and_spends_no_attempt(farm, mill, fault, monkeypatch):
    held, (_, stop) = holding(farm), farm.add()
    monkeypatch.setattr(ChildPool, "close", lambda _: [each.set() for each in held])
    holder_of, seen = roster.Roster.holder_of, []
    monkeypatch.setattr(
        roster.Roster, "holder_of", lambda *args: seen.append(holder_of(*args)) or seen[-1]
    )
    mill.start(**REMOTE, retries=0)
    mill.drop("a.pdf", make_pdf())
    wait_for(lambda: held and any(seen))  # A loss before that shows only when the lease ends.
    farm.add()
    stop.set() if fault == "the worker stops" else farm.redis.flushall()
    mill.wait_for("DOC_DONE")
    assert [each["attempt"] for each in mill.events.named("SUBMIT")] == [1, 1]
    wait_for(held[0].is_set)


@pytest.mark.parametrize("error", [AttemptError("out_of_memory"), StorageError("It is broken.")])
def test_a_chunk_that_workers_keep_losing_is_read_by_the_daemon(farm, mill, error, monkeypatch):
    monkeypatch.setattr(worker_command, "_REST_SECS", 0)
    farm.add()
    farm.on_read = raising(error)
    mill.drop("a.pdf", make_pdf())
    assert mill.once(**REMOTE, retries=0).ok == 1
    assert [len(mill.events.named(name)) for name in ("CHUNK_FAILED", "READ_LOCALLY")] == [3, 1]


def test_a_file_that_crashes_the_parser_fails_as_on_one_box(farm, mill):
    farm.add()
    farm.on_read = raising(AttemptError("crashed", "segmentation fault"))
    mill.drop("a.pdf", make_pdf())
    mill.once(**REMOTE)
    assert [each["code"] for each in mill.events.named("DOC_FAILED")] == ["crashed"]
    assert len(mill.events.named("SUBMIT")) == 3


def test_a_chunk_expires_and_goes_at_once_with_its_document(farm, mill):
    held, _ = holding(farm), farm.add()
    mill.start(**REMOTE)
    file = mill.drop("a.pdf", make_pdf())
    wait_for(lambda: held)
    (key,) = farm.chunks()
    assert 0 < farm.redis.ttl(key) <= broker.LEASE_SECS
    assert b"%PDF" not in b"".join(farm.redis.hvals(key))
    file.unlink()
    wait_for(held[0].is_set)
    assert farm.chunks() == []


class Touch:
    def __reduce__(self):
        return open, ("touched", "w")


def test_a_worker_runs_no_job_but_its_own(farm, mill):
    farm.add()
    mill.start(**REMOTE)
    mill.wait_for("WORKER_JOINED")
    name = messages.Setup.of(engine.Builtin(mill.settings(**REMOTE))).queue
    rq.Queue(name, farm.redis).enqueue("builtins.print", Touch(), meta={"pdf": Touch()})
    plain = rq.Queue(name, farm.redis, serializer=broker._MessagePack)
    plain.enqueue("os.mkdir", "touched", meta={"pdf": b""}, on_failure=rq.Callback("os.abort"))
    plain.enqueue(broker._FUNCTION, pickle.dumps(Touch()), meta={"pdf": b""})
    mill.wait_for("JOB_REFUSED", 3)
    mill.drop("a.pdf", make_pdf())
    mill.wait_for("DOC_DONE")
    assert not Path("touched").exists()


@pytest.mark.parametrize(
    "address",
    [
        "queue:6379",
        "http://:hunter2@queue",
        "redis://:hunter2/x@queue",
        "redis://user:12#hunter2@queue",
        "redis://user:hunter2?@queue",
        "redis://queue?password=hunter2",
    ],
)
def test_a_wrong_address_is_refused_and_not_quoted(address, monkeypatch):
    monkeypatch.setenv("PDFMILL_WORKERS", address)
    with pytest.raises(ConfigError, match=r"for PDFMILL_WORKERS: .*rediss://") as raised:
        load_settings({})
    assert "hunter2" not in str(raised.value)
