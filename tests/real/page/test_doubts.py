"""Going through what needs a look, and what a key's page shows."""

from dataclasses import replace

from playwright.sync_api import expect

from pdfmill.converter.page.unread import unsure_lines
from pdfmill.model import Notice
from tests.real.page.browser import check_accessibility, poll
from tests.support.pdfs import make_pdf
from tests.support.site import serve


def doubt_unless_forced(job, pages):
    if job.request.ocr == "force":
        return pages
    first, second, third = pages
    return [
        first,
        replace(second, warnings=unsure_lines(2, [(72, 332, 300, 346)])),
        replace(third, warnings=(Notice(3, "hidden_text", "Hidden text was left out."),)),
    ]


def test_the_keyboard_alone_steps_through_doubts_accepts_and_redoes(mill, page, screen):
    def press(name):
        target = page.get_by_role("button", name=name)
        expect(target).to_be_visible()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    mill.engine.on_convert = doubt_unless_forced
    site = serve(mill)
    for folder, name in (("hr", "a"), ("hr", "b"), ("sales", "c")):
        site.upload(make_pdf(3, name), f"{name}.pdf", folder=folder, wait=60)
    page.goto(site.url)
    expect(page.locator("#doubts h2")).to_have_text("Needs a look 3")
    check_accessibility(page)

    press("low confidence 2 in hr")
    mark = page.locator("#paper .doubts rect")
    expect(page.locator("#doubt")).to_contain_text("Doubt 1 of 2, page 2")
    expect(mark).to_have_attribute("y", "329")
    expect(mark).to_be_in_viewport()
    check_accessibility(page)
    page.keyboard.press("n")
    expect(page.locator("#page-number")).to_have_value("3")
    expect(mark).to_have_attribute("y", "3")
    page.keyboard.press("p")
    expect(mark).to_have_attribute("y", "329")

    page.keyboard.press("a")
    expect(page.locator("#viewer-title")).to_have_text("hr/a.pdf")
    press("Redo with OCR")
    expect(page.locator("#viewer-facts")).to_contain_text("redone")
    expect(page.locator("#doubt-bar")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#doubts h2")).to_have_text("Needs a look 1")
    expect(page.locator("#doubts li")).to_contain_text(["sales"])


def test_a_reading_keys_page_offers_no_change_and_is_emptied_when_the_key_is_revoked(mill, page):
    (mill.root / "hr.key").write_text("sesame")
    mill.configure("[keys.hr]\nkey_file = 'hr.key'\nfolders = ['hr']")
    mill.engine.on_convert = doubt_unless_forced
    mill.drop("hr/payroll.pdf", make_pdf(3))
    page.goto(serve(mill).url)
    page.get_by_label("Enter the key").fill("sesame")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Review all").click()
    expect(page.locator("#doubt")).to_be_visible()
    expect(page.locator("#accept")).to_be_hidden()
    expect(page.locator("#choose")).to_be_hidden()

    mill.reload("")
    poll(page)
    expect(page.get_by_label("Enter the key")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("payroll")
