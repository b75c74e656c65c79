"""The same document says the same in each format of its family."""

import io
from pathlib import Path

import pytest
import xlsxwriter
from msoffcrypto.format.ooxml import OOXMLFile

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.office import package, read_office
from pdfmill.converter.office.sheets import grid
from pdfmill.errors import DocumentError
from pdfmill.model import Page, PdfInfo
from tests.support.kinds import SAMPLES, edited, sample
from tests.support.office import xlsx

DRILLS = "| Site | Drills |\n| --- | --- |\n| Eldersby | 4 |\n| Corvale | 2 |"


def read(content, *, keep_hidden=False):
    """Each page's Markdown, the page and code of each warning, and the metadata."""
    Path("file").write_bytes(content)
    found = read_office(Path("file"), keep_hidden)
    pages = [Page(number, tuple(blocks)) for number, blocks in enumerate(found.pages, 1)]
    whole = assemble(pages, PdfInfo(len(pages), found.metadata, structured=True))
    texts = [whole.markdown[span.start : span.end] for span in whole.page_map]
    return texts, {(warning.page, warning.code) for warning in found.warnings}, whole.metadata


@pytest.mark.parametrize("format", ["docx", "odt", "doc", "rtf"])
def test_a_text_keeps_its_figures_apart_and_passes_nothing_unseen_off_as_text(format):
    [text], warnings, metadata = read(sample(f"lease.{format}"))
    assert (
        "The rent is ~~900~~ <ins>950</ins> a month.[^1]\n\nIt holds 10⁶ litres of CO₂\n\n" in text
    )
    assert "\n\n1. Pay\n2. Sweep\n\n" in text
    assert "| Eldersby | 4 |\n| Corvale | 2 |" in text
    assert text.endswith("[^1]: Before tax.")
    assert "UNSEEN" not in text
    assert "remark" not in text
    assert warnings == {(1, "hidden_text"), (1, "unread_picture"), (None, "tracked_changes")}
    assert (text[:7], metadata["headers"]) == ("# Rent\n", ["Our ref 4471"])
    assert "White" not in text
    if format != "doc":
        assert metadata["title"] == "Lease of the yard"


@pytest.mark.parametrize("off", [b"0", b"false", b"off"])
def test_text_whose_hiding_is_turned_off_is_seen(off):
    shown = b'<w:vanish w:val="%b"/>' % off
    content = edited(
        sample("lease.docx"), "word/document.xml", lambda xml: xml.replace(b"<w:vanish/>", shown)
    )
    assert "UNSEEN" in read(content)[0][0]


@pytest.mark.parametrize("format", ["docx", "odt", "doc", "rtf"])
def test_signs_forms_lists_and_white_text_read_alike_in_each_format_of_text(format):
    [text], warnings, _ = read(sample(f"form.{format}"))
    expected = (
        "Within 10-20 days, 5 µg and 7±2.\n\nIt holds 10⁶ litres.\n\n☒ Power, size Medium\n\n"
        "1. Lower\n2. Cast off\n\nThen\n\n1. Raise\n\n"
        "|  |  |\n| --- | --- |\n| Item | Sum |\n| Oak |  |\n\nRegatta\n\nAfter\n\nIn a box"
    )
    if format == "rtf":  # LibreOffice saved none of these.
        expected = (
            expected.replace("☒ ", "").replace("Regatta\n\n", "").removesuffix("\n\nIn a box")
        )
    assert text.replace("\u2011", "-") == expected
    assert warnings == {(1, "hidden_text")}


@pytest.mark.parametrize("format", ["pptx", "odp", "ppt"])
def test_a_slide_is_read_by_place_and_its_white_text_only_on_a_dark_ground(format):
    pages, warnings, _ = read(sample(f"plans.{format}"))
    assert pages[0] == "Approved\n\nTimbers\n\nOn navy"
    if format == "ppt":  # There, a chart is a picture.
        assert warnings == {(1, "hidden_text"), (2, "unread_picture")}
    else:
        assert pages[1].endswith("| 2026-01-01 | 62% |\n| 2026-02-01 |  |\n| 2026-03-01 | 88% |")
        assert warnings == {(1, "hidden_text")}


@pytest.mark.parametrize("format", ["xlsx", "ods", "xls"])
def test_a_cell_that_is_white_covered_or_blanked_by_its_format_is_hidden(format):
    pages, warnings, _ = read(sample(f"dues.{format}"))
    assert pages == ["# S\n\n| Item | Sum |\n| --- | --- |\n| Oak | 5 |\n| Total |  |\n\nIn a box"]
    assert warnings == {(1, "hidden_text")}


def test_a_workbook_that_excel_opens_without_asking_for_a_password_is_read():
    OOXMLFile(io.BytesIO(sample("ledger.xlsx"))).encrypt("VelvetSweatshop", out := io.BytesIO())
    assert read(out.getvalue()) == read(sample("ledger.xlsx"))


def test_a_built_in_currency_is_the_one_that_the_file_spells_out():
    [page], _, _ = read((SAMPLES / "builtin-currency.xls").read_bytes())
    assert "| Oak planks | $174.00 |" in page


def test_a_value_that_is_stored_with_no_text_is_read():
    bare = (
        b'<table:table-row><table:table-cell office:value-type="date" '
        b'office:date-value="2031-06-30"/><table:table-cell office:value-type="boolean" '
        b'office:boolean-value="true"/></table:table-row></table:table>'
    )
    content = edited(
        sample("dues.ods"), "content.xml", lambda xml: xml.replace(b"</table:table>", bare)
    )
    assert "| 2031-06-30 | TRUE |" in read(content)[0][0]


def test_white_text_in_a_styled_table_of_a_sheet_is_seen():
    def write(book, sheet):
        head = {"header": "Item", "header_format": book.add_format({"font_color": "white"})}
        sheet.add_table("A1:B2", {"columns": [head, {"header": "Sum"}], "data": [["Oak", 5]]})

    assert read(xlsx(write))[:2] == (["# S\n\n| Item | Sum |\n| --- | --- |\n| Oak | 5 |"], set())


def test_white_text_on_a_dark_ground_is_seen():
    shaded = b'<w:color w:val="FFFFFF"/><w:shd w:fill="000080"/>'
    content = edited(
        sample("lease.docx"),
        "word/document.xml",
        lambda xml: xml.replace(b'<w:color w:val="FFFFFF"/>', shaded),
    )
    assert "White words" in read(content)[0][0]


@pytest.mark.parametrize("format", ["xlsx", "ods", "xls"])
def test_a_sheet_is_a_page_of_tables_whose_numbers_read_as_they_are_shown(format):
    pages, warnings, _ = read(sample(f"ledger.{format}"))
    assert pages == [
        "# Costs\n\nCosts of the yard\n\n"
        "| Item | Sum | Due |\n| --- | --- | --- |\n"
        "| Oak | £1,234,567.89 | 2026-06-30 |\n"
        "| Refund | -4 |  |\n"
        "| Share | 12.3% |  |\n"
        "| Code | 00123 |  |\n"
        f"| ~~Pine~~ | 10⁶ | [Terms](https://yard.example/pine) |\n\n{DRILLS}",
        "",
        "# Last\n\nThe end",
    ]
    assert warnings == {(1, "hidden_text"), (2, "hidden_text"), (None, "tracked_changes")}


@pytest.mark.parametrize("format", ["pptx", "odp", "ppt"])
def test_a_slide_is_a_page_whether_it_has_a_title_or_is_empty_or_hidden(format):
    pages, warnings, _ = read(sample(f"talk.{format}"))
    assert pages == [
        "## Safety\n\n- Accidents fell to 3\n\n> Thank the staff.",
        "It holds 10⁶",
        "",
        "",
        f"## Drills\n\n{DRILLS}",
    ]
    assert warnings == {(2, "hidden_text"), (4, "hidden_text")}


@pytest.mark.parametrize(
    ("stem", "formats", "count"),
    [("lease", "docx odt doc rtf", 2), ("ledger", "xlsx ods xls", 3), ("talk", "pptx odp ppt", 2)],
)
def test_what_is_hidden_can_be_kept(stem, formats, count):
    for format in formats.split():
        pages, warnings, _ = read(sample(f"{stem}.{format}"), keep_hidden=True)
        assert ("".join(pages).count("UNSEEN"), format) == (count, format)
        assert "hidden_text" not in {code for _, code in warnings}


@pytest.mark.parametrize(
    ("stored", "shown", "warned"), [(0, "=A2+A2", True), ("", "=A2+A2", True), (6, "6", False)]
)
def test_a_formula_that_was_never_worked_out_does_not_read_as_zero(stored, shown, warned):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["One", "Two"])
        sheet.write("A2", 3)
        sheet.write_formula("B2", "=A2+A2", None, stored)
    [page], warnings, _ = read(out.getvalue())
    assert (page.splitlines()[-1], bool(warnings)) == (f"| 3 | {shown} |", warned)


def test_rows_that_repeat_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 1000)
    endless = b'<table:table-row table:number-rows-repeated="999999999999" '
    content = edited(
        sample("ledger.ods"),
        "content.xml",
        lambda xml: xml.replace(b"<table:table-row ", endless, 1),
    )
    with pytest.raises(DocumentError, match="over 1,000 cells"):
        read(content)


def test_a_zip_that_expands_too_far_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(package, "MOST_BYTES", 10**6)
    content = edited(sample("ledger.xlsx"), "xl/styles.xml", lambda xml: bytes(10**6))
    with pytest.raises(DocumentError, match="unpacks to more than") as caught:
        read(content)
    assert caught.value.code == "over_limit"


def test_a_heading_of_an_impossible_level_is_one_of_the_deepest():
    def deepened(xml):
        return xml.replace(b'outline-level="1"', b'outline-level="999999999"')

    [text], _, _ = read(edited(sample("lease.odt"), "content.xml", deepened))
    assert text.startswith("###### Rent\n")


def test_an_entity_reads_no_file():
    Path("secret").write_text("Leaked")
    entity = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{Path("secret").absolute().as_uri()}">]>'.encode()
    content = edited(
        sample("ledger.xlsx"),
        "xl/sharedStrings.xml",
        lambda xml: xml.replace(b"?>", entity, 1).replace(b"Oak", b"Oak&e;"),
    )
    assert "| Oak |" in read(content)[0][0]
