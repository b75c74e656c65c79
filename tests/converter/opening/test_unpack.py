"""Files of every kind, and their attachments, on their way through the daemon."""

import hashlib
import io
import json
import struct
import zlib
from pathlib import Path
from zipfile import ZipFile

import pypdf
import pytest
from PIL import Image
from pypdf.generic import DictionaryObject, NameObject, RectangleObject

from pdfmill.converter.opening import unpack
from pdfmill.converter.opening.kinds import looks_unfinished
from pdfmill.errors import AttemptError
from tests.support.command import pdfmill
from tests.support.kinds import EVERY_KIND, edited, holding, mail, picture, sample
from tests.support.pdfs import make_pdf, page_text

TIFF = picture("TIFF", append_images=[Image.new("1", (300, 300))], compression="tiff_lzw")
FILES = {
    "a.tif": TIFF,
    "b.JPG": picture("JPEG"),
    "c.png": picture("PNG"),
    "d.docx": sample("lease.docx"),
    "e.xls": sample("ledger.xls"),
    "f.eml": bytes(mail(files={"quote.pdf": make_pdf(2, "quote")})),
}


def rewritten(pdf, change):
    change(writer := pypdf.PdfWriter(clone_from=io.BytesIO(pdf)))
    writer.write(out := io.BytesIO())
    return out.getvalue()


def skipped(result):
    return [w["message"] for w in result["warnings"] if w["code"] == "attachment_skipped"]


def test_each_kind_is_converted_archived_as_it_came_redone_and_forgotten(mill, monkeypatch):
    for name, content in FILES.items():
        mill.drop(name, content)
    mill.drop("~$d.docx", bytes(162))
    assert mill.once().ok == 0
    assert ["--accept pdf," in e["reason"] for e in mill.events.named("FILE_SKIPPED")] == [True] * 6
    assert mill.once(accept=EVERY_KIND).ok == len(FILES)
    assert [mill.result(name)["pages"] for name in FILES] == [2, 1, 1, 1, 3, 1]
    assert {name: (mill.completed / name).read_bytes() for name in FILES} == FILES
    assert (mill.files("input"), mill.files(".pdfmill/copies")) == (["~$d.docx"], [])
    first = mill.result("d.docx")
    assert (first["cached"], first["page_map"][0]["engine"]) == (False, "office")

    monkeypatch.setenv("PDFMILL_ENGINE", "stub")
    mill.drop("copy.docx", FILES["d.docx"])
    mill.once(accept=EVERY_KIND)
    assert (mill.result("copy.docx")["cached"], mill.result("copy.docx")["markdown"]) == (
        True,
        first["markdown"],
    )
    (mill.outputs / "e.xls.json").unlink()
    assert pdfmill("redo", "e.xls").returncode == 0
    assert "| Refund | -4 |" in mill.result("e.xls")["markdown"]
    assert [pdfmill("forget", name, "--yes").returncode for name in FILES] == [0] * 6
    assert mill.files("outputs") == mill.files("completed") == []


def test_attachments_follow_under_their_names_and_no_export_loses_them(mill):
    inner = holding({"deep.pdf": make_pdf(1, "deep")}, "inner")
    mill.drop("a.pdf", holding({"b.pdf": make_pdf(3, "long"), "c.pdf": inner}))
    mill.once(chunk_pages=2)
    result = mill.result("a")
    assert (result["pages"], len(result["page_map"]), result["warnings"]) == (1, 1, [])
    assert [(a["name"], a["pages"]) for a in result["attachments"]] == [
        ("b.pdf", 3),
        ("c.pdf", 1),
        ("c.pdf/deep.pdf", 1),
    ]
    last = result["attachments"][-1]
    assert last["sha256"] == hashlib.sha256(make_pdf(1, "deep")).hexdigest()
    text = result["markdown"][last["start"] : last["end"]]
    assert text == f"# c.pdf/deep.pdf\n\n{page_text(1, 'deep')}"
    for by in ("page", "section", "passage"):
        pdfmill("export", "all.jsonl", f"--by={by}")
        rows = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
        assert " ".join(row["text"] for row in rows).split() == result["markdown"].split()
        [third] = [row for row in rows if page_text(3, "long") in row["text"]]
        assert (rows[0]["attachment"], third["attachment"], third["last_page"]) == (
            None,
            "b.pdf",
            3,
        )


def test_a_file_pinned_to_a_page_is_converted_once_even_if_it_is_listed_too(mill):
    def pin(writer):
        names = writer.root_object["/Names"]["/EmbeddedFiles"]["/Names"]
        for file in names[1::2]:
            kind = {NameObject("/Subtype"): NameObject("/FileAttachment"), NameObject("/FS"): file}
            pin = DictionaryObject({**kind, NameObject("/Rect"): RectangleObject((0, 0, 9, 9))})
            writer.add_annotation(0, pin)
        del names[2:]

    mill.drop("a.pdf", rewritten(holding({"b.pdf": make_pdf(1, "b"), "c.pdf": make_pdf()}), pin))
    mill.once()
    assert [each["name"] for each in mill.result("a")["attachments"]] == ["b.pdf", "c.pdf"]


def test_an_attachment_that_cannot_be_had_is_named_and_fails_nothing(mill):
    def fail(job, pages):
        if page_text(2, "bad") in (page.blocks[0].text for page in pages):
            raise AttemptError("crashed")

    mill.engine.on_convert = fail
    files = {
        "bad.pdf": make_pdf(2, "bad"),
        "cut.pdf": make_pdf()[:500],
        "data.xml": b"<a/>",
        "lease.docx": FILES["d.docx"],
        "locked.pdf": rewritten(make_pdf(), lambda writer: writer.encrypt("secret")),
        "sound": make_pdf(1, "sound"),
    }
    mill.drop("a.pdf", holding(files))
    mill.once(retries=0)
    result = mill.result("a")
    assert (result["status"], result["errors"]) == ("success", [])
    assert page_text(1, "sound") in result["markdown"]
    assert page_text(1, "bad") in result["markdown"]
    reasons = ["too early", "data.xml", "--accept pdf,office", "password", "bad.pdf lacks page 2"]
    assert [r in m for r, m in zip(reasons, skipped(result), strict=True)] == [True] * 5


def test_cached_pages_are_not_mixed_up_when_more_kinds_are_accepted(mill):
    content = holding({"a.docx": FILES["d.docx"], "b.pdf": make_pdf(1, "last")})
    mill.drop("one.pdf", content)
    mill.once()
    mill.drop("two.pdf", content)
    mill.once(accept=EVERY_KIND)
    result = mill.result("two")
    assert result["markdown"].startswith(f"{page_text(1, 'cover')}\n\n# a.docx\n\n## Rent")
    assert result["warnings"][0]["message"].startswith("In the attachment a.docx, page 1: ")


def test_attachments_without_end_stop_at_the_limits(mill, monkeypatch):
    content = make_pdf()
    for _ in range(7):
        content = holding({"a.pdf": content})
    mill.drop("deep.pdf", content)
    mill.drop("wide.pdf", holding({f"{n}.pdf": make_pdf() for n in range(8)}))
    monkeypatch.setattr(unpack, "MOST_ATTACHMENTS", 6)
    mill.once()
    assert len(mill.result("deep")["attachments"]) == 5
    assert "nested over 5 deep" in skipped(mill.result("deep"))[0]
    assert [message.split()[2] for message in skipped(mill.result("wide"))] == ["6.pdf", "7.pdf"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", FILES["d.docx"]), ("a.docx", FILES["e.xls"]), ("a.png", make_pdf())],
    ids=["docx as pdf", "xls as docx", "pdf as png"],
)
def test_a_file_with_the_wrong_extension_is_read_as_what_it_is_with_a_warning(mill, name, content):
    mill.drop(name, content)
    mill.once(accept=EVERY_KIND)
    assert mill.result(name.removesuffix(".pdf"))["warnings"][0]["code"] == "wrong_extension"


def test_a_mail_whose_pdf_is_not_encoded_is_still_a_mail(mill):
    message = mail()
    message.add_attachment(make_pdf(), "application", "pdf", cte="quoted-printable")
    assert b"%PDF-" in bytes(message)
    mill.drop("a.eml", bytes(message))
    mill.once(accept=EVERY_KIND)
    assert mill.result("a.eml")["markdown"].endswith(f"# attachment.pdf\n\n{page_text(1)}")


def giant_png():
    header = b"IHDR" + struct.pack(">II", 40_000, 25_000) + FILES["c.png"][24:29]
    return (
        FILES["c.png"][:12] + header + struct.pack(">I", zlib.crc32(header)) + FILES["c.png"][33:]
    )


def plain_zip():
    with ZipFile(out := io.BytesIO(), "w") as file:
        file.writestr("a.txt", "a")
    return out.getvalue()


def test_each_bad_file_fails_with_its_own_reason(mill):
    locked = edited(sample("lease.odt"), "META-INF/manifest.xml", lambda _: b"<encryption-data/>")
    broken = edited(FILES["d.docx"], "word/document.xml", lambda xml: xml[:-99])
    bad = {
        "page.xls": (b"<html><table>", "wrong_kind"),
        "words.eml": (b"Dear all", "wrong_kind"),
        "archive.docx": (plain_zip(), "wrong_kind"),
        "empty.docx": (b"", "empty"),
        "giant.png": (giant_png(), "over_limit"),
        "locked.odt": (locked, "encrypted"),
        "locked.eml": (b"From: a\nContent-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        "broken.docx": (broken, "damaged"),
        "cut.rtf": (sample("lease.rtf")[:-999], "truncated"),
        **{
            f"cut-{name}": (content[: len(content) * 2 // 3], "truncated")
            for name, content in FILES.items()
        },
    }
    for name, (content, _) in bad.items():
        mill.drop(name, content)
    mill.once(accept=EVERY_KIND)
    codes = {event["doc"]: event["code"] for event in mill.events.named("DOC_FAILED")}
    assert codes == {name: code for name, (_, code) in bad.items()} | {"cut-e.xls": "damaged"}
    assert (mill.files("input"), mill.files(".pdfmill/copies")) == (sorted(bad), [])


def test_an_upload_of_a_kind_that_is_not_accepted_fails_naming_the_flag(mill):
    for name, content in FILES.items():
        mill.drop(f"{name}.pdf", content)
    mill.once()
    failed = sorted(mill.events.named("DOC_FAILED"), key=lambda event: event["doc"])
    assert [event["reason"].partition("--accept pdf,")[2] for event in failed] == [
        *["images."] * 3,
        *["office."] * 2,
        "mail.",
    ]


@pytest.mark.parametrize("name", ["a.tif", "b.JPG", "c.png", "d.docx"])
def test_half_a_file_looks_unfinished(name):
    for content, expected in (FILES[name], False), (FILES[name][:-300], True):
        Path("file").write_bytes(content)
        with Path("file").open("rb") as file:
            assert looks_unfinished(file) is expected


def test_an_e_invoice_lists_its_own_xml_and_raises_no_doubt(mill):
    mill.drop("a.pdf", holding({"factur-x.xml": b"<Invoice/>", "terms.pdf": make_pdf(1, "terms")}))
    assert mill.once().ok == 1
    result = mill.result("a")
    listed = [(each["name"], each["pages"]) for each in result["attachments"]]
    assert (listed, result["warnings"]) == ([("factur-x.xml", 0), ("terms.pdf", 1)], [])
