"""Every value of a table stands under its own head, and in its own row."""

from itertools import zip_longest

from pdfmill.model.facts import Rule
from tests.converter.layout.tables.placed import PROSE, STOCK, Placed, flat, lines


def test_a_table_close_under_another_keeps_its_own_head():
    taxes = ["Tax|Rate|Due", "State|4.5|12.00", "City|1.5|4.00"]
    page = Placed().table(STOCK, head=True).table(taxes, y=248, head=True)
    assert page.tables() == [STOCK, taxes]


def test_a_bold_row_of_totals_begins_no_table():
    page = (
        Placed().table(STOCK, head=True).table(["Sum|245|2.35", "Spare|1|0.20"], y=248, head=True)
    )
    assert page.tables() == [[*STOCK, "Sum|245|2.35", "Spare|1|0.20"]]


def test_a_long_total_that_is_set_right_stays_in_the_last_column():
    rows = ["Cover|Limit|Cost", "Fire|$10,000|$12", "Theft|$3,000|$40", "Flood|$1,000|$9"]
    page = Placed().table(
        [*rows, "Total||$61 ($5.09/mo)"], (100, 300, 350), head=True, right=(1, 2)
    )
    assert page.tables() == [[*rows, "Total||$61 ($5.09/mo)"]]


def test_a_count_keeps_its_share_in_one_cell():
    rows = [
        "Germ|Swab|Blood",
        "Rhino|80 (40)|12 (6)",
        "Adeno|10 (5)|14 (7)",
        "Corona|16 (8)|18 (9)",
    ]
    assert Placed().table(rows, head=True).tables() == [rows]


def test_upper_heads_hold_for_the_lower_heads_that_recur_under_them():
    rows = ["Port|All|Cod|Eel|All|Cod|Eel", "Hull|30|20|10|50|35|15", "Wick|12|10|2|18|11|7"]
    page = Placed().put(240, 188, "Men", bold=True).put(360, 188, "Boys", bold=True)
    [table] = page.table(rows, (100, 200, 240, 280, 320, 360, 400), head=True).tables()
    assert table == ["|Men|Men|Men|Boys|Boys|Boys", *rows]


def test_upper_heads_that_are_set_left_hold_until_the_next():
    rows = ["Port|Boats|Crew|Nets|Days|Hauls", "Hull|30|20|10|50|35", "Wick|12|10|2|18|11"]
    page = Placed().put(200, 184, "Fleet", bold=True).put(350, 184, "Season", bold=True)
    page.table(rows, (100, 200, 250, 300, 350, 400), head=True).rule(188, left=200, right=430)
    assert page.tables() == [["|Fleet|Fleet|Fleet|Season|Season", *rows]]


def test_a_tall_first_cell_is_no_part_of_the_head():
    page = Placed().table(["Date|Payee|Sum"], (100, 200, 400))
    for y, day, cost in ((230, "5/14", "16.85"), (265, "5/15", "12.00"), (300, "5/16", "13.00")):
        page.put(200, y - 6, "Transfer to\nHarbour Board").put(100, y, day).put(400, y, cost)
    assert page.tables()[0][:2] == ["Date|Payee|Sum", "5/14|Transfer to Harbour Board|16.85"]


def test_a_label_and_its_value_head_nothing_though_they_are_bold():
    rows = ["Name:|Ann Reed", "Street:|Mill Lane", "Town:|Hull"]
    assert Placed().table(rows, head=True).tables() == [["|", *rows]]


def test_a_title_that_runs_through_the_rules_is_no_head():
    rows = ["Item|In|Out|Left|Sum", "Bolts|10|4|6|1.50", "Nuts|20|5|15|0.75"]
    title = "Stock and sales of the harbour store in April"
    page = Placed().put(100, 186, title).table(rows, (100, 150, 200, 250, 300), gap=4, head=True)
    page.grid((95, 145, 195, 245, 295, 345), (175, 190, 204, 218, 232))
    assert page.read() == [title, rows]


def test_a_total_in_a_wider_box_stands_under_the_head_that_it_is_set_under():
    rows = ["Item|Count|Price|Sum", "Bolts|10|1.50|15.00", "Nuts|20|0.75|15.00"]
    page = Placed().table([*rows, "Total|||30.00"], (100, 240, 320, 392), gap=4, right=(1, 2, 3))
    page.grid((95, 175, 245, 325, 395), (190, 204, 218, 232)).rule(246, left=95, right=395)
    page.rules.vertical.extend(Rule(x, 232, 246) for x in (95, 175, 285, 395))
    assert page.tables() == [[*rows, "Total|||30.00"]]


def test_one_row_left_over_at_the_top_of_a_page_is_a_table():
    row = "Bread|Wheat flour or\ncorn flour|Side|A dense loaf from\nthe coast"
    page = (
        Placed().table([row], (100, 200, 300, 400), y=60).grid((95, 195, 295, 395, 520), (48, 80))
    )
    assert page.tables() == [["|||", row.replace("\n", " ")]]


def test_the_rest_of_a_row_from_the_page_before_stays_in_its_columns():
    rows = [
        "|goat and dried fish||best eaten with rice",
        *["Stew|Beef and onion|Main|Hot dish"] * 3,
    ]
    page = Placed().table(rows, (100, 160, 300, 360), y=100, gap=12)
    assert page.tables() == [["|||", *rows]]


def test_a_unit_that_only_ends_its_cell_makes_no_column():
    page = Placed().table(["Item|Count|Sum"], head=True)
    for y, name, count in ((212, "Bolts", "10"), (224, "Nuts", "20"), (236, "Pins", "35")):
        page.put(100, y, name).put(200, y, count).put(219, y, "Piece").put(300, y, "1.50")
    assert page.tables()[0][:2] == ["Item|Count|Sum", "Bolts|10 Piece|1.50"]


WRAPPED = [
    "Payee|For|State",
    "North Yorkshire\nWater Board|Filter for the\nModel Four pump|Open",
    "Lee|Paint|Closed",
    "Green Valley Farm\nSupplies|Oak board|Open",
]


def line_by_line(page):
    """As OCR and report writers give it, so that the order of painting says nothing of cells."""
    page.words.sort(key=lambda word: (word.baseline, word.left))
    for order, word in enumerate(page.words):
        word.order = order
    return page


def test_cells_that_wrap_before_a_capital_stay_in_the_row_that_space_sets_off():
    page = Placed().table(WRAPPED, (100, 220, 340), gap=9, head=True)
    assert line_by_line(page).tables() == [flat(WRAPPED)]


def test_cells_that_wrap_before_a_capital_stay_in_the_row_that_rules_set_off():
    page = Placed().table(WRAPPED, (100, 220, 340), head=True).rule(203, 227, 239, 263)
    assert line_by_line(page).tables() == [flat(WRAPPED)]


def test_groups_of_rows_between_rules_stay_rows():
    rows = ["Item|Sum", "Goods|10.00", "Freight|2.00", "Paid in advance|", "Due|12.00", "Tax|1.00"]
    page = Placed().table(rows, head=True).rule(203, 227, 251)
    assert line_by_line(page).tables() == [rows]


def test_heads_set_left_over_amounts_set_right_are_paired_in_order():
    rows = ["Oak board|38|523.48|2,790.83", "Brass hinge for the gate|12|2,588.81|2,874.81"]
    page = Placed().table(["Item|Qty|Unit\nPrice|Sum"], (56, 208, 275, 349), y=170, head=True)
    page.table(rows, (56, 263, 337, 411), y=204, gap=14, right=(1, 2, 3))
    assert page.tables() == [["Item|Qty|Unit Price|Sum", *rows]]


YEARS = ["|2023|2022", "Assets||", "Cash|120.00|98.50", "Stock|30.25|41.00", "Total|150.25|139.50"]


def test_years_begin_a_table_of_their_own_under_its_title():
    page = Placed().table(STOCK, head=True).put(100, 258, "Other activity", bold=True)
    assert page.table(YEARS, y=274).read() == [STOCK, "Other activity", YEARS]


def test_years_stay_over_their_amounts_with_a_section_between():
    assert Placed().table(YEARS, gap=12).tables() == [YEARS]


def test_fields_close_above_a_head_are_no_part_of_its_table():
    page = Placed().table(["Account:|12345678", "Customer:|Ann Reed"], y=170)
    assert page.table(STOCK, head=True).tables()[-1] == STOCK


def test_a_sparse_statement_is_a_table_however_its_heads_are_set():
    rows = ["|Opening balance|||54.93", "|Green Valley||7.18|", "20/05|Lee|57.20||", "|Acme||9.00|"]
    page = Placed().table(["Date|Details|Out|In|Balance"], (56, 120, 325, 405, 485), y=188)
    page.table(rows, (56, 120, 370, 450, 530), right=(2, 3, 4))
    assert page.tables() == [["Date|Details|Out|In|Balance", *rows]]


def cases(count):
    """Rows whose first and last cells are sentences of several lines."""
    name = "The Board of the North Quay and\nthe owners of the boats that lie\nthere at noon"
    outcome = f"The board found for them that\n{lines(4)}\nits wall"
    return ["Case|Port|Year|Outcome", *(f"{name}|Wick|201{n}|{outcome}" for n in range(count))]


def test_a_ruled_row_with_two_long_cells_is_not_two_columns_of_prose():
    rows, page, y = cases(3), Placed(), 200
    for row in rows:
        cells = [cell.split("\n") for cell in row.split("|")]
        page.rule(y - 12, left=35, right=560)
        for line in zip_longest(*cells, fillvalue=""):
            page.table(["|".join(line)], (40, 220, 290, 350), y=y, head=row is rows[0])
            y += 12
        y += 8
    assert page.tables() == [flat(rows)]


def test_one_row_that_is_painted_by_cells_does_not_cut_up_those_painted_by_lines():
    name, outcome = "North Quay Board and\nOthers", f"It found that {PROSE}\n{PROSE}"
    rows = ["Case|Year|Outcome", *(f"{name}|201{n}|{outcome}" for n in range(5))]
    page, xs = Placed().table(rows[:1], (40, 200, 260), head=True), (40, 200, 260)
    for n, row in enumerate(rows[1:]):
        cells = [cell.split("\n") for cell in row.split("|")]
        by_lines = ["|".join(line) for line in zip_longest(*cells, fillvalue="")]
        page.table(by_lines if n else [row], xs, y=220 + 32 * n).rule(
            208 + 32 * n, left=35, right=560
        )
    assert page.tables() == [flat(rows)]


def test_the_last_row_of_one_grid_is_not_the_head_of_the_next():
    first, second = ["|1|2", "In|aa|bb", "Out|cc|dd"], ["|3|4", "In|ee|ff", "Out|gg|hh"]
    xs, page = (100, 160, 220), Placed()
    for y, rows in ((200, first), (248, second)):
        page.table(rows, xs, y=y, gap=4).grid((95, 155, 215, 275), range(y - 11, y + 32, 14))
    assert page.tables() == [first, second]


def test_amounts_far_below_their_head_are_kept_as_printed_with_it():
    xs = 40, 200, 280, 360, 440
    page = Placed().table(["|North Quay|South Quay|East Quay|West Quay"], xs, y=100)
    page.put(40, 118, "Berths", 14, bold=True).put(40, 138, "Large\nSmall\nDry\nWinter\nSummer")
    page.table(["Let|12|14|16|18", "Free|3|5|7|9", "Shut|1|0|2|4"], xs, y=210)
    [block] = page.blocks()
    assert block.kind == "printed"
