"""Promises 1 and 2, with a crash at every step of publishing, and under any order of events."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from pdfmill.service.publish import complete
from pdfmill.store import Queue
from pdfmill.store.database import Database
from tests.support.crashes import run_until_step
from tests.support.feed import Index, results
from tests.support.mill import Mill
from tests.support.pdfs import make_pdf

A, B, C = (make_pdf(1, label) for label in "abc")
BAD = b"no PDF"


def digest(content):
    return hashlib.sha256(content).hexdigest()


def contents(mill, *folders):
    return [(mill.root / f / name).read_bytes() for f in folders for name in mill.files(f)]


def feed_of(mill):
    with contextlib.closing(Queue(mill.root / ".pdfmill")) as queue:
        return Index().catch_up(queue.feed.after)


def crashed_mills(mill, arrange, **options):
    """A mill for each step, left as a crash at that step leaves it."""
    for step in count(1):
        each = Mill(mill.root / str(step), mill.events)
        arrange(each)
        if not run_until_step(
            each, step, **{k: v(each) if callable(v) else v for k, v in options.items()}
        ):
            assert step > 8, "the steps were not seen"
            return
        yield each


@pytest.mark.parametrize("across_filesystems", [False, True])
@pytest.mark.parametrize("queue_lost", [False, True])
def test_a_crash_at_any_step_ends_in_exactly_one_output(mill, across_filesystems, queue_lost):
    def arrange(each):
        each.drop("sub/a.pdf", A)

    options = {"formats": "md", "across_filesystems": across_filesystems}
    for each in crashed_mills(mill, arrange, **options):
        assert A in contents(each, "input", "completed")
        if "sub/a.pdf" in each.files("completed"):
            assert each.result("sub/a")["sha256"] == digest(A)
        if queue_lost:
            shutil.rmtree(each.root / ".pdfmill")
            if each.files("outputs") and "sub/a.json" not in each.files("outputs"):
                (each.outputs / "sub/a.md").unlink(missing_ok=True)  # Whose it is went with it.

        assert not run_until_step(each, sys.maxsize, **options)
        assert each.files("outputs") == ["sub/a.json", "sub/a.md"]
        assert each.files("completed") == ["sub/a.pdf"]
        assert contents(each, "input", "completed", ".pdfmill/copies") == [A]
        assert queue_lost or len(each.engine.requests) == 1
        assert feed_of(each) == results(each)


def test_a_crash_at_any_step_of_publishing_together_ends_in_one_output_each(mill):
    def arrange(each):
        each.drop("a.pdf", A)
        each.drop("sub/b.pdf", B)

    for each in crashed_mills(mill, arrange):
        assert {A, B} <= set(contents(each, "input", "completed"))
        for name in each.files("completed"):
            assert each.result(name[:-4])["sha256"] == digest((each.completed / name).read_bytes())

        assert not run_until_step(each, sys.maxsize)
        assert each.files("outputs") == ["a.json", "sub/b.json"]
        assert contents(each, "input", "completed") == [A, B]
        assert feed_of(each) == results(each)


def test_documents_that_are_ready_together_share_the_syncs_that_a_power_cut_needs(
    mill, monkeypatch
):
    seen, fsync, transaction, move = [], os.fsync, Database.transaction, complete.move_unsynced

    def noting_fsync(fd):
        name = Path(f"/proc/self/fd/{fd}").resolve().name
        seen.append("json" if name.endswith(".tmp") else name)
        fsync(fd)

    @contextlib.contextmanager
    def noting_commit(database, *, durable=False):
        is_outermost = durable and not database._connection.in_transaction
        with transaction(database, durable=durable):
            yield
        seen.extend(["commit"] * is_outermost)

    mill.once()
    for name, content in {"a.pdf": A, "b.pdf": B}.items():
        mill.drop(name, content)
    monkeypatch.setattr(os, "fsync", noting_fsync)
    monkeypatch.setattr(Database, "transaction", noting_commit)
    monkeypatch.setattr(
        complete, "move_unsynced", lambda *a, **k: seen.append("move") or move(*a, **k)
    )
    run_until_step(mill, sys.maxsize)
    assert seen[seen.index("commit") :] == [
        *["commit", "json", "outputs"] * 2,
        *["commit", "move", "move"],
        *["completed", "input", "commit"],
    ]


def test_a_namesake_dropped_after_a_crash_at_any_step_gets_a_result_of_its_own(mill):
    for each in crashed_mills(mill, lambda each: each.drop("scan.pdf", A)):
        replaced = (each.input / "scan.pdf").exists()
        each.drop("scan.pdf", B)
        run_until_step(each, sys.maxsize)
        stems = [name.removesuffix(".pdf") for name in each.files("completed")]
        assert sorted(contents(each, "completed")) == sorted([B] if replaced else [A, B])
        assert sorted(f"{stem}.json" for stem in stems) == each.files("outputs")
        for stem in stems:
            assert each.result(stem)["sha256"] == digest(
                (each.completed / f"{stem}.pdf").read_bytes()
            )


@pytest.mark.parametrize("across_filesystems", [False, True])
def test_a_crash_at_any_step_of_setting_aside_keeps_the_file_and_its_reason(
    mill, across_filesystems
):
    for each in crashed_mills(
        mill,
        lambda each: each.drop("a.pdf", BAD),
        failed=lambda each: each.root / "failed",
        across_filesystems=across_filesystems,
    ):
        assert BAD in contents(each, "input", "failed")
        run_until_step(each, sys.maxsize, failed=each.root / "failed")
        assert (each.files("input"), each.files("failed")) == ([], ["a.pdf", "a.pdf.txt"])


NAMES = st.sampled_from(["a.pdf", "a.PDF", "a-2.pdf"])
CONTENTS = st.sampled_from([A, B, C, BAD])


class SharedFolder(RuleBasedStateMachine):
    def __init__(self, events):
        super().__init__()
        self.mill = Mill(Path(tempfile.mkdtemp(dir=".")).absolute(), events)
        self.owed = []
        """The bytes of each file that was dropped, and not taken back by the user."""
        self.consumed = set()

    def take_back(self, name):
        file = self.mill.input / name
        if file.exists():
            self.owed.remove(file.read_bytes())
            file.unlink()

    @rule(name=NAMES, content=CONTENTS)
    def drop_or_replace(self, name, content):
        self.take_back(name)
        self.mill.drop(name, content)
        self.owed.append(content)

    @rule(name=NAMES)
    def append(self, name):
        if (file := self.mill.input / name).exists():
            self.owed.remove(file.read_bytes())
            with file.open("ab") as opened:
                opened.write(b"\n")
            self.owed.append(file.read_bytes())

    @rule(name=NAMES)
    def delete(self, name):
        self.take_back(name)

    @rule(step=st.integers(1, 30), across_filesystems=st.booleans())
    def restart_and_crash(self, step, across_filesystems):
        run_until_step(self.mill, step, across_filesystems=across_filesystems)

    @rule(step=st.integers(1, 15), name=NAMES, content=CONTENTS)
    def restart_and_race_a_scanner(self, step, name, content):
        run_until_step(self.mill, step, meanwhile=lambda: self.drop_or_replace(name, content))

    @rule()
    def consume_outputs(self):
        for file in self.mill.outputs.glob("*.json"):
            result = self.mill.result(file.stem)
            self.consumed.add((result["completed_file"], result["sha256"]))
            file.unlink()

    @invariant()
    def no_pdf_is_lost(self):
        assert set(self.owed) <= set(contents(self.mill, "input", "completed"))

    @invariant()
    def every_completed_pdf_has_had_its_json(self):
        results = [self.mill.result(file.stem) for file in self.mill.outputs.glob("*.json")]
        published = self.consumed | {(each["completed_file"], each["sha256"]) for each in results}
        for name in self.mill.files("completed"):
            if not name.startswith("."):
                assert (name, digest((self.mill.completed / name).read_bytes())) in published

    def teardown(self):
        run_until_step(self.mill, sys.maxsize)
        self.no_pdf_is_lost()
        self.every_completed_pdf_has_had_its_json()
        assert all(content.startswith(BAD) for content in contents(self.mill, "input"))
        for folder in ("input", "outputs", "completed"):
            assert not any(name.startswith(".") for name in self.mill.files(folder))


def test_no_order_of_drops_changes_crashes_and_consumers_breaks_a_promise(mill):
    run_state_machine_as_test(
        lambda: SharedFolder(mill.events),
        settings=settings(max_examples=30, stateful_step_count=15),
    )
