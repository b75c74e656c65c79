"""The status page in headless Chromium, which must be on the PATH."""

import contextlib
import functools
import http.server
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from pdfmill.errors import AttemptError
from pdfmill.model import Block, Page, Stamp, Survey
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import ANY_PORT, Site, serve
from tests.support.waiting import wait_for

expect.set_options(timeout=60_000)

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on any alert, script error or breach of the page's policy."""
    faults = []
    with contextlib.closing(browser.new_context()) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: re.search("Policy|Trusted", m.text) and faults.append(m.text))
        yield page
    assert faults == []


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("main", "dragover", {"dataTransfer": files})
    expect(page.get_by_text("Drop PDFs to convert them")).to_be_visible()
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def test_script_tags_in_a_real_pdfs_name_and_text_stay_text(box, page):
    box.start("--listen", ANY_PORT)
    site = Site(box.wait_for("LISTENING")[0]["url"])
    box.drop(f"{SCRIPT}.pdf", make_pdf(label=SCRIPT))  # The slash in it makes a folder.
    box.drop(f"{SCRIPT}\u202e.pdf", b"not a PDF")
    box.drop(f"{SCRIPT}.txt", b"")
    page.goto(site.url)
    expect(page.locator("#failures")).to_contain_text(f"{SCRIPT}\\u202e.pdf")
    expect(page.locator("#work")).to_contain_text(f"{SCRIPT}.txt")
    page.locator("#documents").get_by_role("link", name=f"{SCRIPT}.pdf").click()
    expect(page.locator("#viewer-title")).to_have_text(f"{SCRIPT}.pdf")
    expect(page.locator("article")).to_contain_text(page_text(1, SCRIPT))
    assert page.locator("main :is(script, img), dialog :is(script, img)").count() == 0


def test_a_result_shows_with_its_warnings_and_unescaped_markup_does_nothing(mill, page):
    site = serve(mill, ocr="off")
    raw = f"{SCRIPT} ![pixel]({site.url}/pixel.png) [link](javascript:alert(3))"
    blocks = Block("heading", "Tides"), Block("paragraph", raw), Block("table", rows=(("a", "b"),))
    special = {1: Page(1, blocks, survey=Survey()), 2: Page(2, survey=Survey(inked=True))}
    mill.engine.on_convert = lambda job, pages: [special.get(p.number, p) for p in pages]
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/#{site.convert(make_pdf(30)).rpartition('/')[2]}")
    expect(page.get_by_role("heading", name="Tides")).to_be_visible()
    expect(page.locator("#viewer-notices")).to_contain_text("Page 2: The page is not blank")
    expect(page.locator("article th")).to_have_text(["a", "b"])
    assert page.locator("article :is(script, img, [href])").count() == 0
    page.get_by_text(page_text(20)).scroll_into_view_if_needed()
    page.keyboard.press("End")
    expect(page.locator("article section")).to_have_count(30)
    assert all(url.startswith(site.url) and "pixel" not in url for url in asked)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download Markdown").click()
    assert download.value.suggested_filename == "a.md"
    assert download.value.path().read_text() == mill.result("a")["markdown"]


def test_a_dropped_file_shows_its_progress_and_then_its_result(mill, page):
    go = threading.Event()

    def hold_after_first(job, pages):
        wait_for(lambda: pages[0].number == 1 or go.is_set() or job.cancel.is_set())

    mill.engine.on_convert = hold_after_first
    page.goto(serve(mill, max_size=100_000).url)
    expect(page.get_by_text("All caught up")).to_be_visible()
    drop(page, "report.pdf", make_pdf(15))
    expect(page.locator("#work")).to_contain_text("10 of 15 pages")
    expect(page).to_have_title("Converting · 1 left · pdfmill")
    page.locator("#work").get_by_role("link", name="report.pdf").click()
    go.set()
    expect(page.locator("article")).to_contain_text(page_text(15))
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#pages-plot .bar").first).to_be_visible()
    expect(page.locator("#memory-plot .curve")).to_be_attached()

    big = {"name": "big.pdf", "mimeType": "application/pdf", "buffer": bytes(2**23)}
    page.set_input_files("#files", big)
    expect(page.get_by_text("big.pdf was not uploaded. The file is over the limit")).to_be_visible()


def test_the_keyboard_alone_retries_a_failure_and_reads_the_result(mill, page):
    def fail(job, pages):
        raise AttemptError("engine_error")

    mill.engine.on_convert = fail
    site = serve(mill, retries=0)
    site.convert(make_pdf())
    page.goto(site.url)
    expect(page.locator("#failures")).to_contain_text("Try another --engine")

    def tab_to(target):
        for _ in range(20):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(page.get_by_role("button", name="Retry a.pdf"))
    site.convert(b"", "later.pdf")  # The list changes around the button, which keeps the focus.
    expect(page.locator("#failures")).to_contain_text("later.pdf")
    mill.hold().set()
    page.keyboard.press("Enter")
    expect(page.locator("#documents")).to_contain_text("done")
    page.keyboard.press("/")
    page.keyboard.type("A.PDF")
    expect(page.locator("#documents tbody tr")).to_have_count(1)
    link = page.locator("#documents").get_by_role("link")
    tab_to(link)
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_contain_text(page_text(1))
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_ten_thousand_documents_are_paged_and_searched_and_fit_a_phone(mill, page):
    site = serve(mill)
    queue = mill.service.pipeline.queue
    with queue.database.transaction():
        for number in range(10_000):
            name = f"{'a long name ' * 15}{number}.pdf"
            done = {"state": "done", "sha256": "0", "output": name, "completed": name}
            queue.documents.add(name, Stamp(1, 1, 1), **done)
    site.convert(b"", "w" * 200)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.url)
    expect(page.locator("#range")).to_have_text("1–15 of 10,001")
    page.get_by_role("button", name="Older").click()
    expect(page.locator("#range")).to_have_text("16–30 of 10,001")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("searchbox").fill("NAME 4321")
    expect(page.locator("#documents a")).to_have_text([re.compile(r" 4321\.pdf")])
    page.locator("#documents a").click()
    expect(page.locator("#viewer-notices")).to_contain_text("The result was deleted")


def test_the_page_follows_the_light_or_dark_setting(mill, page):
    page.goto(serve(mill).url)
    for scheme, ground in (("light", "rgb(244, 245, 247)"), ("dark", "rgb(16, 18, 22)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_css("background-color", ground)


def test_the_page_asks_for_the_key_and_outlasts_a_restart(mill, page):
    site = serve(mill, http_key="open-sesame")
    page.goto(site.url)
    for key, outcome in (("wröng", "That is not the key."), ("open-sesame", "All caught up")):
        page.get_by_label("Enter the key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()
    page.reload()
    expect(page.locator("#state")).to_have_text("Watching")
    mill.stop()
    expect(page.locator("#offline")).to_contain_text("pdfmill does not answer")
    serve(mill, http_key="open-sesame", listen=site.url.removeprefix("http://"))
    expect(page.locator("#offline")).to_be_hidden()
    drop(page, "keyed.pdf", make_pdf())
    expect(page.locator("#documents")).to_contain_text("keyed.pdf")


def test_another_sites_page_can_neither_post_nor_read(mill, page, tmp_path):
    site = serve(mill)
    (tmp_path / "other").mkdir()
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "other")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    outcomes = page.evaluate(
        """async (url) => {
            const body = new FormData();
            body.append("file", new File(["%PDF-"], "a.pdf"));
            const post = {method: "POST", mode: "no-cors", body};
            await fetch(`${url}/v1/documents`, post).catch(() => {});
            return fetch(`${url}/v1/status`).then(() => "read", () => "refused");
        }""",
        site.url,
    )
    assert outcomes == "refused"
    assert not mill.events.named("DOC_QUEUED")
