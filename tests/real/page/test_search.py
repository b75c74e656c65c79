"""Finding a figure on the page."""

from playwright.sync_api import expect

from tests.real.page.browser import check_accessibility
from tests.support.fees import print_fees
from tests.support.pdfs import make_pdf
from tests.support.site import serve
from tests.support.waiting import wait_for


def test_a_hit_opens_its_page_with_the_passage_marked_and_its_table_downloads(mill, page):
    print_fees(mill)
    site = serve(mill, search=True, ocr="off")
    site.convert(make_pdf(2))
    wait_for(lambda: site.get("/v1/search", q="rent").json().get("hits"))
    page.goto(site.url)
    page.get_by_label("Find in the documents").fill("How much is the rent?")
    page.keyboard.press("Enter")
    expect(page.locator("#hits li")).to_contain_text("1,240.50")
    check_accessibility(page)
    page.get_by_role("link", name="a.pdf, page 2").click()
    expect(page.get_by_alt_text("Page 2 of the original")).to_be_visible()
    expect(page.locator("#paper .marked")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Table 1 as CSV").click()
    assert download.value.suggested_filename == "a.table-1.csv"
    assert '"Rent","1,240.50"' in download.value.path().read_text()
