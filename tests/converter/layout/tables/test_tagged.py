from itertools import count

from pdfmill.model.facts import Tag
from tests.converter.layout.tables.placed import Placed

ORDER = count()
# So far apart and so ragged that only tags make a table of them.
ROWS = ["Owner|Status|Region", "Ann Lee||North", "Bob Ray|Away|South"]


def tagged(rows, head="TH", inner="P", ys=(200, 260, 320), spans=()):
    page, table = Placed(), Tag("Table", None, next(ORDER))
    for at, (row, y) in enumerate(zip(rows, ys, strict=False)):
        parent = Tag("TR", table, next(ORDER))
        for c, text in enumerate(row.split("|")):
            cell = Tag("TD" if at else head, parent, next(ORDER), 1 + ((at, c) in spans))
            page.put(100 + 120 * c + 3 * at, y, text, tag=Tag(inner, cell, next(ORDER)))
    return page


def test_tags_make_a_table_and_an_empty_cell_keeps_its_place():
    assert tagged(ROWS).tables() == [ROWS]


def test_a_heading_is_repeated_over_the_columns_that_it_spans():
    page = tagged(["Who|Where", *ROWS[1:]], spans=[(0, 1)])
    assert page.tables() == [["Who|Where|Where", *ROWS[1:]]]


def test_tagged_labels_and_values_have_no_header():
    rows = ["Name:|Ann Lee", "Town:|Corvale"]
    assert tagged(rows, head="TD").tables() == [["|", *rows]]


def test_a_table_that_holds_headings_only_lays_the_page_out():
    assert not tagged(ROWS, inner="H2").tables()


def test_tags_whose_rows_run_against_the_page_are_not_believed():
    assert not tagged(ROWS, ys=(320, 200, 260)).tables()


def test_tags_that_leave_out_some_of_the_tables_text_are_not_believed():
    assert not tagged(ROWS).put(220, 290, "Ill").tables()


def test_clauses_laid_out_by_a_table_are_no_table():
    assert not tagged(["1.|Goods must be new", "2.|Prices are fixed"], head="TD").tables()
