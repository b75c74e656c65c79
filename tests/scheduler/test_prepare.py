"""Each kind of bad PDF has its own code, and odd but sound ones convert."""

import io
import os
import shutil
import threading

import pypdf
import pytest

from pdfmill.converter.opening import file as opening
from pdfmill.errors import ConfigError, DocumentError
from pdfmill.scheduler import active_documents
from pdfmill.system.disk import share
from tests.support.pdfs import make_pdf, page_text

PDF = make_pdf(3)


def locked(user, algorithm="AES-256"):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(PDF)), io.BytesIO()
    writer.encrypt(user, "owner", algorithm=algorithm)
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "settings", "code", "words"),
    [
        (b"", {}, "empty", "is empty"),
        (bytes(5000), {}, "empty", "only zeros"),
        (b"hello", {}, "not_pdf", "not a PDF"),
        (b"<!DOCTYPE html><p>Log in", {}, "not_pdf", "a web page"),
        (b"PK\x03\x04" + PDF, {}, "not_pdf", "ZIP"),
        (PDF[: len(PDF) // 2], {}, "truncated", "ends too early"),
        (PDF + b"12 0 obj\n<< /Half", {}, "truncated", "ends too early"),
        (b"%PDF-1.4\nnothing\n%%EOF\n", {}, "corrupt", "damaged"),
        (locked("secret"), {}, "needs_password", "needs a password"),
        (PDF, {"max_size": 100}, "too_large", "the limit is 100"),
        (PDF, {"max_pages": 2}, "too_many_pages", "3, where the limit is 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_fails_with_its_own_reason_and_stays(mill, content, settings, code, words):
    mill.drop("bad.pdf", content)
    mill.once(**settings)
    [failed] = mill.events.named("DOC_FAILED")
    assert (failed["code"], failed["left_in"]) == (code, str(mill.input))
    assert words in failed["reason"]
    assert (mill.input / "bad.pdf").read_bytes() == content
    assert mill.files("outputs") == mill.files(".pdfmill/copies") == mill.engine.requests == []


def test_a_file_that_we_may_not_read_fails_as_unreadable(mill, monkeypatch):
    def denied(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(share, "open_regular", denied)
    mill.drop("a.pdf", PDF)
    mill.once()
    assert mill.events.named("DOC_FAILED")[0]["code"] == "unreadable"


@pytest.mark.parametrize(
    "content",
    [
        b"\x1b%-12345X@PJL JOB\r\n" * 200 + PDF + b"\x1b%-12345X",
        PDF + bytes(300_000),
        PDF + b"\xff" * 5000,
        PDF.removesuffix(b"%%EOF\n"),
        PDF[: PDF.rindex(b"startxref") + 9],
        locked(""),
        locked("", "RC4-128"),
    ],
    ids=[
        "printer header",
        "zeros after",
        "filler after",
        "no last line",
        "half a trailer",
        "AES",
        "RC4",
    ],
)
def test_an_odd_but_sound_pdf_converts_and_is_archived_as_it_came(mill, content):
    mill.drop("a.pdf", content)
    mill.once()
    assert page_text(3) in mill.result("a")["markdown"]
    assert (mill.completed / "a.pdf").read_bytes() == content


def test_a_password_from_the_file_opens_a_locked_pdf_and_is_never_logged(mill):
    passwords = mill.root / "passwords.txt"
    passwords.write_text("wrong\r\npässword \r\n", encoding="utf-16")
    mill.drop("a.pdf", locked("pässword"))
    mill.once(password_file=passwords)
    assert page_text(1) in mill.result("a")["markdown"]
    assert "pässword" not in str(mill.events)


def test_a_missing_password_file_is_refused_at_the_start(mill):
    with pytest.raises(ConfigError, match="--password-file: Cannot read"):
        mill.once(password_file=mill.root / "absent")


def test_a_page_count_that_the_parsers_disagree_on_gets_a_warning(mill):
    mill.drop("a.pdf", PDF.replace(b"/Count 3", b"/Count 2"))
    mill.once()
    result = mill.result("a")
    assert result["pages"] == 3 or result["warnings"][0]["code"] == "page_count"


def test_the_title_and_author_reach_the_metadata(mill):
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(PDF)), io.BytesIO()
    writer.add_metadata({"/Title": "Größe\0", "/Author": "Office", "/CreationDate": "rubbish"})
    writer.write(buffer)
    mill.drop("a.pdf", buffer.getvalue())
    mill.once()
    metadata = mill.result("a")["metadata"]
    assert (metadata["title"], metadata["author"]) == ("Größe", "Office")
    assert "created" not in metadata
    assert "Größe".encode() in (mill.outputs / "a.json").read_bytes()


def test_a_folder_that_refuses_us_for_a_while_fails_none_of_its_files(mill, monkeypatch):
    stat, refusals = os.stat, iter([True] * 2)

    def refusing(path, **options):
        if (
            path == "."
            and threading.current_thread().name in ("errand", "worker")
            and next(refusals, False)
        ):
            raise PermissionError(13, "Permission denied")
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", refusing)
    monkeypatch.setattr(active_documents, "_RETRY", 0.01)
    mill.drop("a.pdf", PDF)
    assert mill.once().ok == 1
    assert mill.events.named("PAUSED")[0]["cause"] == "input"


def test_a_copy_that_is_deleted_while_it_is_opened_fails_no_document(mill, monkeypatch):
    def deleting(path, *arguments):
        monkeypatch.setattr(opening, "open_file", open_file)
        shutil.rmtree(path.parent)
        raise DocumentError("corrupt")

    open_file = opening.open_file
    monkeypatch.setattr(opening, "open_file", deleting)
    monkeypatch.setattr(active_documents, "_RETRY", 0.01)
    mill.drop("a.pdf", PDF)
    assert mill.once().ok == 1


def test_only_our_own_leftovers_are_cleared_from_the_folder_of_copies(mill):
    (copies := mill.root / ".pdfmill/copies").mkdir(parents=True)
    for name in ("mine.pdf", f"{'a' * 16}-{'b' * 8}.pdf"):
        (copies / name).write_bytes(PDF)
    mill.once()
    assert mill.files(".pdfmill/copies") == ["mine.pdf"]
