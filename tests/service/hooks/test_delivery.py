"""When each event is tried, on a clock that leaps."""

import contextlib
import json

import pytest

from pdfmill.errors import StorageError
from pdfmill.model import Stamp
from pdfmill.service.hooks import delivery
from pdfmill.service.hooks.delivery import WEBHOOKS, Delivery
from pdfmill.service.hooks.targets import RefusedError
from pdfmill.store import Queue


class Hook:
    """Stands in for the calls. `answer` gives the seconds taken, and whether it accepts."""

    def __init__(self, queue):
        self.queue, self.now, self.tries, self.open = queue, 1.0, [], []
        self.answer = lambda doc, now: (0, True)
        self.delivery = None

    def post(self, *docs):
        for doc in docs:
            document = doc != "pause" and self.queue.documents.add(doc, Stamp(1, 1, 1))
            self.queue.outbox.post("done", {"doc": doc}, document.id if document else None)

    def start(self, call, then):
        self.tries.append((doc := call(), round(self.now - 1)))
        secs, accepts = self.answer(doc, self.now - 1)
        self.open.append((self.now + secs, then, None if accepts else RefusedError("No.")))

    def collect(self, now):
        for call in [call for call in self.open if call[0] <= now]:
            call[1](call[2], now)
            self.open.remove(call)

    def restart(self):
        self.delivery = Delivery(
            "done", lambda event: json.loads(event)["doc"], self.queue.outbox, WEBHOOKS
        )

    def run(self, until):
        while self.now < until + 1:
            wait = self.delivery.step(self.now)
            self.now = min(self.now + wait, until + 1, *(call[0] for call in self.open))
        return self.tries


@pytest.fixture
def hook(tmp_path, monkeypatch):
    with contextlib.closing(Queue(tmp_path, owner=True)) as queue:
        hook = Hook(queue)
        monkeypatch.setattr(delivery, "BackgroundCalls", lambda *_: hook)
        hook.restart()
        yield hook


def test_an_event_that_is_always_refused_backs_off_and_blocks_no_other(hook):
    hook.answer = lambda doc, now: (0, doc == "b")
    hook.post("a", "b")
    assert hook.run(10) == [("a", 0), ("b", 0), ("a", 1), ("a", 3), ("a", 7)]


@pytest.mark.parametrize("secs", [0, 30], ids=["refused", "hanging"])
@pytest.mark.parametrize("later", [0, 45, 200])
def test_ten_events_that_fail_delay_the_next_by_a_second_at_most(hook, secs, later):
    hook.answer = lambda doc, now: (0, True) if doc == "good" else (secs, False)
    hook.post(*"0123456789")
    hook.run(later)
    hook.post("good")
    assert dict(hook.run(later + 100))["good"] <= later + 1


def test_a_hook_that_answers_promptly_gets_one_event_at_a_time(hook):
    hook.answer = lambda doc, now: (0.9, True)
    hook.post(*"abc")
    assert hook.run(10) == [("a", 0), ("b", 1), ("c", 2)]


def test_after_a_restart_new_events_still_go_before_retries(hook):
    hook.answer = lambda doc, now: (0, False)
    hook.post("old")
    hook.run(100).clear()
    hook.post("new")
    hook.restart()
    assert hook.run(100.5) == [("new", 100), ("old", 100)]


def test_a_hook_that_is_down_is_spared_the_retries_and_later_gets_all(hook):
    hook.answer = lambda doc, now: (0, now > 300)
    hook.post(*map(str, range(100)))
    assert sum(0 < when <= 300 for _, when in hook.run(400)) < 25
    assert hook.queue.outbox.count("done") == 0


def test_the_end_of_a_pause_never_overtakes_its_start(hook):
    hook.answer = lambda doc, now: (2, now > 2)
    hook.post("pause", "pause")
    assert [when for _, when in hook.run(20)] == [0, 3, 5]


def test_a_full_disk_does_not_have_an_event_sent_over_and_over(hook, monkeypatch):
    def full(event):
        raise StorageError("Full.")

    hook.post("a")
    monkeypatch.setattr(hook.queue.outbox, "remove", full)
    for _ in range(3):
        with pytest.raises(StorageError):
            hook.run(100)
    assert hook.tries == [("a", 0)]
