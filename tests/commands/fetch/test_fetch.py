import errno
import gzip
import random
import threading
import zipfile
from pathlib import Path

import pytest

from pdfmill.commands.fetch import downloader, parallel
from pdfmill.commands.fetch.downloader import Downloader
from pdfmill.commands.fetch.lists import Link
from pdfmill.commands.fetch.record import open_record
from pdfmill.service.download.transfer import FetchError
from pdfmill.system.disk.files import Draft
from tests.support.command import pdfmill
from tests.support.fake_host import FakeHost, Request
from tests.support.pdfs import make_pdf, page_text

PDF = make_pdf()


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(downloader, "_FIRST_WAIT", 0)
    with FakeHost() as site:
        yield site


def fetch(site, paths, *flags):
    Path("list.txt").write_text("\n".join(site.url + path for path in paths))
    return pdfmill("fetch", "list.txt", *flags)


def landed():
    return {path.name: path.read_bytes() for path in Path("input").iterdir()}


def cut_short(request):
    request.answer(PDF[:100], Content_Length=len(PDF))


def cut_short_with_no_length(request):
    request.answer(PDF[:400], Content_Length=None)


def drop(request):
    pass


def test_a_list_on_a_failing_server_ends_as_a_complete_zip_and_a_second_pass_is_idle(mill, site):
    chance, faults = random.Random(1), [500, 503, 429, drop, cut_short, cut_short_with_no_length]
    for n in range(10):
        site.pages[f"/{n}"] = [*chance.sample(faults, chance.randrange(4)), make_pdf(1, f"n{n}")]
    Path("list.csv").write_text("name;url\n" + "".join(f"{n};{site.url}/{n}\n" for n in range(10)))

    def whole_pass():
        fetched = pdfmill("fetch", "list.csv", "--shuffle")
        return fetched.stdout, mill.once().ok, pdfmill("export", "all.zip").stdout

    assert whole_pass() == ("10 fetched.\n", 10, "all.zip: 10 added, 0 replaced, 0 kept.\n")
    with zipfile.ZipFile("all.zip") as bundle:
        texts = {name: bundle.read(name).decode() for name in bundle.namelist()}
    assert texts == {f"{n}.md": page_text(1, f"n{n}") for n in range(10)}
    site.asked.clear()
    idle = "0 fetched, 10 fetched before.\n", 0, "all.zip: 0 added, 0 replaced, 10 kept.\n"
    assert (whole_pass(), site.asked) == (idle, [])


@pytest.mark.parametrize(
    ("page", "reason", "tries"),
    [
        (b"\n<!DOCTYPE html><form>Sign in</form>", "such as a login page", 1),
        (b"PK\x03\x04", "ZIP archive", 1),
        (404, "answered 404 Not Found", 1),
        (503, "answered 503", 3),
        (lambda r: r.answer(status=429, Retry_After=3600), "answered 429", 1),
        (cut_short, "broke off", 3),
        (cut_short_with_no_length, "ends too early", 3),
        (lambda r: r.answer(Content_Length=2**40), "larger than --max-size", 1),
        (lambda r: r.answer(PDF * 99, Content_Length=None), "larger than --max-size", 1),
        (lambda r: r.answer(gzip.compress(PDF * 99), Content_Encoding="gzip"), "larger than", 1),
        (lambda r: r.answer(status=302, Location=Path("list.txt").absolute().as_uri()), "http", 1),
    ],
)
def test_what_is_no_whole_pdf_fails_with_its_reason_and_stops_no_other(site, page, reason, tries):
    site.pages = {"/bad?key=s3cret": page, "/good.pdf": PDF}
    done = fetch(site, site.pages, "--retries=2", "--max-size=50kB")
    assert (done.returncode, landed()) == (1, {"good.pdf": PDF})
    assert done.stderr.startswith(f"Line 1, {site.url}/bad: ")
    assert reason in done.stderr
    assert site.asked.count("/bad?key=s3cret") == tries
    assert "s3cret" not in done.stderr + Path(".pdfmill/fetched.jsonl").read_text()


def test_a_url_is_given_up_after_so_many_runs_until_the_limit_is_raised(site):
    site.pages["/a.pdf"] = [404, 404, PDF]
    runs = [fetch(site, ["/a.pdf"], "--max-failures=2") for _ in range(3)]
    assert [run.returncode for run in runs] == [1, 1, 1]
    assert "given up, as the server answered 404" in runs[-1].stderr
    assert len(site.asked) == 2
    assert fetch(site, ["/a.pdf"], "--max-failures=3").returncode == 0


def test_redirects_and_compression_are_followed_and_nothing_is_overwritten(site):
    Path("input").mkdir()
    Path("input/a.pdf").write_bytes(b"mine")
    site.pages["/get"] = lambda r: r.answer(b"moved", 302, Location="/a.pdf")
    site.pages["/a.pdf"] = lambda r: r.answer(gzip.compress(PDF), Content_Encoding="gzip")
    assert fetch(site, ["/get"]).returncode == 0
    assert landed() == {"a.pdf": b"mine", "a-2.pdf": PDF}


def test_downloads_run_side_by_side(site):
    together = threading.Barrier(3, timeout=30)
    site.pages = dict.fromkeys(["/a", "/b", "/c"], lambda r: (together.wait(), r.answer(PDF)))
    assert fetch(site, site.pages, "--workers=3", "--retries=0").stdout == "3 fetched.\n"


def test_a_silent_server_and_a_trickling_one_are_both_given_up(site, tmp_path):
    def trickle(request):
        request.answer(b"%PDF-", Content_Length=None)
        while not site.closed.wait(0.01):
            request.wfile.write(b" ")

    site.pages = {"/silent": Request.hang, "/slow": trickle}
    downloader = Downloader(tmp_path, 2**20, timeout=0.1, retries=0)
    for path in site.pages:
        with pytest.raises(FetchError, match=r"timed out|too slowly"):
            downloader.fetch(Link(1, site.url + path, None))
    assert list(tmp_path.iterdir()) == []


OK = b"HTTP/1.1 200 OK\r\n"


@pytest.mark.parametrize(
    ("start", "again"),
    [
        (OK + b"X-Slow: ", b"a"),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
        (OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"")[:10], b"\0\0\0\xff\xff" * 999),
        (OK + b"Transfer-Encoding: chunked\r\n\r\n1;", b"a"),
    ],
    ids=["headers", "continue", "empty gzip", "chunk size"],
)
def test_a_server_that_keeps_talking_and_sends_no_document_is_given_up(
    site, tmp_path, start, again
):
    def talk(request):
        request.wfile.write(start)
        while not site.closed.wait(0.01):
            request.wfile.write(again)

    site.pages["/a.pdf"] = talk
    with pytest.raises(FetchError, match=r"timed out|too slowly"):
        Downloader(tmp_path, 2**20, timeout=0.1, retries=0).fetch(
            Link(1, f"{site.url}/a.pdf", None)
        )


def test_a_full_disk_stops_the_run_and_counts_against_no_url(site, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    site.pages["/a.pdf"] = PDF
    with monkeypatch.context() as patch:
        patch.setattr(Draft, "commit", refuse)
        assert "No space left" in fetch(site, ["/a.pdf"]).stderr
        patch.setattr(parallel, "is_low", lambda *_: True)
        assert "less than --min-free" in fetch(site, ["/a.pdf"]).stderr
    assert landed() == {}
    assert fetch(site, ["/a.pdf"], "--max-failures=1").stdout == "1 fetched.\n"


def test_the_record_outlasts_half_a_line_and_refuses_a_newer_format_or_a_second_run(site):
    site.pages = {"/a.pdf": PDF, "/b.pdf": PDF}
    record = Path(".pdfmill/fetched.jsonl")
    fetch(site, ["/a.pdf"])
    record.write_text(record.read_text() + '{"url": "12')
    assert fetch(site, site.pages).stdout == "1 fetched, 1 fetched before.\n"
    assert fetch(site, site.pages).stdout == "0 fetched, 2 fetched before.\n"
    with open_record(record.parent):
        assert "Another `pdfmill fetch` is running" in fetch(site, site.pages).stderr
    record.write_text('{"version": 2}\n')
    assert "from a newer pdfmill" in fetch(site, site.pages).stderr


def test_other_kinds_of_file_are_fetched_only_if_accepted_and_keep_their_suffix(site):
    docx, png = b"PK\x03\x04 of Word PK\x05\x06", b"\x89PNG IEND"
    site.pages = {
        "/a.docx": docx,
        "/get": lambda r: r.answer(png, Content_Type="image/png"),
        "/really-a-pdf.docx": PDF,
        "/login.docx": b"<html>Sign in",
    }
    rows = (f"{site.url}{path},{n}" for n, path in enumerate(site.pages))
    Path("list.csv").write_text("\n".join(("url,name", *rows)))
    assert "taken only with --accept pdf,office" in pdfmill("fetch", "list.csv").stderr
    assert "login page" in pdfmill("fetch", "list.csv", "--accept=pdf,images,office").stderr
    assert landed() == {"0.docx": docx, "1.png": png, "2.pdf": PDF}
