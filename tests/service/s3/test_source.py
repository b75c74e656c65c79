import os
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfmill.errors import ConfigError, PdfmillError, UnavailableError
from pdfmill.service.s3 import source
from pdfmill.service.s3.faults import ObjectError, ReplacedError
from pdfmill.service.s3.keys import path_of
from pdfmill.store.s3 import Taken
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

A, B, C = (make_pdf(1, label) for label in "abc")
IN = {"s3_input": "s3://b/in"}


def queued(mill):
    return [event["doc"] for event in mill.events.named("DOC_QUEUED")]


def test_each_version_is_taken_once_oldest_first_and_forget_does_not_bring_it_back(mill, store):
    for key in ("in/z.pdf", "in/sub/a.pdf", "inbox/other.pdf", "in/folder/", "in/._z.pdf"):
        store.put(key, A)
    mill.once(**IN)
    assert pdfmill("forget", "z.pdf", "--yes").returncode == 0
    assert b"z.pdf" not in (mill.root / ".pdfmill/queue.db").read_bytes()
    store.put("in/sub/a.pdf", B)
    mill.once(**IN)
    assert queued(mill) == ["z.pdf", "sub/a.pdf", "sub/a.pdf"]
    assert (mill.completed / "sub/a.pdf").read_bytes() == B
    assert not store.keys_of("delete")


@pytest.mark.parametrize(
    ("owner", "step"), [(Taken, "add"), (source.Source, "_move"), (Taken, "mark_named")]
)
def test_a_crash_at_any_step_neither_loses_an_object_nor_doubles_it(mill, store, owner, step):
    store.put("in/a.pdf", A)
    crash = mock.patch.object(owner, step, side_effect=ZeroDivisionError)
    with crash, pytest.raises(PdfmillError, match="internal error"):
        mill.once(**IN)
    mill.once(**IN)
    assert (queued(mill), mill.files("completed"), mill.files("input")) == (
        ["a.pdf"],
        ["a.pdf"],
        [],
    )


def test_it_downloads_only_a_little_ahead_and_a_new_version_waits_for_the_old(
    mill, store, monkeypatch
):
    monkeypatch.setattr(source, "MOST_AHEAD", 2)
    go = mill.hold()
    store.put("in/a.pdf", A)
    mill.start(**IN, on_collision="overwrite")
    mill.wait_for("SUBMIT")
    for key in ("in/a.pdf", "in/b.pdf", "in/c.pdf"):
        store.put(key, B)
    mill.wait_for("SUBMIT", 2)
    assert mill.files("input") == ["a.pdf", "b.pdf"]
    go.set()
    mill.wait_for("DOC_DONE", 4)
    assert mill.files("completed") == ["a.pdf", "b.pdf", "c.pdf"]
    assert (mill.completed / "a.pdf").read_bytes() == B


def test_a_key_overwrites_no_file_and_follows_no_link(mill, store):
    (mill.root / "elsewhere").mkdir()
    (mill.input / "link").symlink_to(mill.root / "elsewhere")
    mill.drop("a.pdf", b"failed, and left here")
    mill.once()
    for key, content in {"in/a.pdf": A, "in/link/b.pdf": B, "in/../c.pdf": C}.items():
        store.put(key, content)
    assert mill.once(**IN).ok == 3
    assert (mill.input / "a.pdf").read_bytes() == b"failed, and left here"
    assert mill.files("elsewhere") == []


KEYS = st.lists(
    st.sampled_from(["", ".", "..", "_", "a", "\0", "\n", "é" * 200, "é" * 201]),
    min_size=1,
    max_size=3,
).map(lambda parts: "/".join(parts) + ".pdf")


@given(st.sets(KEYS, max_size=20))
def test_no_key_leaves_the_folder_or_shares_its_path_with_another(keys):
    paths = set(map(path_of, keys))
    assert len(paths) == len(keys)
    for path in paths:
        assert os.path.normpath(f"/input/{path}") == f"/input/{path}"
        assert max(len(os.fsencode(part)) for part in path.split("/")) <= 255
        assert "\0" not in path


def test_what_cannot_be_taken_is_named_and_stops_no_other(mill, store):
    refusals = {
        "in/cold.pdf": ObjectError,
        "in/cut.pdf": UnavailableError,
        "in/ghost.pdf": ReplacedError,
    }

    def refuse(call, key):
        if key in refusals:
            raise refusals[key]

    store.before = refuse
    for key in (*refusals, "in/notes.docx", "in/drafts/a.pdf", "in/fine.pdf"):
        store.put(key, A)
    store.put("in/large.pdf", A * 2)
    tally = mill.once(**IN, max_size=len(A), ignore=["drafts"])
    assert (tally.ok, tally.failed, store.keys_of("download")) == (1, 4, ["in/fine.pdf"])
    shown = mill.service.intake.waiting
    assert shown.keys() == {f"s3://b/{key}" for key in (*refusals, "in/notes.docx", "in/large.pdf")}
    assert "--accept" in shown["s3://b/in/notes.docx"]
    assert "--max-size" in shown["s3://b/in/large.pdf"]


def test_a_low_disk_holds_downloads_back_until_there_is_room(mill, store, monkeypatch):
    store.put("in/a.pdf", A)
    monkeypatch.setattr(source, "is_low", lambda *_, **__: True)
    mill.start(**IN)
    assert "--min-free" in mill.wait_for("PAUSED")[0]["reason"]
    assert not store.keys_of("download")
    monkeypatch.setattr(source, "is_low", lambda *_, **__: False)
    mill.wait_for("DOC_DONE")


def test_an_outage_shows_holds_up_no_dropped_file_and_passes_by_itself(mill, store):
    def away(call, key):
        raise UnavailableError("It is away.")

    store.before = away
    store.put("in/a.pdf", A)
    service = mill.start(**IN)
    mill.drop("b.pdf", B)
    mill.wait_for("DOC_DONE")
    status = wait_for(lambda: (now := service.snapshot()).pauses and now)
    assert (status.ready, status.pauses[0].cause) == (True, "s3_input")
    store.before = lambda call, key: None
    mill.wait_for("DOC_DONE", 2)
    mill.wait_for("RESUMED")


@pytest.mark.parametrize(
    ("taken", "written"),
    [
        ("s3://b", "s3://b/out"),
        ("s3://b/in/", "s3://b/in"),
        ("s3://b/out/completed/x", "s3://b/out"),
    ],
)
def test_an_output_that_would_be_read_as_input_is_refused(mill, taken, written):
    with pytest.raises(ConfigError, match="its own output"):
        mill.once(s3_input=taken, s3_output=written)


def test_an_address_with_a_secret_in_it_is_refused_without_quoting_it(mill):
    with pytest.raises(ConfigError, match="must look like") as refusal:
        mill.once(s3_input="s3://key:hunter2@bucket/in")
    assert "hunter2" not in str(refusal.value)
