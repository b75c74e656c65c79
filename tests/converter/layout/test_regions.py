"""Invented pages of each kind that a proposer or a check is there for, and their lookalikes."""

import pytest
from msgspec import structs

from pdfmill.converter.layout import lay_out
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.reader import laid_out
from pdfmill.model.facts import Rule
from tests.converter.layout.tables.placed import Placed, lines

BLUE = (40, 90, 200, 255)
COLUMNS = (60, 260, 340, 420)
ITEMS = ["Item|Count|Price|Sum", "Oak board|4|12.50|50.00", "Brass hinge|6|1.20|7.20"]


def kinds(page):
    return [block.kind for block in page.blocks()]


def test_a_chart_beside_a_table_lends_it_no_number():
    rows = ["Port|Landed|Sold", *(f"Quay {name}|{n}1.5|{n}0.2" for n, name in enumerate("ABCD", 1))]
    page = Placed().table(rows, (60, 160, 230), head=True, gap=8)
    for at, tick in enumerate(["40", "30", "20", "10", "0"]):
        page.put(380, 203 + 20 * at, tick, size=8, right=True).rule(
            200 + 20 * at, left=385, right=540
        )
    table, figure = page.blocks()
    assert page.tables() == [rows]
    assert (figure.kind, figure.text.split()) == ("figure", ["40", "30", "20", "10", "0"])
    assert table.kind == "table"


def test_falling_years_with_cells_beside_them_are_no_axis():
    rows = ["Year|Landed|Sold", *(f"{2026 - n}|1{n}.5|2{n}.0" for n in range(5))]
    assert Placed().table(rows, head=True).read() == [rows]


def test_bars_keep_their_labels_together():
    page = Placed()
    for at, (name, height) in enumerate([("Cod", 80), ("Ling", 50), ("Hake", 110)]):
        page.shape(100 + 50 * at, 300 - height, 130 + 50 * at, 300, fill=BLUE, segments=5)
        page.put(100 + 50 * at, 312, name).put(105 + 50 * at, 296 - height, str(height))
    assert kinds(page) == ["figure"]


def test_amounts_in_a_frame_with_round_corners_are_no_figure():
    rows = ["Opening balance|120.00", "Paid in|30.50", "Paid out|12.25"]
    page = Placed().table(rows, (70, 300)).shape(60, 180, 400, 240, stroked=True, segments=29)
    assert page.tables() == [["|", *rows]]


def test_an_axis_under_a_picture_is_a_figure_and_leaves_no_doubt():
    assert kinds(Placed().table(["0.5|1.0|1.5|2.0"], (100, 160, 220, 280))) == ["figure"]


def test_details_between_line_items_do_not_move_their_amounts():
    page = Placed().table(ITEMS[:2], COLUMNS, head=True)
    page.put(70, 224, "Discount:").put(130, 224, "2.00%").put(180, 224, "of 51.02")
    page.table(ITEMS[2:], COLUMNS, y=260)
    [table] = page.tables()
    assert [row for row in table if "Discount" not in row] == ITEMS
    assert "Discount: 2.00% of 51.02|||" in "".join(table)


def test_a_head_over_an_empty_column_keeps_that_column():
    rows = ["Date|Payee|Debit|Credit|Balance", "2 May|Chandler|40.00||960.00"]
    page = Placed().table(
        [*rows, "9 May|Harbour|15.50||944.50"], (60, 130, 260, 340, 420), head=True
    )
    assert page.tables()[0][:2] == rows


def test_one_date_under_a_row_of_heads_stays_in_its_column():
    rows = ["Terms|Due date|Instalment", "|14.05.2026|"]
    assert Placed().table(rows, (60, 300, 400), head=True).read() == [rows]


def test_totals_leave_the_column_of_the_prices_above_them():
    totals = ["Net amount|57.20", "Sales tax|11.44", "Amount due|68.64"]
    page = Placed().table(ITEMS, COLUMNS, head=True).table(totals, COLUMNS[2:], y=250)
    assert page.tables() == [ITEMS, ["|", *totals]]


def test_a_total_in_the_first_column_stays_in_its_table():
    page = Placed().table(ITEMS, COLUMNS, head=True).table(["Total|10||57.20"], COLUMNS, y=250)
    assert page.tables() == [[*ITEMS, "Total|10||57.20"]]


def test_two_tables_side_by_side_share_no_rows():
    left = ["Cash flow|Month|Year", *(f"Deposit {n}|1{n}.00|9{n}.00" for n in "123456")]
    right = ["Income|Month|Year", *(f"Dividend {n}|2{n}.00|8{n}.00" for n in "12345")]
    page = Placed().table(left, (40, 170, 230), head=True)
    page.table(right, (320, 450, 510), head=True, gap=5)
    assert page.tables() == [left, right]


def test_a_frame_that_holds_a_table_is_read_box_by_box():
    inner = ["Age|Bonus", "18 to 75|1.00%", "76 to 80|0.50%"]
    page = Placed().put(55, 112, "Term").put(165, 112, "For life").put(55, 142, "Benefit")
    page.grid((50, 160, 550), (100, 130, 280)).put(165, 142, "The bonus goes by age.")
    page.table(inner, (205, 305), gap=6, head=True).grid((200, 300, 400), (188, 204, 220, 236))
    assert page.read() == ["Term", "For life", "Benefit", "The bonus goes by age.", inner]


def test_each_box_of_a_form_keeps_its_value():
    page = Placed().rule(100, 130, 160, 190, 220, left=50, right=450)
    walls = [(50, 100, 220), (450, 100, 220), (250, 100, 130), (150, 130, 160), (350, 160, 190)]
    page.rules.vertical.extend(Rule(*wall) for wall in [*walls, (250, 190, 220)])
    fields = [(55, 100), (255, 100), (55, 130), (155, 130), (55, 160), (355, 160), (55, 190)]
    for at, (x, y) in enumerate(fields):
        page.put(x, y + 10, f"Field {'ABCDEFG'[at]}", size=8).put(x, y + 24, f"{at}1.50")
    text = " ".join(map(str, page.read())).replace(":", "")
    assert text == " ".join(f"Field {name} {at}1.50" for at, name in enumerate("ABCDEFG"))


def test_cards_keep_their_titles_and_their_sentences():
    page, cards = Placed(), [("12", "boats", "landed fish on\nall days of May")]
    cards += [
        ("98%", "sold", "before noon at\nthe morning auction"),
        ("3rd", "place", "among the\nports"),
    ]
    for at, (number, title, text) in enumerate(cards):
        x = 60 + 170 * at
        page.put(x, 200, number, size=40).put(x, 220, title, size=15, bold=True).put(x, 236, text)
    assert " ".join(page.read()).split() == " ".join(map(" ".join, cards)).split()


def test_a_callout_does_not_fall_into_the_sentence_beside_it():
    page = Placed().put(60, 200, lines(6)).shape(380, 205, 560, 250, fill=BLUE, segments=5)
    page.put(390, 221, "Did you know?\nTides turn twice a day.")
    first, *rest = page.read()
    assert first == lines(6).replace("\n", " ")
    assert " ".join(rest) == "Did you know? Tides turn twice a day."


def test_one_article_above_another_is_read_first():
    page = Placed()
    for y, title, word in ((100, "Tides", "ebb"), (220, "Orchards", "pear")):
        text = lines(5, f"the {word} is what this long line is about")
        page.put(50, y, title, size=14, bold=True).put(50, y + 20, text).put(320, y + 20, text)
    words = [word for word in " ".join(page.read()).split() if word in ("ebb", "pear")]
    assert words == ["ebb"] * 10 + ["pear"] * 10


def test_numbered_steps_in_lower_case_keep_their_numbers():
    rows = ["Step|Action", *(f"{n}|loosen the screws that hold part {n} in place" for n in "1234")]
    assert Placed().table(rows, (72, 130), head=True, gap=8).read() == [rows]


def test_a_drawn_cell_that_holds_columns_keeps_each_value_with_its_label():
    page = Placed().grid((50, 150, 300, 500), (188, 204, 220, 236, 290))
    page.table(["Cover|Form|Limits", "Fire|A1|None", "Flood|B2|None"], (55, 155, 305), gap=6)
    page.table(["Theft|C3"], (55, 155), y=250)
    page.table(["Each claim|Two hundred", "Each year|Nine hundred"], (305, 410), y=250)
    [table] = page.tables()
    assert table[-2:] == ["Theft|C3|Each claim|Two hundred", "||Each year|Nine hundred"]


def test_a_row_of_amounts_with_no_head_is_kept_as_printed():
    page = Placed().table(["Wall bracket|122.50|2|245.00"], COLUMNS)
    assert kinds(page) == ["printed"]
    assert kinds(Placed().table(["Go to page|1|2|3"], COLUMNS)) == ["paragraph"]


def test_a_drawn_cell_that_spans_rows_holds_in_each_of_them():
    page = Placed().table(["Test|Homes", "Weight|2,400", "Diet|", "Sight|1,200"], (100, 200), gap=6)
    page.grid((95, 195, 295), (188, 204, 236, 252)).rule(220, right=195)
    assert page.tables() == [["Test|Homes", "Weight|2,400", "Diet|2,400", "Sight|1,200"]]


def test_labels_outside_the_frame_stay_with_their_amounts():
    rows = ["Ward|Yes|No", "North|120|80", "South|95|101", "East|77|64"]
    page = Placed().table(rows, (100, 200, 260), gap=6, head=True)
    assert page.grid((195, 255, 315), (188, 204, 220, 236, 252)).read() == [rows]


def test_a_label_that_wraps_above_its_amount_is_one_label():
    page = Placed().table(["Subtotal|759.00", "Discount|20.00"], (300, 420), gap=8)
    page.put(300, 236, "Subtotal\nLess Discount").put(420, 248, "739.00")
    page.table(["Tax|22.17"], (300, 420), y=266)
    assert "Subtotal Less Discount|739.00" in page.tables()[0]


def test_the_boxes_of_two_questions_stay_on_their_lines():
    page = Placed().table(["[x] Yes|[ ] No|Was it reported?", "[ ] Yes|[x] No|Was it paid?"])
    text = " ".join(map(str, page.read()))
    assert text.index("reported") < text.index("[ ] Yes")


def test_an_opening_quote_in_the_gutter_does_not_break_the_columns():
    page = Placed().put(50, 100, lines(9, "the ebb is what this long line is about"))
    page.put(320, 100, lines(4, "the pear is what this long line is about"))
    page.put(316, 148, "\u201cthe pear is what this long line is about")
    page.put(320, 160, lines(4, "the pear is what this long line is about"))
    words = [word for word in " ".join(page.read()).split() if word in ("ebb", "pear")]
    assert words == ["ebb"] * 9 + ["pear"] * 9


def test_prose_that_runs_down_beside_labels_and_values_takes_none_of_them():
    page = Placed().put(50, 100, lines(12, "the ebb is what this long line is about"))
    page.table(["Born|943", "Died|975", "Reign|16"], (330, 400), y=136)
    assert page.read()[1:] == [["|", "Born|943", "Died|975", "Reign|16"]]


def test_amounts_with_the_currency_after_them_each_keep_their_row():
    rows = ["Liability cover|80,00 €", "quarterly premium|220,00 €", "tax in this|(35,13 €)"]
    assert Placed().table(rows, (70, 400), gap=1).tables() == [["|", *rows]]


def test_labels_beside_values_are_no_head():
    rows = [f"{a}:|{n}0|{b}:|{n}5" for n, (a, b) in enumerate(["AB", "CD", "EF", "GH"], 1)]
    text = " ".join(map(str, Placed().table(rows, (60, 120, 300, 360)).rule(218).read()))
    assert all(pair in text for pair in ("A:|10", "C:|20", "D:|25"))


def test_a_chart_with_no_lines_is_known_by_its_two_axes():
    page = Placed().table(["200|400|600|800"], (120, 200, 280, 360), y=296).put(220, 230, "Trial")
    for at, tick in enumerate(["2.4", "2.3", "2.2", "2.1", "2.0"]):
        page.put(100, 200 + 20 * at, tick, right=True)
    assert kinds(page) == ["figure"]


def test_a_form_whose_boxes_make_a_grid_is_no_table():
    page = Placed().grid((50, 170, 290, 410, 530), (100, 140, 180, 220))
    for at in range(12):
        x, y = 55 + 120 * (at % 4), 100 + 40 * (at // 4)
        page.put(x, y + 9, f"Box {at}\nsee the notes", size=7).put(x, y + 33, f"{at}4.50")
    assert page.read() == [f"Box {at} see the notes: {at}4.50" for at in range(12)]


def test_tables_whose_rules_stop_at_the_gutter_are_two_tables():
    left = ["Cover|Limit", "Blanket|$1,000", "Bikes|$500", "Phones|$300", "Tools|$200"]
    right = ["Extra|Chosen", "Pets|Yes", "Flood|No", "Travel|Yes", "Legal|No"]
    page = Placed().table(map("|".join, zip(left, right, strict=True)), (60, 200, 320, 480), gap=8)
    ys = 205, 223, 241, 259
    assert len(page.rule(*ys, left=58, right=240).rule(*ys, left=318, right=520).tables()) == 2


def test_labels_that_were_painted_before_their_values_keep_them():
    page = Placed().put(60, 200, "Online\nBy phone\nBy post\n\nIn person")
    page.put(200, 200, "example.org/pay\n555 0100\nBox 12\nEldersby\nexample.org/shops")
    assert "By phone|555 0100" in page.tables()[0]


def test_an_amount_before_a_larger_star_is_not_raised():
    assert Placed().put(100, 200, "60,111.08", size=8).put(137, 204, "*", size=12).read() == [
        "60,111.08*"
    ]


@pytest.mark.parametrize(("size", "kind"), [(10, "table"), (15, "printed")])
def test_a_scans_table_that_is_odd_in_two_ways_is_kept_as_printed(size, kind):
    rows = [*ITEMS[1:], "Glue||3.00|3.00", "Nails|9||1.80", "Oil|||3.00", "Paint|2|4.00|8.00"]
    page = Placed().table(rows, COLUMNS, gap=8)
    page.put(260, 290, "1", size)
    spans = [structs.replace(span, look=None) for span in page.spans()]
    assert [block.kind for block in lay_out(Sheet(600, 800, spans))] == [kind]


def test_a_spread_is_known_by_numbers_in_dashes_close_above_its_tables():
    page = Placed().put(180, 186, "- 30 -").put(580, 186, "- 31 -")
    page.table([f"{row}|{row}" for row in ITEMS], (40, 160, 220, 280, 440, 560, 620, 680))
    blocks = laid_out(Sheet(800, 500, page.spans()))
    assert {len(block.grid()[0]) for block in blocks if block.rows} == {4}
