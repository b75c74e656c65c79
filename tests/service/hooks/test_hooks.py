import contextlib
import json
import os
import threading
from pathlib import Path

import psutil
import pytest

from pdfmill.errors import StorageError, UnavailableError
from pdfmill.service.hooks import alarm, delivery, targets
from pdfmill.service.hooks.alarm import CALM, LONG, Alarm
from pdfmill.service.hooks.delivery import Delivery
from pdfmill.service.hooks.targets import Command, RefusedError, Webhook
from pdfmill.store import Queue
from pdfmill.system.pauses import Pauses
from tests.support.fake_host import FakeHost, Request
from tests.support.pdfs import make_pdf
from tests.support.waiting import free_port, wait_for


@pytest.fixture
def site():
    with FakeHost() as site:
        yield site


@pytest.fixture
def queue(tmp_path):
    with contextlib.closing(Queue(tmp_path, owner=True)) as queue:
        yield queue


def lines(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def full(*_):
    raise StorageError("The disk is full.")


def test_commands_get_their_events_on_stdin_and_a_name_stays_text(mill):
    name = "$(touch made); `touch made`.pdf"
    mill.drop(name, make_pdf())
    mill.drop("bad.pdf", b"bad")
    mill.once(on_done="tee -a 'all done' $HOME", on_failed="tee -a failed")
    [done], [failed] = lines("all done"), lines("failed")
    assert done.items() >= mill.events.named("DOC_DONE")[0].items()
    assert (done["doc"], failed["event"], failed["code"]) == (name, "DOC_FAILED", "not_pdf")
    assert Path("$HOME").exists()
    assert not Path("made").exists()


def test_a_refused_event_is_delivered_after_a_restart_and_the_url_stays_secret(
    mill, site, monkeypatch
):
    monkeypatch.setattr(delivery, "_SHORT_WAIT", 0)
    site.pages["/s3cret"] = 500
    mill.drop("a.pdf", make_pdf())
    assert mill.once(on_done=f"{site.url}/s3cret").ok == 1
    assert mill.events.named("HOOK_FAILED")[0]["reason"] == "The webhook answered 500."
    assert mill.events.named("HOOK_PENDING")[0]["events"] == 1

    site.pages["/s3cret"] = 204
    site.posted.clear()
    for _ in range(2):
        mill.once(on_done=f"{site.url}/s3cret")
    assert [json.loads(body)["doc"] for body in site.posted] == ["a.pdf"]
    assert "s3cret" not in str(mill.events)


def test_a_hook_that_hangs_holds_up_neither_conversion_nor_the_other_hook_nor_a_stop(
    mill, site, monkeypatch
):
    monkeypatch.setattr(targets, "_STOP_GRACE", 0)
    site.pages = {"/done": Request.hang, "/failed": 200}
    mill.drop("a.pdf", make_pdf())
    service = mill.start(on_done=f"{site.url}/done", on_failed=f"{site.url}/failed")
    wait_for(lambda: site.asked)
    mill.drop("b.pdf", make_pdf(2))
    mill.drop("bad.pdf", b"bad")
    mill.wait_for("DOC_DONE", 2)
    wait_for(lambda: "/failed" in site.asked)
    assert service.queue.outbox.count("done") == 2
    mill.stop()
    assert "pdfmill stopped first." in str(mill.events.named("HOOK_FAILED"))


def test_a_signal_ends_a_single_run_that_waits_for_its_hook(mill, site, monkeypatch):
    monkeypatch.setattr(targets, "_STOP_GRACE", 0)
    stop = threading.Event()
    mill.drop("a.pdf", make_pdf())
    with mill.open(once=True, on_done=site.url) as service:
        site.pages["/"] = Request.hang
        monkeypatch.setattr(Delivery, "is_worth_waiting_for", lambda *_: stop.set() or True)
        service.run(stop)
    assert mill.events.named("HOOK_PENDING")[0]["events"] == 1


def test_a_server_that_is_away_for_long_is_reported_and_so_is_its_return(mill, site, monkeypatch):
    def away():
        raise UnavailableError("The server is away.")

    monkeypatch.setattr(alarm, "LONG", 0)
    monkeypatch.setattr(alarm, "_EVERY", 0.01)
    site.pages["/"] = 200
    mill.engine.on_identify = away
    mill.start(on_failed=site.url)
    wait_for(lambda: site.posted)
    mill.stop()
    mill.engine.on_identify = lambda: None
    mill.once(on_failed=site.url)
    events = [json.loads(body) for body in site.posted]
    assert [(e["event"], e["cause"]) for e in events] == [
        ("PAUSED", "engine"),
        ("RESUMED", "engine"),
    ]
    assert events[0]["reason"] == "The server is away."


class TestCommand:
    def send(self, *arguments, event="{}", **options):
        Command(list(arguments), Path("printed"), threading.Event(), **options).send(event)

    def test_what_a_failing_one_prints_is_kept_out_of_the_reason(self):
        with pytest.raises(RefusedError) as refusal:
            self.send("sh", "-c", "seq 40000; echo s3cret >&2; exit 3")
        assert (
            str(refusal.value) == "The command exited with code 3. What it printed is in printed."
        )
        assert Path("printed").read_text().endswith("40000\ns3cret\n")

    def test_a_missing_one_is_a_refusal(self):
        with pytest.raises(RefusedError, match="cannot be started: No such file"):
            self.send("./missing")

    def test_one_that_is_late_is_killed_with_all_that_it_started(self, monkeypatch):
        def late(*_):
            wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
            wait(*_)

        wait = targets._wait
        monkeypatch.setattr(targets, "_wait", late)
        with pytest.raises(RefusedError, match="longer than 0 s"):
            self.send("sh", "-c", "sleep 600 & echo $! >pid; wait", timeout=0)
        with contextlib.suppress(psutil.NoSuchProcess):
            child = psutil.Process(int(Path("pid").read_text()))
            wait_for(lambda: child.status() == psutil.STATUS_ZOMBIE)

    def test_it_need_not_read_and_inherits_none_of_our_secrets(self, monkeypatch):
        monkeypatch.setenv("PDFMILL_API_KEY", "s3cret")
        self.send("sh", "-c", "env >seen", event=" " * 2**20)
        assert "s3cret" not in Path("seen").read_text()
        assert os.environ["PATH"] in Path("seen").read_text()


def test_a_webhook_that_redirects_hangs_or_is_away_has_not_accepted(site):
    site.pages = {"/moved": lambda r: r.answer(status=302, Location="/"), "/": Request.hang}
    for url, timeout, reason in [
        (f"{site.url}/moved", 30, "answered 302"),
        (site.url, 0.05, "longer than"),
        (f"http://127.0.0.1:{free_port()}", 30, "cannot be reached: connection refused"),
    ]:
        with pytest.raises(RefusedError, match=reason):
            Webhook(url, threading.Event(), timeout).send("{}")


class TestAlarm:
    def told(self, queue):
        names = []
        while event := queue.outbox.next("failed"):
            names.append(json.loads(event.event)["event"])
            queue.outbox.remove(event)
        return names

    def test_only_a_long_pause_is_told_and_once_however_it_flaps(self, queue):
        pauses = Pauses()
        watch = Alarm(queue, pauses, None, 0)
        pauses.begin("disk_low", StorageError("Low."), since=0)
        watch.step(LONG - 1)
        assert self.told(queue) == []
        for now in range(LONG, LONG + 20, 2):
            pauses.begin("disk_low", StorageError("Low."), since=0)
            watch.step(now)
            pauses.end("disk_low")
            watch.step(now + 1)
        assert self.told(queue) == ["DISK_LOW"]
        watch.step(now + CALM)
        assert self.told(queue) == ["DISK_OK"]

    def test_a_disk_too_full_for_the_outbox_is_still_told_of(self, queue, monkeypatch):
        pauses, sent = Pauses(), []
        pauses.begin("state", StorageError("Full."), since=0)
        monkeypatch.setattr(queue.outbox, "post", full)
        watch = Alarm(queue, pauses, sent.append, 0)
        watch.step(LONG)
        watch.step(LONG + 1)
        assert [json.loads(event)["reason"] for event in sent] == ["Full."]
