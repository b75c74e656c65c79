"""Forgetting a batch, and a part of one."""

import json
import shutil

import pytest

from pdfmill.service.s3 import bucket
from tests.support.batches import SEPARATOR, make_batch
from tests.support.command import pdfmill
from tests.support.crashes import run_until_step
from tests.support.fake_bucket import Store
from tests.support.pdfs import page_text

BATCH = make_batch("a", SEPARATOR, "b")


def everything(mill):
    return [name for folder in ("input", "outputs", "completed") for name in mill.files(folder)]


@pytest.mark.parametrize("queue_lost", [False, True])
def test_a_part_names_its_batch_and_a_batch_takes_its_parts(mill, queue_lost):
    mill.drop("scan.pdf", BATCH)
    mill.once(split="PATCHT")
    if queue_lost:
        shutil.rmtree(mill.root / ".pdfmill")
        mill.once()
    told = pdfmill("forget", "scan-part1.pdf", "--yes").stdout.partition("What remains")[2]
    assert "completed/scan.pdf: it is the batch that it was cut from" in told
    assert mill.files("completed") == ["scan-part2.pdf", "scan.pdf"]
    assert "batch" not in pdfmill("forget", "scan.pdf", "--yes").stdout
    assert everything(mill) == []
    assert b"scan-part" not in (mill.root / ".pdfmill/queue.db").read_bytes()


@pytest.mark.parametrize(
    ("other", "flags"),
    [(BATCH, ["--this-copy"]), (make_batch("a", SEPARATOR, "c"), [])],
    ids=["same", "another"],
)
def test_another_batch_keeps_its_parts_though_they_are_the_same(mill, other, flags):
    mill.drop("scan.pdf", BATCH)
    mill.drop("other.pdf", other)
    mill.once(split="PATCHT")
    kept = [name for name in everything(mill) if name.startswith("other")]
    assert pdfmill("forget", "scan.pdf", "--yes", *flags).returncode == 0
    assert (everything(mill), len(kept)) == (kept, 6)


def test_parts_that_a_crash_left_under_hidden_names_go_too(mill):
    mill.drop("scan.pdf", BATCH)
    assert run_until_step(mill, 7, split="PATCHT")
    assert any(name.endswith("-part1.pdf") for name in mill.files("input"))
    assert pdfmill("forget", "scan.pdf", "--yes").returncode == 0
    assert everything(mill) == []


def test_a_part_names_its_batchs_copies_in_buckets(mill, monkeypatch):
    store = Store()
    store.put("in/scan.pdf", BATCH)
    monkeypatch.setattr(bucket, "Bucket", store.bucket)
    mill.once(split="PATCHT", s3_input="s3://b/in", s3_output="s3://b/out")
    told = pdfmill("forget", "scan-part1.pdf", "--yes").stdout.partition("What remains")[2]
    assert "s3://b/in/scan.pdf: it is the batch" in told
    assert "s3://b/out/completed/scan.pdf: it is the batch" in told
    assert "/scan.json: it is the result of its batch" in told.partition("s3://b/out/")[2]
    assert "part2" not in told
    assert "holds its text" not in told


@pytest.mark.parametrize("order", [("scanner/stack", "plain"), ("plain", "scanner/stack")])
def test_a_part_names_all_that_holds_its_text_where_its_batch_was_also_converted_whole(
    mill, monkeypatch, order
):
    monkeypatch.setattr(bucket, "Bucket", Store().bucket)
    mill.configure('[folders.scanner]\nsplit = "PATCHT"')
    for name in order:
        mill.drop(f"{name}.pdf", BATCH)
        mill.once(formats=["json", "md"], search=True, s3_output="s3://b/out")
    whole, cut = (json.loads((mill.outputs / f"{name}.json").read_text()) for name in sorted(order))
    assert (len(cut["parts"]), cut["markdown"], whole.get("parts") or None) == (2, "", None)
    assert page_text(1, "b") in whole["markdown"]
    shutil.copy(mill.outputs / "plain.json", mill.outputs / "moved.json")

    told = pdfmill("forget", "scanner/stack-part2.pdf", "--yes").stdout.partition("What remains")[2]

    holding = [line.partition(": ")[0] for line in told.splitlines() if "holds its text" in line]
    assert sorted(place.rpartition("/")[2] for place in holding) == [
        *("moved.json", "plain.json", "plain.json", "plain.md", "plain.md"),
        *("queue.db, in its cached pages", "search.db"),
    ]
    assert told.count("stack.json: it is the result of its batch") == 2
    assert told.count("plain.pdf: it is the batch") == 2
    assert "holds its text" not in pdfmill("forget", "plain.pdf", "--yes").stdout
    assert everything(mill) == []
