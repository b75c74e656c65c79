"""Clearing failures on the page."""

from playwright.sync_api import expect

from tests.real.page.browser import address, check_accessibility, choose, poll
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import serve


def test_dismissing_by_keyboard_keeps_the_files_and_the_focus(mill, page, screen):
    site = serve(mill)
    for name in ("c.pdf", "b.pdf", "a.pdf"):
        site.convert(b"not a PDF", name)
    page.goto(site.url)
    failures = page.locator("#failures")
    expect(failures.get_by_role("link")).to_have_count(3)
    check_accessibility(page)
    for dismissed, near in [
        ("b.pdf", failures.get_by_role("link", name="c.pdf")),
        ("c.pdf", page.get_by_role("heading", name="History")),
        ("a.pdf", page.get_by_role("heading", name="History")),
    ]:
        failures.get_by_role("button", name=f"Dismiss {dismissed}").press("Enter")
        expect(near).to_be_focused()
    expect(failures).to_be_hidden()
    assert mill.files("input") == ["a.pdf", "b.pdf", "c.pdf"]
    page.get_by_label("State").select_option("Dismissed")
    page.locator("#documents").get_by_role("link", name="b.pdf").click()
    expect(page.locator("dialog")).to_contain_text("dismissed, and its file is kept")


def test_a_locked_pdf_asks_for_its_password_and_retry_tells_how_it_ended(mill, page, screen):
    site = serve(mill)
    path = site.convert(make_pdf(encrypt="open-sesame"))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site.url)
    page.get_by_label("Password for a.pdf").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("a.pdf failed again. The PDF needs a password")
    page.get_by_role("button", name="Close this message").click()

    page.goto(address(site, path))
    field = page.locator("dialog").get_by_label("Password for a.pdf")
    field.fill("open-sesame")
    site.convert(b"", "later.pdf")  # The page is redrawn, and keeps what was typed.
    expect(page.locator("#failures")).to_contain_text("later.pdf")
    expect(field).to_be_focused()
    check_accessibility(page)
    field.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("a.pdf is converted")
    expect(page.locator("article")).to_contain_text(page_text(1))
    expect(page.get_by_alt_text("Page 1 of the original")).to_be_visible()
    assert (
        "sesame" not in f"{asked} {mill.events} {page.evaluate('JSON.stringify(sessionStorage)')}"
    )


def test_a_good_file_under_a_failed_ones_name_offers_to_clear_that_failure(mill, page, screen):
    site = serve(mill)
    for name in ("report.pdf", "old report.pdf"):
        site.convert(make_pdf()[:200], name)
    page.goto(site.url)
    choose(page, "report.pdf", make_pdf())
    page.get_by_role("button", name="Dismiss that failure").click()
    expect(page.locator("#failures").get_by_role("link")).to_have_text(["old report.pdf"])


def test_a_double_click_dismisses_one_failure(mill, page):
    site = serve(mill)
    for name in "abc":
        site.convert(b"not a PDF", f"{name}.pdf")
    page.goto(site.url)
    listed, posted = page.locator("#failures").get_by_role("link"), []
    page.on("request", lambda request: request.method == "POST" and posted.append(request.url))
    page.get_by_role("button", name="Dismiss").first.click()
    expect(listed).to_have_count(2)  # Another's button now lies under the pointer.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    with page.expect_response("**/v1/status*"):
        poll(page)
    assert (len(posted), listed.count()) == (1, 2)
