"""The page's queue, history and uploads."""

import functools
import http.server
import re
import threading

import pytest
from playwright.sync_api import expect

from pdfmill.errors import AttemptError, UnavailableError
from tests.real.page.browser import SCRIPT, add_history, check_accessibility, choose
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import ANY_PORT, Site, serve
from tests.support.waiting import wait_for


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
    assert (
        page.locator("main :is(script, img), dialog :is(script, img:not(#paper > img))").count()
        == 0
    )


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
    expect(page.locator("article")).to_contain_text(page_text(1))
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
    add_history(mill, (f"{'a long name ' * 15}{number}.pdf" for number in range(10_000)))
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
    expect(page.locator("#page-notices")).to_contain_text("The result was deleted")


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


def test_an_empty_box_says_where_files_and_results_go(mill, page, screen):
    page.goto(serve(mill).url)
    expect(page.locator("#work")).to_contain_text(f"or put them in {mill.input}")
    expect(page.locator("#work")).to_contain_text(f"Results appear in {mill.outputs}")
    check_accessibility(page)


def test_an_upload_tells_how_it_ended_where_that_can_be_seen(mill, page, screen):
    site = serve(mill, max_size=100_000)
    page.goto(site.url)
    choose(page, "bad.pdf", b"<html>Log in</html>")
    expect(page.locator("#toasts").get_by_text("it is a web page")).to_be_in_viewport()
    choose(page, "good.pdf", make_pdf())
    page.locator("#toasts li", has_text="is converted").get_by_role("link", name="good").click()
    expect(page.locator("article")).to_contain_text(page_text(1))

    choose(page, "big.pdf", bytes(200_000))
    refused = page.get_by_text("big.pdf was not uploaded")
    refused.click()  # Which waits until nothing covers it.
    page.get_by_role("button", name="Close", exact=True).click()
    refused.click()
    check_accessibility(page)


def test_a_kind_that_is_not_accepted_is_stopped_before_it_is_sent(mill, page):
    site = serve(mill)
    mill.drop("minutes.docx", b"PK")
    page.goto(site.url)
    page.get_by_text("1 file not taken").click()
    expect(page.locator("#work")).to_contain_text("--accept pdf,office")
    choose(page, "photo.JPG", b"\xff\xd8\xff")
    expect(page.locator("#toasts")).to_contain_text("taken only with --accept pdf,images")
    choose(page, "scan", make_pdf())
    expect(page.locator("#toasts")).to_contain_text("scan.pdf is converted")
    assert [event["doc"] for event in mill.events.named("DOC_QUEUED")] == ["scan.pdf"]


def test_the_full_queue_starts_with_the_next_document(mill, page, screen):
    mill.hold()
    site = serve(mill, max_inflight=1)
    for number in range(20):
        site.upload(make_pdf(label=f"n{number}"), f"{number}.pdf")
    mill.wait_for("SUBMIT")
    page.goto(site.url)
    page.locator("#work").get_by_role("button", name=re.compile(r"and \d+ more")).click()
    expect(page.locator("#documents a")).to_have_text([f"{n}.pdf" for n in range(1, 16)])
    page.get_by_role("button", name="Later").click()
    expect(page.locator("#documents a")).to_have_text([f"{n}.pdf" for n in range(16, 20)])
    check_accessibility(page)


def test_like_names_can_be_told_apart_and_each_is_found(mill, page, screen):
    site, long = serve(mill), "Minutes_of_the_quarterly_meeting_of_the_harbour_board_" * 2
    for at, name in enumerate(["report", "report", "résumé", f"{long}1", f"{long}2"]):
        site.convert(make_pdf(label=f"n{at}"), f"{name}.pdf")
    page.goto(site.url)
    rows = page.locator("#documents tbody tr")
    expect(rows).to_have_count(5)
    assert len(set(rows.get_by_role("link").all_inner_texts())) == 5
    is_whole = "links => links.every(link => link.scrollWidth <= link.clientWidth)"
    assert rows.get_by_role("link").evaluate_all(is_whole)
    check_accessibility(page)
    for sought, found in (("report-2", "→ report-2.json"), ("resume", "résumé.pdf")):
        page.get_by_role("searchbox").fill(sought)
        expect(rows).to_have_text([re.compile(found)])


def test_trouble_with_s3_is_named_and_is_no_pause(mill, page):
    site = serve(mill)
    mill.service.pauses.begin("s3_output", UnavailableError("The bucket is away."), blocks=False)
    page.goto(site.url)
    expect(page.locator("#pauses")).to_have_text("Not copying to S3. The bucket is away.")
    expect(page.locator("#state")).to_have_text("Watching")


def test_a_reload_keeps_the_place_in_the_history_and_the_title_names_it(mill, page):
    site = serve(mill)
    add_history(mill, (f"{kind} {number}.pdf" for number in range(40) for kind in ("a&b", "c")))
    page.goto(site.url)
    page.get_by_role("searchbox").fill("a&b")
    page.get_by_label("State").select_option("Done")
    expect(page).to_have_url(re.compile(r"\?q=a%26b&show=done$"))
    expect(page.locator("#range")).to_have_text("1–15 of 40")
    with page.expect_response(re.compile("before=")):
        page.get_by_role("button", name="Older").click()
    page.get_by_role("link", name="a&b 20.pdf").click()
    expect(page).to_have_title("a&b 20.pdf · pdfmill")
    page.reload()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#range")).to_have_text("16–30 of 40")
    expect(page.get_by_role("searchbox")).to_be_in_viewport()
    expect(page).to_have_title("“a&b” · Done · from 16 · Watching · pdfmill")
    page.get_by_role("button", name="Newer").click()
    expect(page.locator("#range")).to_have_text("1–15 of 40")
