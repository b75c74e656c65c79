from dataclasses import replace

import pytest

from tests.converter.document.pages import document, table

DATE, OUT, IN, BALANCE = (72, 120), (300, 340), (380, 420), (480, 528)
FIRST = replace(
    table("Date,Out,In,Balance", "2 May,,90.00,190.00", "3 May,40.00,,150.00"),
    columns=(DATE, OUT, IN, BALANCE),
)


def later(*columns, shift=0, rows=("4 May,7.00,143.00", "5 May,3.00,140.00")):
    piece = table("," * (len(columns) - 1), *rows, right=columns[-1][1] + shift)
    return replace(piece, columns=tuple((a + shift, b + shift) for a, b in columns))


@pytest.mark.parametrize("shift", [0, 54, -80])
@pytest.mark.parametrize(
    ("column", "row"),
    [((320, 340), "| 5 May | 3.00 |  | 140.00 |"), ((400, 420), "| 5 May |  | 3.00 | 140.00 |")],
)
def test_a_column_that_is_empty_on_a_later_page_is_put_back(column, row, shift):
    assembled = document([FIRST], [later(DATE, column, BALANCE, shift=shift)])
    assert assembled.markdown.splitlines()[5:] == [row]
    assert not assembled.warnings


def test_the_last_column_may_be_the_empty_one():
    assert document([FIRST], [later(DATE, OUT, IN)]).markdown.endswith("3.00 | 140.00 |  |")


def test_every_later_page_is_held_against_the_first():
    pages = [FIRST], [later(DATE, OUT, BALANCE)], [later(DATE, IN, BALANCE)]
    assert document(*pages).markdown.splitlines()[7:] == ["| 5 May |  | 3.00 | 140.00 |"]


def test_pages_that_are_not_joined_have_the_same_columns_too():
    markdown = document([FIRST], [later(DATE, IN, BALANCE)], join=False).markdown
    assert markdown.endswith("| 5 May |  | 3.00 | 140.00 |")


def test_a_column_that_lies_under_two_heads_is_warned_of():
    assembled = document([FIRST], [later(DATE, (320, 420), BALANCE)])
    assert [(each.page, each.code) for each in assembled.warnings] == [(2, "unresolved_columns")]
    assert assembled.markdown.endswith("| 5 May | 3.00 | 140.00 |")


def test_a_table_with_other_edges_is_another_table():
    assembled = document([FIRST], [later(DATE, (320, 355), (490, 515))])
    assert not assembled.markdown.endswith("| 3.00 |  | 140.00 |")
    assert not assembled.warnings
