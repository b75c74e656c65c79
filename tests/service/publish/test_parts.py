"""`--split`: a batch becomes a document for each run of pages between its separators."""

import hashlib
import io
import shutil
import stat
import sys
from itertools import count
from unittest import mock

import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NullObject
from reportlab.pdfgen.canvas import Canvas

from pdfmill import convert_parts
from pdfmill.commands.convert.selection import select
from pdfmill.converter.opening import separators
from pdfmill.scheduler import prepare
from tests.support.batches import BLANK, SEPARATOR, barcode, make_batch
from tests.support.command import pdfmill
from tests.support.crashes import run_until_step
from tests.support.mill import Mill, _NoChildren
from tests.support.pdfs import page_text

BATCH = make_batch("a", BLANK, SEPARATOR, BLANK, "b", "c")
RESULTS = ["scan-part1.json", "scan-part2.json", "scan.json"]


def digest(content):
    return hashlib.sha256(content).hexdigest()


def pages_of(mill, batch="scan"):
    return [(part["first_page"], part["last_page"]) for part in mill.result(batch)["parts"]]


def test_each_part_is_a_document_and_the_batch_lists_them(mill):
    mill.configure('[folders.mail]\nsplit = "PATCHT"')
    mill.drop("mail/scan.pdf", BATCH)
    mill.drop("scan.pdf", BATCH)
    mill.once()
    assert (mill.result("scan")["parts"], mill.result("scan")["split_from"]) == ([], None)
    batch, second = mill.result("mail/scan"), mill.result("mail/scan-part2")
    assert (batch["markdown"], batch["pages"], batch["warnings"]) == ("", 6, [])
    assert (mill.completed / "mail/scan.pdf").read_bytes() == BATCH
    assert batch["parts"][1] == {
        "name": "mail/scan-part2.pdf",
        "sha256": digest((mill.completed / second["completed_file"]).read_bytes()),
        "first_page": 5,
        "last_page": 6,
    }
    origin = {"sha256": digest(BATCH), "source_file": "mail/scan.pdf"}
    assert second["split_from"] == origin | {"first_page": 5, "last_page": 6}
    assert second["markdown"].split("\n\n") == [page_text(1, "b"), page_text(1, "c")]
    assert mill.files("input") == mill.files(".pdfmill/copies") == []


@pytest.mark.parametrize(
    ("stack", "expected"),
    [
        ("a|b|c", [(1, 1), (3, 3), (5, 5)]),
        ("|_ab|_", [(3, 4)]),
        ("a_|_|_b_", [(1, 2), (7, 8)]),
        ("a_||b_", [(1, 2), (5, 6)]),
        ("a__|b_", [(1, 2), (5, 6)]),
        ("|___|_a", [(7, 7)]),
        ("|_", []),
    ],
    ids=["simplex", "ends", "doubled", "two-sided", "face down", "blank sheet", "nothing"],
)
def test_separators_and_their_blank_backs_are_in_no_part(mill, stack, expected):
    mill.drop("scan.pdf", make_batch(*(page.strip("_") for page in stack)))
    mill.once(split="PATCHT")
    assert pages_of(mill) == expected
    assert len(mill.files("completed")) == len(expected) + 1
    assert bool(mill.result("scan")["warnings"]) == (not expected)


def test_a_batchs_pages_are_counted_once(mill):
    service = mill.start(split="PATCHT")
    mill.drop("scan.pdf", make_batch("a", SEPARATOR, "b"))
    mill.wait_for("DOC_DONE", 3)
    assert service.tally.pages == service.snapshot().throughput.last_hour.pages == 2


def test_a_page_that_cannot_be_loaded_does_not_fail_the_search_for_separators(mill):
    writer = PdfWriter(clone_from=io.BytesIO(make_batch("a", "b")))
    writer.root_object["/Pages"]["/Kids"][1] = NullObject()
    writer.write(mill.input / "scan.pdf")
    mill.once(split="PATCHT", engine="builtin", ocr="off", allow_partial=True, retries=0)
    assert mill.result("scan")["status"] == "partial"
    assert mill.result("scan")["markdown"] == page_text(1, "a")


def test_a_batch_with_such_a_page_is_called_damaged_and_stays_whole(mill):
    writer = PdfWriter(clone_from=io.BytesIO(make_batch("a", SEPARATOR, "b", "c")))
    writer.root_object["/Pages"]["/Kids"][2] = NullObject()
    writer.write(mill.input / "scan.pdf")
    mill.once(split="PATCHT")
    assert [each["code"] for each in mill.events.named("DOC_FAILED")] == ["damaged"]
    assert (mill.files("input"), mill.files("outputs")) == (["scan.pdf"], [])


def test_a_file_with_no_separator_is_converted_as_ever(mill):
    mill.drop("scan.pdf", BATCH)
    mill.once(split="OTHER")
    assert mill.files("outputs") == ["scan.json"]
    assert page_text(1, "c") in mill.result("scan")["markdown"]


def test_a_tiff_is_cut_into_pdfs(mill):
    letter, separator = (Image.new("1", (800, 400), 1) for _ in range(2))
    ImageDraw.Draw(letter).text((80, 150), "Dear Sirs, thank you.", 0, ImageFont.load_default(30))
    separator.paste(barcode(), (100, 100))
    more = {"save_all": True, "append_images": [separator, letter], "dpi": (200, 200)}
    letter.save(tiff := io.BytesIO(), "TIFF", compression="group4", **more)
    mill.drop("scan.tif", tiff.getvalue())
    mill.once(split="PATCHT", accept="images")
    assert mill.files("completed") == ["scan-part1.pdf", "scan-part2.pdf", "scan.tif"]
    assert [mill.result(f"scan-part{n}")["split_from"]["first_page"] for n in (1, 2)] == [1, 3]


def test_splitting_implies_that_pdfs_are_taken_by_convert_too(mill):
    mill.drop("scan.pdf", BATCH)
    settings = mill.settings(split="PATCHT", accept="images")
    assert [item.name for item in select([mill.input], mill.outputs, settings)] == ["scan.pdf"]


def test_the_same_batch_again_adds_nothing_and_another_of_its_name_gets_parts_of_its_own(mill):
    for batch in (BATCH, BATCH, make_batch("x", SEPARATOR)):
        mill.drop("scan.pdf", batch)
        mill.once(split="PATCHT")
    assert mill.files("outputs") == ["scan-2-part1.json", "scan-2.json", *RESULTS]
    assert mill.result("scan-part1")["cached"]


def test_parts_are_as_closed_as_their_batch(mill):
    (passwords := mill.root / "passwords").write_text("sesame")
    mill.drop("scan.pdf", make_batch("a", SEPARATOR, "b", encrypt="sesame")).chmod(0o600)
    mill.once(split="PATCHT", password_file=passwords)
    part = mill.completed / "scan-part2.pdf"
    assert not PdfReader(part).decrypt("")
    assert mill.result("scan-part2")["markdown"] == page_text(1, "b")
    for file in (part, mill.outputs / "scan-part2.json"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_part_keeps_the_values_of_its_form(mill):
    canvas = Canvas(form := io.BytesIO())
    canvas.drawString(72, 700, "Your claim for the damaged parcel")
    canvas.acroForm.textfield(name="Amount", value="412.50", x=72, y=600)
    canvas.save()
    writer = PdfWriter(clone_from=form)
    writer.append(io.BytesIO(make_batch(SEPARATOR, "b")))
    writer.write(mill.input / "scan.pdf")
    mill.once(split="PATCHT")
    assert "412.50" in mill.result("scan-part1")["markdown"]
    assert "412.50" not in mill.result("scan-part2")["markdown"]


def test_a_crash_at_any_step_loses_no_part_and_doubles_none(mill, monkeypatch):
    def second_page(path, password, pages, text):  # Looking would take most of the time.
        return dict.fromkeys(pages[1:2], False)

    monkeypatch.setattr(separators, "find_separators", second_page)
    monkeypatch.setattr(separators, "are_blank", lambda *_: False)
    for step in count(1):
        each = Mill(mill.root / str(step), mill.events)
        each.drop("scan.pdf", make_batch("a", SEPARATOR, "b"))
        mill.events.clear()
        run_until_step(each, step, split="PATCHT")
        if mill.events.named("DOC_DONE"):  # From here on the parts are like any other file.
            break
        if queue_lost := step % 3 == 0:
            shutil.rmtree(each.root / ".pdfmill")
        run_until_step(each, sys.maxsize, split="PATCHT")
        assert (each.files("outputs"), each.files("input")) == (RESULTS, [])
        assert queue_lost or len(mill.events.named("DOC_DONE")) == len(RESULTS)
        assert each.result("scan-part2")["split_from"]["first_page"] == 3
    assert step > 15


def test_redo_of_a_batch_reads_its_parts_again_and_brings_no_forgotten_one_back(mill):
    mill.drop("scan.pdf", BATCH)
    mill.once(split="PATCHT")
    assert pdfmill("forget", "scan-part1.pdf", "--yes").returncode == 0
    assert pdfmill("redo", "scan.pdf", "--engine=stub", "--page-markers").returncode == 0
    assert (mill.files("outputs"), mill.files("input")) == (RESULTS[1:], [])
    assert pages_of(mill) == [(1, 2), (5, 6)]
    assert "<!-- page:2 -->" in mill.result("scan-part2")["markdown"]
    assert mill.result("scan-part2")["split_from"]["first_page"] == 5


def test_redo_splits_a_batch_that_was_converted_whole(mill):
    mill.drop("scan.pdf", BATCH)
    mill.once()
    assert pdfmill("redo", "scan.pdf", "--engine=stub", "--split=PATCHT").returncode == 0
    assert (mill.files("outputs"), mill.result("scan")["markdown"]) == (RESULTS, "")


def test_a_part_keeps_its_origin_when_its_batch_has_left_the_history(mill):
    mill.drop("scan.pdf", BATCH)
    mill.once(split="PATCHT", history=1)
    assert pdfmill("redo", "scan-part1.pdf", "--engine=stub").returncode == 0
    assert mill.result("scan-part1")["split_from"]["sha256"] == digest(BATCH)


def test_convert_writes_each_part_and_export_has_no_row_for_the_batch(mill):
    (file := mill.root / "scan.pdf").write_bytes(BATCH)
    assert (
        pdfmill("convert", file, "-o", "outputs", "--engine=stub", "--split=PATCHT").returncode == 0
    )
    assert mill.files("outputs") == RESULTS
    assert mill.result("scan")["parts"][1]["sha256"] == mill.result("scan-part2")["sha256"]
    assert pdfmill("export", "rows.jsonl").returncode == 0
    assert len((mill.root / "rows.jsonl").read_text().splitlines()) == 2


def test_python_gets_the_parts_in_order(mill):
    (file := mill.root / "scan.pdf").write_bytes(make_batch("a", SEPARATOR, "b"))
    with mock.patch.object(prepare, "ChildPool", _NoChildren):
        parts = convert_parts(file, split="PATCHT", engine="stub")
    assert [part.markdown for part in parts] == [page_text(1, "a"), page_text(1, "b")]
    assert [part.split_from.first_page for part in parts] == [1, 3]
