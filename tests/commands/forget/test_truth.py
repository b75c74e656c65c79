"""`forget` erases what it was asked to and nothing else, and names each place where a copy is."""

import hashlib
import json
import os
import re
from pathlib import Path

import pytest

from pdfmill.service.report.output import logging_to
from pdfmill.service.s3 import bucket
from tests.support.command import pdfmill
from tests.support.fake_bucket import Store
from tests.support.kinds import holding
from tests.support.pdfs import make_pdf

LOG = Path("logs/extract.log")
SECRET, OTHER = (make_pdf(2, label, pageCompression=0) for label in ("zanzibar", "harmless"))
SHA256 = hashlib.sha256(SECRET).hexdigest()


def convert(mill, files, **settings):
    for name, content in files.items():
        mill.drop(name, content)
    with logging_to(LOG, 5 * 2000):  # Small enough to be rotated.
        mill.once(**settings)


def events():
    files = sorted(LOG.parent.iterdir(), reverse=True)
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def places_with(mill, *words):
    """Every file and folder under the box that has one of these in its own name or its bytes."""

    def has_one(path):
        content = os.fsencode(path.name) + (path.read_bytes() if path.is_file() else b"")
        return any(word.encode() in content for word in words)

    return {str(path.relative_to(mill.root)) for path in mill.root.rglob("*") if has_one(path)}


def named_as_remaining(done):
    lines = done.stdout.partition("Erased.")[2].splitlines()
    return {line.strip().partition(": ")[0] for line in lines}


def test_no_byte_under_the_box_tells_of_it_but_in_the_places_that_are_named(mill, monkeypatch):
    store = Store()
    store.put("in/Núñez/from-bucket-payslip.pdf", SECRET)
    monkeypatch.setattr(bucket, "Bucket", store.bucket)
    settings = {"s3_input": "s3://b/in", "s3_output": "s3://b/out", "formats": "md"}
    convert(mill, {"hr/Núñez/2026/payslip.pdf": SECRET, "hr/other.pdf": OTHER}, **settings)
    convert(mill, {"bundle.pdf": holding({"enclosed.pdf": SECRET})}, **settings)
    words = "zanzibar", "payslip", "Núñez", json.dumps("Núñez")[1:-1], SHA256
    before = places_with(mill, *words)
    assert "outputs/hr/Núñez" in before
    assert any(place.startswith("logs/extract.log.") for place in before)

    done = pdfmill("forget", "hr/Núñez/2026/payslip.pdf", "--yes")

    named, left = named_as_remaining(done), places_with(mill, *words)
    assert done.returncode == 0
    assert left <= named
    assert left == {
        *("completed/bundle.pdf", "outputs/bundle.json", "outputs/bundle.md", ".pdfmill/queue.db"),
        *("input/Núñez", "input/hr/Núñez"),
    }
    assert {f"s3://b/{key}" for key in store.objects if "payslip" in key} < named

    assert pdfmill("forget", "bundle.pdf", "--yes").returncode == 0
    convert(mill, {}, **settings)
    assert places_with(mill, *words) == {"input/Núñez", "input/hr/Núñez"}
    assert mill.files("completed") == ["hr/other.pdf"]


def test_an_attachment_that_is_also_a_document_of_its_own_is_named_and_stays(mill):
    convert(mill, {"bundle.pdf": holding({"enclosed.pdf": SECRET}), "alone.pdf": SECRET})
    assert "completed/alone.pdf" in named_as_remaining(pdfmill("forget", "bundle.pdf", "--yes"))
    assert mill.files("completed") == ["alone.pdf"]


def test_the_copies_that_this_copy_leaves_are_named_and_keep_their_lines(mill):
    convert(mill, {"payslip.pdf": SECRET, "twin.pdf": SECRET})
    done = pdfmill("forget", "payslip.pdf", "--this-copy", "--yes")
    assert "completed/twin.pdf" in named_as_remaining(done)
    assert places_with(mill, "payslip") == set()
    assert [each["doc"] for each in events() if each.get("sha256") == SHA256] == ["twin.pdf"]


@pytest.mark.parametrize("history", [1, 10])
def test_the_log_stays_json_and_keeps_the_lines_of_a_namesake(mill, history):
    for content in (SECRET, OTHER):
        convert(mill, {"scan.pdf": content}, history=history)
    before = events()
    assert pdfmill("forget", "completed/scan.pdf", "--yes").returncode == 0
    after, second_run = events(), len(before) // 2
    assert after[second_run:-1] == before[second_run:]
    assert [each["event"] for each in after[:-1]] == [each["event"] for each in before]
    assert "scan" not in json.dumps(after[:second_run])


def test_half_a_line_is_blanked_and_a_compressed_log_is_named(mill):
    convert(mill, {"payslip.pdf": SECRET})
    LOG.write_text(LOG.read_text() + '{"event": "SUBMIT", "doc": "payslip.pdf", "ch')
    Path("logs/extract.log.9.gz").touch()
    assert "logs/extract.log.9.gz" in named_as_remaining(pdfmill("forget", "payslip.pdf", "--yes"))
    assert places_with(mill, "payslip") == set()


@pytest.mark.parametrize("taken_away", [(), ("completed/scan.pdf", "outputs/scan.json")])
def test_a_namesake_that_has_left_the_history_still_makes_the_name_unclear(mill, taken_away):
    for content in (SECRET, OTHER):
        convert(mill, {"scan.pdf": content}, history=1)
    for name in taken_away:
        Path(name).unlink()
    refused = pdfmill("forget", "scan.pdf", "--yes")
    assert (refused.returncode, "scan-2.pdf" in mill.files("completed")) == (2, True)
    [first] = re.findall(r"  (\w+) .*scan\.pdf$", refused.stderr, re.M)
    assert pdfmill("forget", first, "--yes").returncode == 0
    assert (places_with(mill, SHA256), mill.files("completed")) == (set(), ["scan-2.pdf"])


def test_a_namesake_that_has_not_been_queued_yet_makes_the_name_unclear_too(mill):
    convert(mill, {"scan.pdf": SECRET})
    mill.drop("scan.pdf", OTHER)
    assert "input/scan.pdf" in pdfmill("forget", "scan.pdf", "--yes").stderr
    assert mill.files("completed") == mill.files("input") == ["scan.pdf"]


def test_several_names_go_together_or_not_at_all(mill):
    parent = holding({"enclosed.pdf": SECRET})
    convert(mill, {"a.pdf": SECRET, "b.pdf": parent, "twin.pdf": SECRET, "c.pdf": OTHER})
    assert pdfmill("forget", "a.pdf", "misspelt.pdf", "--yes").returncode == 2
    assert len(mill.files("completed")) == 4
    done = pdfmill("forget", "a.pdf", "b.pdf", "twin.pdf", stdin="y\n")
    assert (done.returncode, "attachment" in done.stdout) == (0, False)
    assert (places_with(mill, "zanzibar", SHA256), mill.files("completed")) == (set(), ["c.pdf"])
