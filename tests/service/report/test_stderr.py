import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pdfmill.service.report import stderr as stderr_module
from pdfmill.service.report.stderr import Stderr


def heard_by_a_late_reader(monkeypatch, count, text):
    """Nobody reads until all have been written."""
    monkeypatch.setattr(stderr_module, "_PATIENCE", 0)
    monkeypatch.setattr(stderr_module, "_LAST_PATIENCE", 60)
    reading, writing = os.pipe()
    with open(reading) as reader, ThreadPoolExecutor() as threads, open(writing, "w") as writer:
        monkeypatch.setattr(sys, "stderr", writer)
        stderr = Stderr()
        for number in range(count):
            stderr.write({"level": "info", "event": "DOC_QUEUED", "id": number, "doc": text})
        heard = threads.submit(reader.readlines)
        stderr.close()
    return [json.loads(line) for line in heard.result()]


@pytest.mark.parametrize(("count", "length"), [(1000, 100), (30, 10_000)])
def test_a_reader_that_stalls_holds_nothing_up_and_misses_nothing(monkeypatch, count, length):
    events = heard_by_a_late_reader(monkeypatch, count, "x" * length)
    assert [event["id"] for event in events] == list(range(count))


def test_what_is_kept_for_a_reader_has_a_limit_and_the_loss_is_told(monkeypatch):
    monkeypatch.setattr(stderr_module, "_MOST_UNREAD", 2**14)
    *events, last = heard_by_a_late_reader(monkeypatch, 1000, "x" * 100)
    assert (last["event"], last["events"]) == ("EVENTS_DROPPED", 1000 - len(events))
