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
