"""Tables whose words were placed by OCR, which runs close heads together."""

import pytest

from tests.converter.layout.tables.placed import Placed


@pytest.mark.parametrize(("sign", "kind"), [("", "printed"), ("%", "table")])
def test_one_line_heads_two_columns_only_if_the_second_is_a_share(sign, kind):
    rows = [f"{name}|{n}0|{n}1{sign}|{n}2" for n, name in enumerate(["Skua", "Tern", "Gull"], 1)]
    page = Placed().table(rows, xs=(100, 200, 250, 330), y=212).rule(203)
    page.put(100, 200, "Boat").put(200, 200, "North and South").put(330, 200, "All")
    for word in page.words:
        word.look.painted = False
    assert [block.kind for block in page.blocks()] == [kind]


@pytest.mark.parametrize(("right", "is_whole"), [(360, True), (560, False)])
def test_a_receipt_that_is_partly_kept_as_printed_is_so_in_one_piece(right, is_whole):
    page = Placed().put(100, 100, "Till 4").put(right, 100, "12:30", right=True)
    page.put(100, 140, "Thank you for calling")
    page.table(["2|3.50|7.00|0.42"], xs=(100, 160, 220, 280), y=200)
    for word in page.words:
        word.look.painted = False
    assert ([block.kind for block in page.blocks()] == ["printed"]) == is_whole
