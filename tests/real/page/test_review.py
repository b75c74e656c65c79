"""The review view: a result beside its original."""

import io
import json
import re

from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from pdfmill.model import Page, Survey
from tests.real.page.browser import SCRIPT, address, check_accessibility, choose, poll
from tests.support import kinds
from tests.support.blocks import make_block
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import ANY_PORT, Site, serve


def expect_page(page, number):
    expect(page.locator("article")).to_contain_text(page_text(number))
    picture = page.get_by_alt_text(f"Page {number} of the original")
    expect(picture).to_have_js_property("naturalWidth", 1400)


def test_pages_turn_by_button_keyboard_and_address(mill, page, screen):
    site = serve(mill, http_key="open-sesame")
    path = site.upload(make_pdf(12), headers={"X-Api-Key": "open-sesame"}).headers["Location"]
    page.goto(address(site, path, 3))
    page.get_by_label("Enter the key").fill("open-sesame")
    page.keyboard.press("Enter")
    expect_page(page, 3)
    original, text = (page.locator(part).bounding_box() for part in ("#original", "#converted"))
    along, across = ("x", "y") if screen == "desktop" else ("y", "x")
    assert (original[along] < text[along], original[across]) == (True, text[across])

    page.get_by_role("button", name="Next page").click()
    expect_page(page, 4)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect_page(page, 2)
    page.keyboard.type("g99\n")
    expect_page(page, 12)
    expect(page).to_have_url(address(site, path, 12))
    page.keyboard.press("ArrowLeft")
    page.reload()
    expect_page(page, 11)
    for label, name, content in [
        ("original", "a.pdf", make_pdf(12)),
        ("Markdown", "a.md", mill.result("a")["markdown"].encode()),
    ]:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {label}").click()
        saved = download.value
        assert (saved.suggested_filename, saved.path().read_bytes()) == (name, content)


def test_choosing_a_block_on_either_side_marks_it_on_the_other(box, page, screen):
    canvas = Canvas(buffer := io.BytesIO(), (600, 800))
    places = {"High water is at noon.": 600, "Low water is at dusk.": 150}
    for sentence, height in places.items():
        canvas.drawString(72, height, sentence)
    canvas.save()
    box.start("--listen", ANY_PORT)
    site = Site(box.wait_for("LISTENING")[0]["url"])
    page.goto(address(site, site.convert(buffer.getvalue())))
    picture, marked = page.get_by_alt_text("Page 1 of the original"), page.locator("rect.marked")
    expect(picture).to_have_js_property("naturalWidth", 1400)
    scale = picture.bounding_box()["width"] / 600

    page.get_by_text("Low water").click()
    expect(marked).to_be_in_viewport()
    top = (marked.bounding_box()["y"] - picture.bounding_box()["y"]) / scale
    assert 630 < top < 645
    page.locator("#paper svg").click(position={"x": 100 * scale, "y": 196 * scale})
    expect(page.locator("article .marked")).to_have_text("High water is at noon.")
    page.locator("article .marked").press("Tab")
    expect(marked).to_have_attribute("data-block", "1")
    page.get_by_role("button", name="Zoom").click()
    expect(picture).to_have_js_property("naturalWidth", 2800)
    assert picture.bounding_box()["width"] >= 2 * 600 * scale - 1
    expect(marked).to_be_in_viewport()


def test_styles_links_and_footnotes_show_and_markup_does_nothing(mill, page, screen):
    site = serve(mill)
    styled = f"**bold** *slanted* `typed` ~~struck~~ [site]({site.url}/pixel) note[^1]"
    blocks = (
        make_block("heading", "Tides"),
        make_block("paragraph", styled),
        make_block(
            "paragraph", f"{SCRIPT} ![pixel]({site.url}/pixel.png) [link](javascript:alert(3))"
        ),
        make_block("table", rows=(("a", "b"), ("1", "wide" * 200))),
        make_block("code", "wide " * 200),
        make_block("footnote", "Ibid.", marker="1"),
    )
    mill.engine.on_convert = lambda job, pages: [Page(1, blocks, survey=Survey())]
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
    page.goto(address(site, site.convert(make_pdf())))
    shown = page.locator("article :is(h1, strong, em, p code, s, a[href], th)")
    expect(shown).to_have_text(["Tides", "bold", "slanted", "typed", "struck", "site", "a", "b"])
    assert page.locator("article :is(script, img)").count() == 0
    page.get_by_role("button", name="Footnote 1").click()
    expect(page.locator("article .marked")).to_have_text("1 Ibid.")
    check_accessibility(page)
    assert all(url.startswith(site.url) and "pixel" not in url for url in asked)


def test_the_history_shows_only_warnings_and_a_warning_leads_to_its_page(mill, page, screen):
    lost = Page(7, survey=Survey(inked=True))
    mill.engine.on_convert = lambda job, pages: [lost if p.number == 7 else p for p in pages]
    site = serve(mill, ocr="off")
    path = site.convert(make_pdf(9), "doubtful.pdf")
    site.convert(make_pdf(), "sound.pdf")
    page.goto(site.url)
    page.get_by_label("State").select_option("With warnings")
    expect(page.locator("#documents a")).to_have_text(["doubtful.pdf"])
    page.locator("#documents a").click()
    page.locator("dialog").get_by_text("1 warning").click()
    expect(page.get_by_role("link", name="Page 7")).to_be_in_viewport()
    check_accessibility(page)
    page.get_by_role("link", name="Page 7").click()
    expect(page).to_have_url(address(site, path, 7).replace("#", "?show=warnings#"))
    expect(page.locator("#page-notices")).to_contain_text("The page is not blank")
    expect(page.get_by_alt_text("Page 7 of the original")).to_be_visible()


def test_a_result_without_blocks_shows_and_so_does_one_without_its_original(mill, page, screen):
    site = serve(mill)
    path, result = site.convert(make_pdf(2)), mill.result("a")
    del result["blocks"], result["attachments"]
    for span in result["page_map"]:
        del span["label"], span["width"], span["height"]
    (mill.outputs / "a.json").write_text(json.dumps(result, indent=2))
    page.goto(address(site, path))
    expect_page(page, 1)
    (mill.completed / "a.pdf").unlink()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#original")).to_have_text(re.compile("no longer in the completed folder"))
    expect(page.locator("article")).to_have_text(page_text(2))


def test_a_document_that_is_opened_during_an_outage_appears_after_it(mill, page, screen):
    site = serve(mill)
    site.convert(make_pdf(2))
    page.goto(site.url)
    for number, act in [(1, page.locator("#documents a").click), (2, page.locator("#next").click)]:
        expect(page.locator("#documents a")).to_be_attached()
        mill.stop()
        act()
        expect(page.locator("dialog")).to_contain_text("pdfmill does not answer")
        serve(mill, listen=site.url.removeprefix("http://"))
        expect_page(page, number)
        expect(page.locator("dialog")).not_to_contain_text("pdfmill does not answer")


def test_each_press_of_back_changes_something(mill, page, screen):
    site = serve(mill)
    for name in "ab":
        site.convert(make_pdf(3, name), f"{name}.pdf")
    page.goto(site.url)
    page.get_by_role("link", name="a.pdf").click()
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="b.pdf").click()
    page.get_by_role("button", name="Next page").click()
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{site.url}/")
    for text in (page_text(2, "b"), page_text(1, "a")):
        page.go_back()
        expect(page.locator("article")).to_have_text(text)
        page.go_back()
        expect(page.locator("dialog")).to_be_hidden()
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_page_900_of_1000_is_opened_without_loading_the_others(mill, page):
    site = serve(mill, chunk_pages=0)
    path, asked = site.convert(make_pdf(1000)), []
    page.on("response", lambda answer: path[-16:] + "/" in answer.url and asked.append(answer))
    page.goto(address(site, path, 900))
    expect_page(page, 900)
    [text] = (answer for answer in asked if "/image" not in answer.url)
    assert (len(asked), len(text.body()) < 1000) == (2, True)


def test_a_picture_is_drawn_and_mail_and_its_attachments_show_their_text(mill, page, screen):
    page.goto(serve(mill, accept=kinds.EVERY_KIND).url)
    choose(page, "photo.png", kinds.picture("PNG"))
    page.locator("#documents").get_by_role("link", name="photo.png").click()
    expect(page.get_by_alt_text("Page 1 of the original")).to_be_visible()
    page.keyboard.press("Escape")

    choose(page, "note.eml", bytes(kinds.mail("See the plan.", files={"plan.pdf": make_pdf(2)})))
    page.locator("#toasts li", has_text="note.eml is converted").get_by_role("link").click()
    expect(page.locator("article")).to_contain_text("See the plan.")
    expect(page.locator("#original")).to_contain_text("This kind of file has no picture here")
    check_accessibility(page)
    page.keyboard.type("g3\n")
    expect(page.locator("article")).to_have_text(page_text(2))
    expect(page.locator("#page-facts")).to_have_text("plan.pdf, page 2")


def test_a_document_that_is_erased_while_it_is_open_leaves_no_name_or_button(mill, page):
    site = serve(mill)
    page.goto(address(site, site.convert(make_pdf())))
    expect_page(page, 1)
    pdfmill("forget", "a.pdf", "--yes")
    poll(page)
    expect(page.locator("dialog")).to_contain_text("The document was erased")
    expect(page.locator("dialog").get_by_role("button")).to_have_text(["Close"])
    assert "a.pdf" not in page.locator("dialog").inner_text() + page.title()


def test_a_warning_about_an_attachment_leads_to_its_page(mill, page):
    lost = Page(2, survey=Survey(inked=True))
    mill.engine.on_convert = lambda job, pages: [lost if p.number == 2 else p for p in pages]
    site = serve(mill, ocr="off")
    page.goto(address(site, site.convert(kinds.holding({"plan.pdf": make_pdf(3)}))))
    page.locator("dialog").get_by_text("1 warning").click()
    page.get_by_role("link", name="Page 3").click()
    expect(page.locator("#page-facts")).to_have_text("plan.pdf, page 2")
    expect(page.locator("#page-notices")).to_contain_text("The page is not blank")


def test_only_a_whole_click_outside_or_escape_at_the_top_closes_the_viewer(mill, page):
    mill.engine.on_convert = lambda job, pages: [pages[0], Page(2, survey=Survey(inked=True))]
    site, viewer = serve(mill, ocr="off"), page.locator("dialog")
    page.goto(address(site, site.convert(make_pdf(2))))
    page.locator("article p").hover()
    page.mouse.down()
    page.mouse.move(2, 300)
    page.mouse.up()
    expect(viewer).to_be_visible()
    viewer.get_by_text("1 warning").click()
    page.get_by_role("link", name="Page 2").press("Escape")
    expect(viewer.get_by_text("1 warning")).to_be_focused()
    expect(page.get_by_role("link", name="Page 2")).to_be_hidden()
    page.mouse.click(2, 300)
    expect(viewer).to_be_hidden()


def test_page_down_scrolls_a_document_that_has_just_been_opened(mill, page):
    blocks = tuple(make_block("paragraph", f"Tide {number} is high.") for number in range(80))
    mill.engine.on_convert = lambda job, pages: [Page(1, blocks, survey=Survey())]
    site = serve(mill)
    page.goto(address(site, site.convert(make_pdf())))
    expect(page.get_by_text("Tide 0 is")).to_be_in_viewport()
    for key, seen in [("PageDown", 25), ("End", 79), ("Home", 0)]:
        page.keyboard.press(key)
        expect(page.get_by_text(f"Tide {seen} is")).to_be_in_viewport()


def test_a_figure_and_a_page_in_its_printed_form_are_shown_and_can_be_chosen(mill, page, screen):
    blocks = (
        make_block("figure", "Depth in metres\n0 5 10", box=(72, 72, 300, 200)),
        make_block("printed", f"Quay{' ' * 200}4.20\nPier   3.10", box=(72, 300, 500, 400)),
    )
    read = Page(1, blocks, 595, 842, survey=Survey())
    mill.engine.on_convert = lambda job, pages: [read]
    site = serve(mill)
    page.goto(address(site, site.convert(make_pdf())))
    expect(page.locator("#page-notices")).to_contain_text("kept as printed")
    for number, words in enumerate(("Depth in metres", "Quay")):
        page.get_by_text(words).click()
        expect(page.locator("rect.marked")).to_have_attribute("data-block", str(number))
    label = "code => getComputedStyle(code, '::before').content"
    assert page.get_by_text("Depth in metres").evaluate(label) == '"Figure"'
    check_accessibility(page)
