import csv
import io
import json
from pathlib import Path

import pyarrow.parquet
import pytest

from pdfmill.converter.output.spreadsheet import write_csv
from pdfmill.converter.output.tables import tables
from pdfmill.model import PageSpan, PartSpan, Table
from tests.support.command import pdfmill
from tests.support.fees import FEES, print_fees
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve

HEAD = "| Item | Fee |\n| --- | --- |\n"
GRID = HEAD + "| a | 1 |"


def tables_of(*pages):
    spans, markdown = [], ""
    for number, text in enumerate(pages, 1):
        spans.append(PageSpan(number, len(markdown), len(markdown := markdown + text), "", False))
    return list(tables(markdown, [PartSpan(None, 0, len(markdown), tuple(spans))]))


@pytest.mark.parametrize("between", ["", f"\n<!-- page:2 -->\n\n{HEAD}"])
def test_a_table_is_whole_across_its_pages_and_its_cells_are_as_printed(between):
    first = f"# Terms\n\n## Fees\n\n**Table 1: Rates**\n\n{HEAD}| **a** \\| b | 1.240,50 |\n"
    rows = [["a | b", "1.240,50"], ["2*3", "007"]]
    assert tables_of(first, between + "| 2\\*3 | 007 |") == [
        Table(["Item", "Fee"], rows, "Table 1: Rates", ["Terms", "Fees"], 1, 2)
    ]


@pytest.mark.parametrize(
    ("blocks", "captions"),
    [
        (["Table 1", GRID, "Table 2", GRID], ["Table 1", "Table 2"]),
        ([GRID, "Table 1", GRID, "Table 2"], ["Table 1", "Table 2"]),
        ([GRID, "Table A-2. Fees", "(in euros)", GRID], [None, "Table A-2. Fees"]),
        (["Table 12 shows the fees.", GRID, "Figure 1: Fees"], [None]),
    ],
)
def test_a_caption_goes_to_its_own_table(blocks, captions):
    assert [table.caption for table in tables_of("\n\n".join(blocks))] == captions


def test_no_cell_of_csv_is_a_formula_and_numbers_stay():
    formulas, harmless = ["=1+1", " =A1", "@SUM(A1)", "-2+3", "+cmd|x"], ["-1,240.50", "-", "+5%"]
    write_csv([formulas, harmless], file := io.BytesIO())
    lines = file.getvalue().decode("utf-8-sig").splitlines()
    assert list(csv.reader(lines)) == [[f"'{each}" for each in formulas], harmless]


def test_tables_are_exported_and_served(mill):
    print_fees(mill)
    site = serve(mill, ocr="off")
    path = site.convert(make_pdf(2))
    assert site.get(f"{path}/tables").json()["tables"][0]["rows"] == FEES[1:]
    assert site.get(f"{path}/tables/1").text.splitlines()[2] == '"Parking","\'=1+1"'
    assert refusal(site.get(f"{path}/tables/2")) == (404, "not_found")
    for name in ("t.jsonl", "t.parquet", "t.csv"):
        assert pdfmill("export", name, "--by=table").returncode == 0
    row = json.loads(Path("t.jsonl").read_text())
    assert [row["header"], *row["rows"]] == FEES
    assert pyarrow.parquet.read_table("t.parquet").to_pylist() == [row]
    cell = next(csv.DictReader(Path("t.csv").read_text("utf-8-sig").splitlines()))
    assert (cell["source_file"], cell["header"], cell["text"]) == ("a.pdf", "Item", "Rent")
    assert "--by table" in pdfmill("export", "t.csv").stderr
