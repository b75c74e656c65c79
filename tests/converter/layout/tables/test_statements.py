"""Financial statements: signs in cells of their own, and heads of several underlined levels."""

import pytest

from pdfmill.converter.page.spans import phrases
from pdfmill.model.facts import Rule
from tests.converter.layout.tables.placed import Placed

RIGHTS = 360, 430, 500, 570
SALES = ["Boats|1,200|1,100|3,400|3,100", "Nets|310|290|905|870", "Total|1,510|1,390|4,305|3,970"]
YEARS = "|2031|2030|2031|2030"


def statement(rows, y=200):
    """Each column is 64 points wide, and has its amounts at the right."""
    return Placed().table(rows, (60, *RIGHTS), y=y, right=(1, 2, 3, 4), gap=4)


def head(page, y, *headings, ruled=True):
    """Centre each heading over its columns, with a piece of rule for each column."""
    for text, first, last in headings:
        centre = (RIGHTS[first] - 64 + RIGHTS[last]) / 2
        page.put(centre + len(text) * 2 - text.count(" "), y, text, 8, right=True, bold=True)
        for right in RIGHTS[first : last + 1] if ruled else ():
            page.rule(y + 3, left=right - 64, right=right)
    return page


def with_years(page, y=186, count=4):
    return head(page, y, *[(year, c, c) for c, year in enumerate(YEARS.split("|")[1 : count + 1])])


def first_columns(rows, count):
    return ["|".join(row.split("|")[: count + 1]) for row in rows]


def test_an_upper_heading_holds_for_the_columns_that_it_is_centred_over():
    page = head(statement(SALES), 186, *[(f"203{c}", c, c) for c in range(4)])
    head(page, 172, ("Fleet", 0, 2), ("Shore", 3, 3))
    assert page.tables() == [["|Fleet|Fleet|Fleet|Shore", "|2030|2031|2032|2033", *SALES]]


def test_both_lines_of_an_upper_heading_hold_for_its_columns():
    page = head(with_years(statement(SALES)), 172, ("to May", 0, 1), ("to May", 2, 3))
    head(page, 163, ("Quarter", 0, 1), ("Season", 2, 3), ruled=False)
    assert page.tables()[0][0] == "|Quarter to May|Quarter to May|Season to May|Season to May"


def test_the_first_line_of_a_lower_heading_keeps_to_its_column():
    page = head(statement(SALES), 177, ("Gross", 1, 1), ("Gross", 3, 3), ruled=False)
    names = [(name, c, c) for c, name in enumerate(["Cost", "Gain", "Cost", "Gain"])]
    head(page, 186, *names, ruled=False).rule(188, left=296, right=570)
    assert page.tables() == [["|Cost|Gross Gain|Cost|Gross Gain", *SALES]]


def test_two_years_head_their_amounts_past_the_title_of_a_section():
    rows = first_columns(SALES, 2)
    page = with_years(statement(rows), 172, 2).put(60, 186, "Sales:")
    assert page.tables() == [["|2031|2030", "Sales:||", *rows]]


def test_a_note_of_units_under_the_head_holds_for_every_column():
    rows = first_columns(SALES, 3)
    page = head(with_years(statement(rows), 174, 3), 186, ("(in tons)", 0, 2), ruled=False)
    assert page.tables() == [["|2031|2030|2031", "|(in tons)|(in tons)|(in tons)", *rows]]


def test_a_note_of_units_above_the_head_joins_no_heading():
    page = head(with_years(statement(SALES)), 175, ("(in tons)", 3, 3), ruled=False)
    assert page.read() == ["(in tons)", [YEARS, *SALES]]


@pytest.mark.parametrize("row", ["Losses|(12)|(40)|(7)|(9)", "Grants|—|—|—|—", "Fees|—|(5)|—|—"])
def test_a_row_of_losses_or_dashes_is_no_new_head(row):
    rows = [*SALES, row, *SALES]
    assert with_years(statement(rows)).tables() == [[YEARS, *rows]]


def test_a_currency_sign_far_from_its_amount_is_no_column():
    page = Placed().table(["Item|Cost", "Boats|12", "Nets|7"], (60, 400), right=(1,), head=True)
    assert page.put(280, 212, "$").tables() == [["Item|Cost", "Boats|$ 12", "Nets|7"]]


def test_a_currency_sign_close_after_an_amount_belongs_to_the_next():
    page = with_years(statement(first_columns(SALES, 2)), count=2)
    page.put(298, 200, "$").put(364, 200, "$")
    page.words.sort(key=lambda word: (word.baseline, word.left))
    assert page.tables()[0][1] == "Boats|$ 1,200|$ 1,100"


def test_a_name_with_a_small_first_letter_does_not_carry_on_a_title():
    rows = [SALES[0], "By product:||||", "eBoat|5|4|15|12", SALES[2]]
    assert with_years(statement(rows)).tables() == [[YEARS, *rows]]


def test_a_label_of_two_lines_in_a_shaded_cell_stays_in_its_row():
    page = with_years(statement(SALES[:1])).put(60, 216, "Gain on the sale of")
    page.table(["old boats|1|2|3|4", *SALES[1:]], (60, *RIGHTS), y=234, right=(1, 2, 3, 4), gap=4)
    for left, right in ((55, 290), (290, 575)):
        page.shape(left, 205, right, 238, fill=(200, 230, 255, 255), segments=4)
    assert page.tables() == [[YEARS, SALES[0], "Gain on the sale of old boats|1|2|3|4", *SALES[1:]]]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Bought\nSold|12\n(7)", ["Bought|12", "Sold|(7)"]),
        ("Mean of\nall years|12\n(7)", ["Mean of all years|12 (7)"]),
    ],
)
def test_a_drawn_row_is_parted_where_each_line_has_a_label_and_an_amount(cell, expected):
    page = Placed().table(["Boats|Count", "At first|40", cell, "At last|45"], gap=8, head=True)
    page.grid((95, 195, 295), (188, 206, 224, 254, 272))
    assert page.tables() == [["Boats|Count", "At first|40", *expected, "At last|45"]]


def test_a_grid_with_open_sides_goes_on_past_the_title_of_a_section():
    rows = ["Port|Boats|Crew", "Hull|30|90", "Northern ports||", "Wick|12|40", "Oban|8|25"]
    page = Placed().table(rows, gap=8, head=True).rule(188, 206, 224, 242, 260, 278)
    for x in (195, 295):
        page.rules.vertical.extend([Rule(x, 188, 224), Rule(x, 242, 278)])
    assert page.tables() == [rows]


def test_amounts_that_are_cut_off_from_their_head_are_kept_as_printed():
    page = statement(SALES).put(310, 166, "Basis: at cost\nCount: in May", bold=True)
    [block] = page.put(470, 166, "Basis: at market\nCount: in June", bold=True).blocks()
    assert not block.rows
    assert "Basis: at cost" in block.text
    assert "1,200" in block.text


def test_a_list_of_numbers_in_a_sentence_is_one_phrase():
    page = Placed().put(60, 200, "9,").put(74, 200, "10,").put(93, 200, "11,")
    assert [span.text for span in phrases(page.spans())] == ["9, 10, 11,"]


def test_a_sentence_that_introduces_the_next_table_ends_this_one():
    rows = first_columns(SALES, 2)
    lead = "The stock that the yard held at the end of each year was as follows:"
    page = with_years(statement(rows), count=2).put(70, 254, lead)
    page.table(rows, (60, *RIGHTS), y=290, right=(1, 2), gap=4)
    head(page, 276, ("In May", 0, 0), ("In June", 1, 1))
    assert page.read() == [["|2031|2030", *rows], lead, ["|In May|In June", *rows]]
