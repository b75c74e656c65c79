"""The feed's cursors and its size. `tests/cli/test_changes.py` has what goes into it."""

import contextlib
import time
from unittest import mock

import pytest

from pdfmill.store import Queue
from pdfmill.store import feed as feed_module
from pdfmill.store.feed import CursorError, StaleCursorError


@pytest.fixture
def queue(tmp_path, monkeypatch):
    monkeypatch.setattr(feed_module, "_BATCH", 2)
    with contextlib.closing(Queue(tmp_path, owner=True)) as queue:
        yield queue


def put(feed, *names):
    for name in names:
        feed.put(name, f"{name}.pdf", f"{name}.json", f"{name}.pdf")


def delete(feed, name, days_on=0):
    with mock.patch.object(time, "time", return_value=time.time() + days_on * 86400):
        feed.delete(feed.with_content(name))


def told(feed, cursor=None):
    return [change.get("sha256", "delete") for change in feed.after(cursor)]


def cursors(feed, cursor=None):
    return [change["cursor"] for change in feed.after(cursor)]


def test_a_reader_can_go_on_from_any_line(queue):
    put(queue.feed, *"abcde")
    for read, cursor in enumerate(cursors(queue.feed), 1):
        assert told(queue.feed, cursor) == list("abcde"[read:])


def test_a_new_reader_hears_of_no_earlier_delete_but_of_one_that_comes_while_it_reads(queue):
    put(queue.feed, *"abcde")
    delete(queue.feed, "e")
    assert told(queue.feed) == list("abcd")
    assert told(queue.feed, cursors(queue.feed)[-1]) == []

    reader = queue.feed.after(None)
    key = next(reader)["key"]
    delete(queue.feed, "a")
    assert [change["key"] for change in reader if change["op"] == "delete"] == [key]


def test_a_reader_that_was_away_for_a_month_misses_no_delete(queue):
    put(queue.feed, *"abc")
    cursor = cursors(queue.feed)[-1]
    delete(queue.feed, "a")
    delete(queue.feed, "b", days_on=31)
    assert told(queue.feed, cursor) == ["delete", "delete"]


def test_only_a_cursor_from_before_an_expired_delete_is_refused(queue):
    put(queue.feed, *"abcd")
    before = cursors(queue.feed)[-1]
    delete(queue.feed, "a")
    [after] = cursors(queue.feed, before)
    delete(queue.feed, "b", days_on=91)

    with pytest.raises(StaleCursorError, match=r"too old.*Start anew"):
        queue.feed.after(before)
    assert told(queue.feed, after) == ["delete"]
    assert told(queue.feed, cursors(queue.feed)[0]) == ["d", "delete"]


def test_its_size_is_that_of_the_results_and_the_recent_deletes(queue):
    for year in range(20):
        put(queue.feed, "kept", f"gone{year}")
        delete(queue.feed, f"gone{year}", days_on=365 * year)
    assert queue.database.value("SELECT count(*) FROM feed") == 2


def test_a_result_that_is_put_again_outlives_a_delete_that_was_decided_before(queue):
    put(queue.feed, "a")
    doomed = queue.feed.with_content("a")
    put(queue.feed, "a")
    queue.feed.delete(doomed)
    assert told(queue.feed) == ["a"]


def test_a_cursor_from_the_future_is_refused_and_nonsense_is_told_apart(queue):
    put(queue.feed, "a")
    with pytest.raises(StaleCursorError):
        queue.feed.after(cursors(queue.feed)[0][:-1] + "2")
    with pytest.raises(CursorError, match="not a cursor"):
        queue.feed.after("1; DROP TABLE feed")
