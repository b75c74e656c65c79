"""The original of a document, and pictures of its pages."""

import io
import os
import threading

import psutil
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from pdfmill.errors import AttemptError
from pdfmill.web import readers
from tests.support import kinds
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve
from tests.support.waiting import wait_for


def coloured(*sizes):
    """Page 1 is red, page 2 green and page 3 blue."""
    canvas = Canvas(buffer := io.BytesIO())
    for at, size in enumerate(sizes):
        canvas.setPageSize(size)
        canvas.setFillColorRGB(*(at == channel for channel in range(3)))
        canvas.rect(0, 0, *size, fill=True)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def picture(answer):
    assert answer.headers["Content-Type"] == "image/png", answer.text
    image = Image.open(io.BytesIO(answer.content))
    return image.size, image.getpixel((image.width // 2, image.height // 2))[:3]


def test_the_original_is_served_wherever_it_is(mill):
    go, site = mill.hold(), serve(mill, failed=mill.root / "failed")
    path = site.upload(make_pdf(), "résumé; 1.pdf").headers["Location"]
    assert site.get(f"{path}/source").content == make_pdf()
    assert refusal(site.get(f"{path}/pages/1/image")) == (409, "not_ready")
    go.set()
    site.wait_until(path, state="done")
    answer = site.get(f"{path}/source")
    assert (answer.content, answer.headers["Content-Type"]) == (make_pdf(), "application/pdf")
    disposition = "attachment; filename*=UTF-8''r%C3%A9sum%C3%A9%3B%201.pdf"
    assert answer.headers["Content-Disposition"] == disposition
    assert site.get(f"{site.convert(b'not a PDF')}/source").content == b"not a PDF"


def test_an_original_that_was_removed_or_replaced_is_gone_and_its_text_is_not(mill):
    site = serve(mill)
    path, file = site.convert(make_pdf(label="one")), mill.completed / "a.pdf"
    os.utime(file, (0, 0))
    assert site.get(f"{path}/source").content == make_pdf(label="one")
    elsewhere = file.rename(mill.root / "moved.pdf")

    def replace():
        file.unlink()
        file.write_bytes(elsewhere.read_bytes().replace(b"ReportLab", b"ReportLob"))

    for change in (lambda: None, lambda: file.symlink_to(elsewhere), replace):
        change()
        for part in ("source", "pages/1/image"):
            assert refusal(site.get(f"{path}/{part}")) == (410, "gone")
        assert site.get(f"{path}/pages/1").ok


def test_a_page_is_drawn_at_the_width_asked_for_and_within_limits(mill):
    site = serve(mill)
    path = site.convert(b"junk\n" * 1000 + coloured((200, 100), (300, 600), (10, 14_000)))
    assert picture(site.get(f"{path}/pages/1/image")) == ((1200, 600), (255, 0, 0))
    assert picture(site.get(f"{path}/pages/2/image", width=100)) == ((100, 200), (0, 255, 0))
    assert picture(site.get(f"{path}/pages/3/image", width=3000))[0] == (12, 16_000)
    assert refusal(site.get(f"{path}/pages/4/image")) == (404, "not_found")
    assert refusal(site.get(f"{path}/pages/1/image", width=10**6)) == (400, "bad_request")


def test_a_page_that_is_slow_to_draw_holds_up_neither_conversion_nor_text(mill, monkeypatch):
    site = serve(mill)
    path, answers, drawing, go = site.convert(make_pdf()), [], [], threading.Event()
    call = readers.ChildPool.call

    def hang_on_pictures(pool, target, *arguments, **options):
        if not target.endswith(":draw"):
            return call(pool, target, *arguments, **options)
        drawing.append(options["timeout"])
        go.wait(60)
        raise AttemptError("timed_out", "no result after 30 s")

    def ask():
        answers.append(refusal(site.get(f"{path}/pages/1/image")))

    monkeypatch.setattr(readers.ChildPool, "call", hang_on_pictures)
    for _ in range(3):
        threading.Thread(target=ask).start()
    wait_for(lambda: len(drawing) == 2)
    assert site.get(f"{site.convert(make_pdf(2), 'b.pdf')}/pages/2").ok
    assert drawing == [readers.DRAW_SECS] * 2
    go.set()
    wait_for(lambda: answers == [(422, "timed_out")] * 3)


def test_a_child_draws_the_page_saves_nothing_and_ends_when_all_is_quiet(mill, monkeypatch):
    monkeypatch.setattr(readers, "_QUIET_SECS", 0.01)
    site = serve(mill, children=True)
    path = site.convert(coloured((100, 100)))
    files, children = mill.files("."), set(psutil.Process().children())
    assert picture(site.get(f"{path}/pages/1/image", width=100)) == ((100, 100), (255, 0, 0))
    wait_for(lambda: set(psutil.Process().children()) <= children)
    assert mill.files(".") == files


def test_an_accepted_picture_keeps_its_name_and_each_page_is_drawn(mill):
    site = serve(mill, accept=("pdf", "images"))
    red, green = (Image.new("RGB", (400, 200), colour) for colour in ("red", "lime"))
    # A fax's dots are twice as tall as they are wide.
    fax = kinds.picture("TIFF", red, save_all=True, append_images=[green], dpi=(200, 100))
    path = site.convert(fax, "fax.tif")
    assert site.get(path).json()["output"] == "fax.tif.json"
    assert picture(site.get(f"{path}/pages/2/image", width=100)) == ((100, 100), (0, 255, 0))
    assert refusal(site.get(f"{path}/pages/3/image")) == (404, "not_found")
    answer = site.get(f"{path}/source")
    assert (answer.content, answer.headers["Content-Type"]) == (fax, "image/tiff")


def test_mail_fails_naming_the_flag_unless_accepted_and_has_no_picture(mill):
    mail = bytes(kinds.mail())
    answer = serve(mill).upload(mail, "note.eml", wait=60)
    assert (answer.status_code, "--accept pdf,mail" in answer.json()["message"]) == (422, True)
    mill.stop()
    site = serve(mill, accept=("pdf", "mail"), max_failures=1)
    assert refusal(site.get(f"{site.convert(mail, 'b.eml')}/pages/1/image")) == (404, "not_found")


@pytest.mark.parametrize(("folder", "end"), [("completed", b""), ("failed", b"no PDF")])
def test_an_old_id_never_serves_a_new_file_of_the_same_name_size_and_time(mill, folder, end):
    site = serve(mill, failed=mill.root / "failed")
    first = end or make_pdf()
    path = site.convert(first, "invoice.pdf")
    file = mill.root / folder / "invoice.pdf"
    assert site.get(f"{path}/source").content == first

    was = file.stat()
    file.unlink()
    file.write_bytes(first.replace(b"PDF", b"FDP"))
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))

    assert refusal(site.get(f"{path}/source")) == (410, "gone")
    assert not site.get(f"{path}/pages/1/image").ok
