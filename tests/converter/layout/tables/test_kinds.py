"""The kinds of table that offices print, and what only looks like one."""

import pytest

from tests.converter.layout.tables.placed import PROSE, STOCK, Placed, flat, lines

GREY = (200, 200, 200, 255)
TERMS = ["Term|Meaning", f"Ebb|When {lines(3)}", f"Flood|When {lines(2)}", f"Neap|A {lines(3)}"]
DETAILS = ["Invoice number|TJ-2291", "Invoice date|6 May 2026", "Your contact|Ann Lee"]


def test_two_columns_of_wrapped_text_are_a_table_if_painted_row_by_row():
    rows = ["Fault|Cure", *[f"{name} {lines(3)}|Then {lines(3)}" for name in ("If", "As", "So")]]
    assert Placed().table(rows, (60, 320)).tables() == [flat(rows)]


def test_the_same_text_painted_column_by_column_is_prose():
    page = Placed().put(60, 200, f"If {lines(9)}.").put(320, 200, f"Then {lines(9)}.")
    assert page.read() == flat([f"If {lines(9)}.", f"Then {lines(9)}."])


def test_two_columns_with_rules_only_at_top_and_bottom():
    assert Placed().table(TERMS, head=True).rule(188, 310).tables() == [flat(TERMS)]


@pytest.mark.parametrize(
    "rows", [["Owner|Status|Region", "Ann Lee|Approved|North"], ["Name|Value", "Limit|12,965"]]
)
def test_a_table_of_one_row(rows):
    assert Placed().table(rows).tables() == [rows]


def test_a_wrapped_line_that_begins_with_a_capital_stays_in_its_cell():
    rows = ["Office|Head of\nUnit|Staff", "Bank of\nEngland|Ann\nLee|12", "Royal\nMint|Bob Ray|7"]
    assert Placed().table(rows).tables() == [flat(rows)]


def test_a_statement_whose_sums_stand_on_the_last_line_of_each_entry():
    rows = ["Date|Type|Details|Out|In", "2 Apr|DD|Fenmoor Water", "||Ref 88213|38.20"]
    rows += ["|CHQ|Cheque 418|75.00", "|Card|Pellam Fuel", "||Corvale|61.47"]
    rows += ["||Oakhollow Ltd", "||Refund||19.99"]
    page = Placed().table(rows, (60, 110, 150, 330, 400), head=True, right=(3, 4))
    assert page.tables()[0][1:] == [
        "2 Apr|DD|Fenmoor Water Ref 88213|38.20|",
        "|CHQ|Cheque 418|75.00|",
        "|Card|Pellam Fuel Corvale|61.47|",
        "||Oakhollow Ltd Refund||19.99",
    ]


def test_figures_set_right_stay_under_headings_set_left():
    rows = ["Rent|950.00|", "Refund||9.99", "Invoice||12,400.00", "Fuel|61.47|"]
    page = Placed().table(["Entry|Out|In"], (60, 200, 275), 188, head=True)
    page.table(rows, (60, 255, 325), right=(1, 2))
    assert page.tables() == [["Entry|Out|In", *rows]]


def test_the_first_item_of_an_invoice_is_not_its_header_though_the_first_rule_is_below_it():
    page = Placed().table(STOCK, gap=10).shape(95, 188, 400, 206, fill=GREY).rule(226, 246, 266)
    assert page.tables() == [STOCK]


def test_a_section_in_bold_is_no_part_of_the_header():
    page = Placed().table(["|2026|2025"], y=176, head=True).put(100, 188, "Assets", bold=True)
    assert page.table(STOCK[1:]).tables() == [["|2026|2025", "Assets||", *STOCK[1:]]]


def test_a_sparse_table_keeps_its_last_row_of_one_cell():
    rows = ["Room|Mon|Tue|Wed", "Hall|4||", "Loft|||2", "Yard||7|", "Cellar|||"]
    assert Placed().table(rows, (100, 160, 220, 280)).tables() == [rows]


def test_cells_that_touch_are_parted_where_no_space_was_typed():
    rows = ["Code|Item|Stock|Bin", "41|Hinge 75 mm|320|A", "1042|Wax||B2", "7|Oak dowel|15|C"]
    page = Placed().table(rows, (100, 102, 250, 252), right=(0, 2), head=True)
    assert page.tables() == [rows]


def test_figures_that_begin_lines_of_text_are_not_cut_from_them():
    assert not Placed().put(100, 200, "10 bolts\n20 nuts\n35 washers\n40 screws").tables()


def test_a_cell_that_fills_its_column_is_parted_from_the_next():
    rows = ["Part|Keeper", "Bracket|Ann Lee", "Pin|Bob Ray"]
    assert Placed().table(rows, (100, 138)).tables() == [rows]


@pytest.mark.parametrize("rows", [DETAILS, ["From:|Ann", "To:|Bob"], ["Net|90.00", "Tax|18.00"]])
def test_labels_and_values_have_no_header(rows):
    assert Placed().table(rows).tables() == [["|", *rows]]


def test_an_address_beside_labels_and_values_is_read_whole():
    address = ["Hollin Bakery", "7 Market Steps", "Corvale"]
    page = Placed().table(map("|".join, zip(address, DETAILS, strict=True)), (60, 350, 440))
    *before, table = page.read()
    assert (" ".join(before), table) == (" ".join(address), ["|", *DETAILS])


def test_an_address_beside_a_drawn_table_is_read_whole():
    page = Placed().put(60, 196, "Hollin Bakery\n7 Market Steps\nCorvale\nKent")
    page.table(STOCK[:2], (300, 360, 420), gap=6).grid((295, 355, 415, 475), (188, 204, 220))
    *before, table = page.read()
    assert (" ".join(before), table) == ("Hollin Bakery 7 Market Steps Corvale Kent", STOCK[:2])


def test_two_blocks_of_labels_and_values_are_two_tables():
    page = Placed().table([f"{row}|{row}" for row in DETAILS], (60, 150, 330, 420))
    assert page.tables() == [["|", *DETAILS]] * 2


def test_the_sections_of_a_payslip_are_read_one_after_the_other():
    pay = ["Payments|Sum", "Basic|2,450.00", "Overtime|186.40", "|", "Total|2,636.40"]
    cuts = ["Deductions|Sum", "Tax|324.60", "Pension|122.50", "Union|14.20", "Total|461.30"]
    page = Placed().table(
        map("|".join, zip(pay, cuts, strict=True)), (60, 200, 300, 440), head=True
    )
    assert page.tables() == [[row for row in pay if row != "|"], cuts]


def test_each_figure_of_a_slide_goes_with_its_caption():
    page = Placed().table(["412|96%|17"], (60, 240, 420), size=40)
    page.table(["Orders|On time|Complaints"], (60, 240, 420), y=224, size=18)
    assert " ".join(page.read()) == "412 Orders 96% On time 17 Complaints"


def test_two_lists_side_by_side_are_no_table():
    page = Placed().table(
        ["• Low rent|• More room", "• Old roof|• Far off", "• Near|• New"], (60, 300)
    )
    assert page.read() == ["Low rent", "Old roof", "Near", "More room", "Far off", "New"]


@pytest.mark.parametrize(
    "signs", [("1.", "1.1", "1.2"), "¦¦¦", ("A1.", "A2.", "A3."), ("i.", "ii.", "iii.")]
)
def test_clauses_and_items_far_from_their_signs_are_no_table(signs):
    assert not Placed().table([f"{sign}|Goods must be new" for sign in signs]).tables()


def test_a_table_of_contents_is_no_table_and_leaves_no_doubt():
    page = Placed().table(["1|Aims|1", "2|Method|4", "2.1|Sampling|5", "3|Results|9"])
    assert not any(block.rows or block.unresolved for block in page.blocks())


def test_loosely_justified_lines_are_no_table():
    page = Placed().put(100, 200, f"All {PROSE} {PROSE}")
    page.put(100, 212, "these lines are set very loose", space=1.5)
    page.put(100, 224, "those words too run just apart", space=1.5)
    assert page.read() == [
        f"All {PROSE} {PROSE} these lines are set very loose those words too run just apart"
    ]


def test_figures_whose_columns_cannot_be_made_out_stay_in_their_rows_and_are_marked():
    page = Placed()
    rows = [("North", 160, 230), ("South", 190, 300), ("East", 260, 330), ("West", 360, 400)]
    for at, (name, *xs) in enumerate(rows):
        page.table([f"{name}|1{at}.5|2{at}.5"], (100, *xs), 200 + 12 * at)
    [block] = page.blocks()
    assert (block.kind, block.unresolved) == ("printed", True)
    assert [line.split() for line in block.text.splitlines()] == [
        [name, f"1{at}.5", f"2{at}.5"] for at, (name, *_) in enumerate(rows)
    ]


def test_a_table_with_two_figures_in_one_cell_is_kept_as_printed():
    page = Placed().table(["Item|Count of each kind|Price", *STOCK[1:] * 2], (100, 200, 340))
    assert [block.kind for block in page.blocks()] == ["table"]
    [block] = page.put(260, 224, "7").blocks()
    assert (block.kind, block.unresolved) == ("printed", True)


def test_a_column_that_is_not_drawn_is_found_within_a_grid():
    rows = ["Rule|Meaning|Met", *[f"{name}|When {PROSE}|Yes" for name in ("Lead", "Tin", "Zinc")]]
    page = Placed().table(rows, (100, 170, 380), gap=6).grid((95, 375, 430), range(188, 253, 16))
    assert page.tables()[0][1:] == rows[1:]


def test_the_items_of_an_invoice_are_rows_though_only_its_columns_are_ruled():
    page = Placed().table(STOCK[:3], gap=6).grid((95, 195, 295, 400), (188, 204, 300))
    assert page.tables() == [STOCK[:3]]


def test_a_bold_header_with_space_above_parts_a_table_from_the_labels_over_it():
    page = Placed().table(DETAILS).table(["Earnings|Amount", "Basic|90.00"], y=250, head=True)
    assert page.tables() == [["|", *DETAILS], ["Earnings|Amount", "Basic|90.00"]]


@pytest.mark.parametrize(("text", "size"), [("Your car", 13), ("Who to ask:", 10)])
def test_a_heading_parts_two_blocks_of_labels(text, size):
    page = Placed().table(DETAILS).put(100, 246, text, size).table(DETAILS, y=266)
    assert page.read() == [["|", *DETAILS], text, ["|", *DETAILS]]


def test_the_second_line_of_an_entry_may_be_as_far_off_as_the_next_entry():
    rows = ["Date|Details|Out", "1 Oct|Rent|950.00", "2 Oct|Energy|88.40", "|Ref 55102"]
    page = Placed().table([*rows, "5 Oct|Grocer|41.27"], gap=8, head=True)
    assert page.tables()[0][2] == "2 Oct|Energy Ref 55102|88.40"


def test_a_plain_header_with_an_empty_corner_takes_in_no_row():
    rows = ["|Basic|Plus", "Backup|no|yes", "Support|no|no", "Audit|yes|yes"]
    assert Placed().table(rows).tables() == [rows]


def test_notes_beside_their_numbers_are_no_table():
    assert not Placed().table([f"{n}|Counted in August." for n in (1, 2, 3)]).tables()


@pytest.mark.parametrize(
    "rows",
    [
        ["Employee|Dara Quill|Number|E-3307", "Team|Despatch|Code|1257L"],
        ["Harbour master|Berths and moorings", "Foreman|Lifting and storage", "Office|Refunds"],
    ],
)
def test_a_plain_first_row_that_reads_like_the_rest_is_no_header(rows):
    (table,) = Placed().table(rows, (100, 200, 300, 400)).tables()
    assert table[1:] == rows


def test_a_later_page_whose_only_credit_is_in_its_first_row():
    rows = ["2 Apr|Refund||19.99|2065.00", "3 Apr|Water|38.20||2026.80", "4 Apr|Fuel|6.80||2020.00"]
    page = Placed().table(rows, (60, 110, 260, 330, 400), right=(2, 3, 4))
    assert page.tables() == [["||||", *rows]]
    assert [right for _, right in page.blocks()[0].columns[2:]] == [260, 330, 400]


def test_a_column_whose_cells_all_have_two_lines_between_centred_ones():
    page = Placed()
    for y, name in ((200, "Sales"), (235, "Stores"), (270, "Yard")):
        page.put(100, y + 6, name).put(200, y, "Ann Lee\nand staff").put(300, y + 6, "North")
    assert page.tables()[0][-1] == "Yard|Ann Lee and staff|North"
