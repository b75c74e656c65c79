"""A redo, as the page shows it."""

from playwright.sync_api import expect

from pdfmill.errors import DocumentError
from pdfmill.model import Page, Survey
from tests.real.page.browser import address, check_accessibility, choose, poll
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import serve


def test_a_failed_redo_is_listed_beside_its_result_and_can_be_dismissed(mill, page):
    def fail(job, pages):
        raise DocumentError("engine_error")

    site = serve(mill)
    site.convert(make_pdf())
    mill.engine.on_convert = fail
    pdfmill("redo", "a.pdf")
    page.goto(f"{site.url}/?show=failed")
    expect(page.locator("#failures")).to_contain_text("The earlier result is kept")
    expect(page.locator("#documents")).to_contain_text("redo failed")
    page.locator("#failures").get_by_role("link").click()
    expect(page.locator("#viewer-notices")).to_contain_text("The engine could not convert it")
    expect(page.locator("article")).to_have_text(page_text(1))
    check_accessibility(page)
    page.locator("dialog").get_by_role("button", name="Dismiss").click()
    expect(page.locator("#viewer-notices")).to_be_empty()
    expect(page.locator("article")).to_have_text(page_text(1))


def test_the_earlier_result_can_be_read_while_a_redo_waits(mill, page):
    site = serve(mill, max_inflight=1)
    path = site.convert(make_pdf())
    mill.hold()
    site.upload(make_pdf(label="ahead"), "ahead.pdf")
    mill.wait_for("SUBMIT", 2)
    mill.service.queue.pages.evict(0)  # From the cache, it would need no slot.
    pdfmill("redo")
    page.goto(address(site, path))
    expect(page.locator("article")).to_have_text(page_text(1))
    expect(page.locator("#viewer-notices")).to_contain_text("A redo is waiting for its turn")
    expect(page.get_by_role("button", name="Download JSON")).to_be_visible()


def test_a_redo_that_cures_a_warning_takes_its_message_away_and_shows_in_the_history(mill, page):
    mill.engine.on_convert = lambda job, pages: [Page(1, survey=Survey(inked=True))]
    page.goto(serve(mill, ocr="off").url)
    choose(page, "a.pdf", make_pdf())
    expect(page.locator("#toasts")).to_contain_text("a.pdf is converted, with 1 warning")
    mill.engine.on_convert = lambda job, pages: None
    pdfmill("redo", "a.pdf")
    mill.wait_for("DOC_DONE", 2)
    poll(page)
    expect(page.locator("#toasts")).to_be_empty()
    expect(page.locator("#documents")).to_contain_text("redone")
    expect(page.locator("#documents")).not_to_contain_text("warning")
