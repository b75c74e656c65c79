"""Uploading from the page, and the messages that follow."""

from playwright.sync_api import expect

from tests.real.page.browser import add_history, choose
from tests.support.kinds import sample
from tests.support.pdfs import make_pdf
from tests.support.site import serve


def test_a_kind_that_a_quick_restart_has_added_is_taken(mill, page):
    site = serve(mill)
    page.goto(site.url)
    expect(page.locator("#choose")).to_have_text("Upload PDFs")
    held = []
    page.route("**/v1/status*", lambda route: held.append(route))  # So that it sees no outage.
    mill.stop()
    serve(mill, accept=("pdf", "office"), listen=site.url.removeprefix("http://"))
    choose(page, "lease.docx", sample("lease.docx"))
    expect(page.locator("#toasts").get_by_role("link", name="lease.docx")).to_be_visible()
    expect(page.locator("#choose")).to_have_text("Upload files")
    page.unroute_all(behavior="ignoreErrors")


def test_a_kind_that_is_never_read_is_named_with_what_to_save_it_as(mill, page):
    page.goto(serve(mill).url)
    for name, advice in [
        ("note.pst", "does not read mailboxes (.pst), so save each mail as a PDF or an .eml file"),
        ("plan.dwg", "not that of a kind that pdfmill reads, so save it as a .pdf file"),
    ]:
        choose(page, name, b"content")
        expect(page.locator("#toasts")).to_contain_text(advice)


def test_messages_cover_no_control_for_good(mill, page, screen):
    site = serve(mill)
    site.convert(b"", "empty.pdf")
    add_history(mill, (f"{number}.pdf" for number in range(40)))
    page.goto(site.url)
    for number in range(6):
        choose(page, f"{number}.zip", b"PK")
    expect(page.get_by_role("button", name="Close this message")).to_have_count(6)
    expect(page.locator("#toasts li").last).to_be_in_viewport()
    is_on_top = """(control) => {
        control.focus();
        const { x, y, width, height } = control.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === control;
    }"""
    for name in ("Retry", "Dismiss", "Newer", "Older"):
        assert page.get_by_role("button", name=name).evaluate(is_on_top), name


def test_leaving_asks_first_while_an_upload_is_under_way_and_only_then(mill, page):
    asks = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    page.goto(serve(mill).url)
    held = []
    page.route("**/v1/documents", lambda route: held.append(route))
    with page.expect_request("**/v1/documents"):
        choose(page, "a.pdf", make_pdf())
    assert page.evaluate(asks)
    held[0].abort()
    expect(page.locator("#toasts")).to_contain_text("a.pdf was not uploaded")
    assert not page.evaluate(asks)


def test_an_upload_behind_a_backlog_is_called_queued(mill, page):
    mill.hold()
    site = serve(mill, max_inflight=1)
    site.upload(make_pdf(label="ahead"), "ahead.pdf")
    mill.wait_for("SUBMIT")
    page.goto(site.url)
    choose(page, "a.pdf", make_pdf())
    expect(page.locator("#toasts")).to_have_text("Queued a.pdf")
    (mill.input / "ahead.pdf").unlink()
    expect(page.locator("#toasts")).to_have_text("Converting a.pdf")
