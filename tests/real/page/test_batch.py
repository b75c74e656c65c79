"""A batch and its parts, as the page shows them."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.real.page.browser import check_accessibility
from tests.support.batches import SEPARATOR, make_batch
from tests.support.site import serve


def test_a_batch_leads_to_its_parts_whose_searchable_copies_download(mill, page):
    mill.engine.on_convert = lambda job, pages: [replace(each, ocr=True) for each in pages]
    site = serve(mill, split="PATCHT", formats="pdf")
    batch = site.convert(make_batch("a", SEPARATOR, "b"))
    mill.wait_for("DOC_DONE", 3)
    page.goto(f"{site.url}/#{batch.rpartition('/')[2]}")
    button = page.get_by_role("button", name="Download searchable PDF")
    link = page.locator("#viewer").get_by_role("link", name="a-part2.pdf")
    expect(link).to_be_visible()
    expect(button).to_be_hidden()
    check_accessibility(page)
    link.click()
    with page.expect_download() as download:
        button.click()
    assert download.value.suggested_filename == "a-part2.pdf"
    assert download.value.path().read_bytes() == (mill.outputs / "a-part2.pdf").read_bytes()
