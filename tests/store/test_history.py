import contextlib
import os
import typing

import pytest

from pdfmill.model import Stamp
from pdfmill.store import Queue
from pdfmill.store.document import State
from pdfmill.store.history import STAGES, History, stage_of


@pytest.fixture
def queue(tmp_path):
    with contextlib.closing(Queue(tmp_path, owner=True)) as queue:
        yield queue


def add(queue, path, state="done", **columns):
    needed = {"sha256": "0", "output": path, "completed": path, "code": "empty", "reason": "-"}
    return queue.documents.add(path, Stamp(1, 1, 1), state=state, **needed | columns)


def found(queue, text="", stages=()):
    return [each.path for each in History(queue.database).search(text, stages, None, 50).documents]


def test_a_search_ignores_case_and_accent_encoding_and_takes_signs_as_they_are(queue):
    names = ["Ärzte/Bericht.pdf", "A\u0308rzte.pdf", "ОТЧЁТ.pdf", "100%_[a]*?.pdf", "it's ß^.pdf"]
    documents = [add(queue, name) for name in names]
    assert found(queue, "ärzte") == [names[1], names[0]]
    assert found(queue, " bericht  ÄRZ ") == [names[0]]
    assert found(queue, "отчёт") == [names[2]]
    for sign in "%_[]*?":
        assert found(queue, sign) == [names[3]]
    assert found(queue, "'s ß^") == [names[4]]
    assert found(queue, documents[2].id) == [names[2]]


def test_each_document_is_found_under_the_one_stage_that_it_shows(queue):
    documents = [
        add(queue, f"{state}-{started}.pdf", state, started_at=started)
        for state in typing.get_args(State)
        for started in (None, 1.0)
    ]
    for stage in STAGES:
        wanted = [each.path for each in reversed(documents) if stage_of(each) == stage]
        assert wanted
        assert found(queue, stages=[stage]) == wanted


def test_pages_are_spread_over_the_time_that_they_took(queue):
    add(queue, "quick.pdf", started_at=1001, finished_at=1002, pages_done=5)
    add(queue, "straddling.pdf", started_at=995, finished_at=1015, pages_done=30)
    add(queue, "running.pdf", "converting", started_at=1025, pages_done=8)
    add(queue, "cached.pdf", finished_at=1012, pages_done=100)
    add(queue, "old.pdf", started_at=1, finished_at=2, pages_done=100)
    assert History(queue.database).pages_converted(1000, 10, 1039) == [15, 10, 4, 4]


def test_a_search_finds_the_results_name_and_ignores_accents(queue):
    add(queue, "report.pdf", output="report-2.json", completed="report-2.pdf")
    names = ["Résumé.pdf", "re\u0301sume\u0301.pdf", "resume.pdf"]
    for name in [*names, "Łódź Straße.pdf", os.fsdecode(b"Caf\xe9.pdf")]:
        add(queue, name)
    assert found(queue, "Report-2") == found(queue, "report-2.json") == ["report.pdf"]
    assert found(queue, "resume") == found(queue, "RÉSUMÉ") == names[::-1]
    assert found(queue, "lodz strasse") == ["Łódź Straße.pdf"]
    assert found(queue, "caf") == [os.fsdecode(b"Caf\xe9.pdf")]


def test_the_history_can_show_only_results_with_warnings_or_missing_pages(queue):
    add(queue, "clean.pdf")
    add(queue, "warned.pdf", warnings=2)
    add(queue, "partial.pdf", partial=True)
    warned = History(queue.database).search("", (), None, 50, warned=True)
    assert [each.path for each in warned.documents] == ["partial.pdf", "warned.pdf"]


def test_the_queue_can_be_paged_through_in_its_own_order(queue):
    for name, priority in {"redo": -1, "first": 0, "urgent": 1, "second": 0}.items():
        add(queue, name, "queued", priority=priority)
    history, seen = History(queue.database), []
    while page := history.search("", (), seen[-1].seq if seen else None, 1, in_turn=True).documents:
        seen += page
    assert [each.path for each in seen] == ["urgent", "first", "second", "redo"]
