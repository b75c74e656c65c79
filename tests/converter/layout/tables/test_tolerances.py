"""Each tolerance of tables and columns, from a little within it and a little beyond."""

from pdfmill.converter.layout.columns import text_columns
from pdfmill.converter.layout.drawing import Drawing
from tests.converter.layout.tables.placed import PROSE, STOCK, Placed, flat, lines

NAMES = ["Part|Keeper", "Hinge|Ann Lee", "Dowel|Bob Ray", "Latch|Cy Fox"]
GRID = (95, 195, 295, 400)


def turns(holds, within, beyond):
    """The two values are less than a factor of two apart, so no halving or doubling spares both."""
    assert holds(within)
    assert not holds(beyond)


def comes_before(page, first, second):
    text = str(page.read())
    return text.index(first) < text.index(second)


def test_rules_that_stop_just_short_still_make_a_grid():
    def holds(short):
        page = Placed().table(["Part|Keeper", "Hinge|Ann", "Dowel|Bob"], gap=40)
        page.grid((95, 195, 295), (150 + short, 320 - short)).rules.horizontal.clear()
        page.rule(150, 320, left=95, right=295).rule(220, 270, left=95 + short, right=195 - short)
        return page.rule(220, 270, left=195 + short, right=295 - short).tables()

    turns(holds, 2.5, 4)


def test_a_page_of_very_many_rules_is_a_map():
    def holds(count):
        page = Placed().table(STOCK[:2], gap=40).grid(GRID, (180, 220, 270))
        for at in range(count):
            page.rule(400 + at // 20 * 4, left=at % 20 * 20, right=at % 20 * 20 + 10)
        return page.tables()

    turns(holds, 800, 1200)


def test_a_frame_with_round_corners_is_no_chart():
    def holds(segments):
        return (
            Placed().table(NAMES).shape(90, 180, 400, 260, stroked=True, segments=segments).tables()
        )

    turns(holds, 17, 30)


def test_cells_share_their_baseline():
    def holds(drop):
        page = Placed()
        for at, row in enumerate(NAMES):
            page.put(100, 200 + 20 * at, row.split("|")[0]).put(
                200, 200 + 20 * at + drop, row.split("|")[1]
            )
        return page.tables()

    turns(holds, 2.5, 4)


def test_most_rows_must_be_level():
    def holds(level):
        page = Placed()
        for at in range(10):
            page.put(100, 200 + 20 * at, "Hinge").put(200, 200 + 20 * at + 4 * (at >= level), "Ann")
        return page.tables()

    turns(holds, 8, 5)


def test_the_cells_of_a_single_row_are_flush_with_their_headings():
    def holds(shift):
        page = Placed().table(["Owner|Status|Region"])
        return page.table(["Ann|Ill|Far"], [x + shift for x in (100, 200, 300)], 212).tables()

    turns(holds, 0.8, 1.4)


def test_rows_may_stand_well_apart():
    turns(lambda gap: Placed().table(STOCK, gap=gap).tables(), 22, 32)


def test_a_bold_row_of_other_cells_with_space_above_begins_another_table():
    def holds(gap):
        page = Placed().table(NAMES).table(STOCK, y=246 + gap, head=True)
        return len(page.tables()) == 2

    turns(holds, 12, 7)


def test_a_title_in_larger_type_heads_no_column():
    turns(lambda size: len(Placed().put(200, 186, "Stock", size).table(STOCK).read()) == 1, 11, 13)


def test_a_wide_gap_parts_cells_that_are_in_line_with_none():
    def holds(gap):
        page = Placed().table(["Hinge pin|Ann Lee Jones"], (100, 142.5 + gap), 188)
        return len(page.table(NAMES[1:], (100, 170)).read()) == 1

    turns(holds, 16, 10)


def test_a_few_lone_labels_do_not_end_a_table():
    def holds(count):
        return len(Placed().table([*STOCK, *["Spare parts"] * count, *STOCK[1:]]).tables()) == 1

    turns(holds, 3, 5)


def test_a_line_in_lower_case_carries_on_a_label_from_close_by():
    def holds(gap):
        page = Placed().table(STOCK).put(100, 246 + gap, "of brass")
        return page.tables()[0][-1].startswith("Washers of brass")

    turns(holds, 5, 9)


def test_a_line_that_is_nearer_than_the_rows_are_to_each_other_carries_on_a_label():
    def holds(nearer):
        page = (
            Placed()
            .table([*STOCK[:2], "Hex nuts|200|0.75"], gap=6)
            .put(100, 248 - nearer, "Whitworth")
        )
        return "Hex nuts Whitworth|200|0.75" in page.table(STOCK[3:], y=264 - nearer).tables()[0]

    turns(holds, 2, 1.1)


def test_a_typed_space_parts_figures_from_text_only_if_it_is_wider_than_any_font_has():
    def holds(space):
        page = Placed()
        for at in range(3):
            page.put(100, 200 + 12 * at, f"1{at} Hinge", space=space).put(300, 200 + 12 * at, "Ann")
        return page.tables()[0][-1] == "12|Hinge|Ann"

    turns(holds, 0.75, 0.5)


def test_touching_cells_are_parted_only_at_the_very_edge_of_a_column():
    def holds(off):
        page = Placed().table(["Pin|Keeper", "Tap|Bob Ray"], (100, 138), head=True)
        return (
            "Bracket|Ann Lee" in page.table(["Bracket|Ann Lee"], (100, 138 + off), 224).tables()[0]
        )

    turns(holds, 0.2, 0.35)


def test_a_long_line_that_begins_with_a_figure_is_not_searched_for_cells():
    def holds(length):
        return Placed().table([f"1{2 * at}|{'N' * length}" for at in range(3)], (100, 112)).tables()

    turns(holds, 35, 55)


def test_a_header_may_have_several_lines():
    def holds(count):
        page = Placed().table(["Name|Kind|Cost"] * count + NAMES[1:] * 4, (100, 200, 300))
        return page.rule(192 + 12 * count - 1).tables()[0][1].startswith("Hinge")

    turns(holds, 5, 8)


def test_labels_are_short():
    def holds(length):
        rows = [f"{'N' * length}|{value}" for value in ("Ann", "4 May", "TJ-22")]
        return Placed().table(rows, (60, 400)).tables()[0][0] == "|"

    turns(holds, 35, 50)


def test_two_lines_in_the_top_margin_are_no_table():
    turns(
        lambda y: not Placed().table(["Quay Bank|Page 1", "Report|Sheet 4"], y=y).tables(), 50, 85
    )


def test_equations_are_no_table():
    def holds(count):
        return Placed().table(["Left|x = y"] * count + ["Left|Right"] * (10 - count)).tables()

    turns(holds, 2, 4)


def test_a_table_with_no_words_needs_many_figures():
    turns(lambda count: Placed().table(["1.5|2.5"] * count).tables(), 7, 4)


def test_the_figure_of_a_card_is_much_larger_than_its_caption():
    def holds(size):
        page = Placed().table(["412|96%|17"], size=size).table(["Orders|Prompt|Faults"], y=214)
        return not page.tables()

    turns(holds, 18, 12)


def test_a_long_run_of_labels_and_values_beside_text_is_one_table():
    def holds(count):
        return (
            Placed().table(["Mill Lane|Ref:|TJ-22"] * count, (60, 350, 400)).tables()[0][-1]
            == "Ref:|TJ-22"
        )

    turns(holds, 8, 13)


def test_very_many_columns_are_not_searched_for_panels():
    def holds(count):
        page = Placed().table(["|".join(["Ref:|A1"] * count)] * 3, range(10, 600, 35))
        return len(page.tables()) == count

    turns(holds, 5, 8)


def test_a_grid_that_is_nearly_empty_is_no_table():
    def holds(count):
        page = Placed().grid(range(100, 401, 60), range(100, 501, 100))
        for at in range(count):
            page.put(105 + at % 5 * 60, 150 + at % 4 * 100, "North")
        return page.tables()

    turns(holds, 7, 4)


def test_a_long_first_row_across_a_grid_is_its_title():
    def holds(length):
        page = Placed().put(100, 184, "N" * length).table(STOCK, gap=6)
        page.grid(GRID, range(188, 253, 16)).grid((95, 400), (172, 188))
        return page.tables() == [STOCK]

    turns(holds, 50, 30)


def test_an_empty_column_of_a_grid_counts_unless_it_is_narrow():
    def holds(width):
        page = Placed().table(STOCK, gap=6).grid((*GRID, 400 + width), range(188, 253, 16))
        return page.tables()[0][0] == "Item|Count|Price|"

    turns(holds, 25, 15)


def test_text_of_very_many_lines_is_a_column_and_no_cell():
    def holds(count):
        rows = ["Fault|Cure", f"If {lines(count)}|Then {lines(count)}"]
        return Placed().table(rows, (60, 320), head=True).tables() == [flat(rows)]

    turns(holds, 16, 26)


def test_the_words_of_a_justified_line_are_not_very_far_apart():
    def holds(space):
        page = Placed().put(100, 200, f"All {PROSE} {PROSE}")
        for at in range(3):
            page.put(100, 212 + 12 * at, "Some words run", space=space)
        return not any(row.startswith("Some|") for table in page.tables() for row in table[:2])

    turns(holds, 2.4, 3.8)


def unordered(page):
    """As OCR gives it, with no order of painting."""
    for word in page.words:
        word.order = 0
    return page


def two_columns(left, right, x=320):
    return unordered(Placed().put(60, 200, left).put(x, 200, right))


def is_cut(page):
    text = str(page.read())
    return not page.tables() and text.rindex("left") < text.index("right")


def test_only_long_lines_run_on():
    def holds(length):
        return is_cut(
            two_columns(lines(4, "left".ljust(length, "t")), lines(4, "right".ljust(length, "t")))
        )

    turns(holds, 22, 15)


def spaced(step=12, indent=0, running=6, count=6):
    page = Placed()
    for x, side in ((60, "left"), (320, "right")):
        for at in range(count):
            start = "and" if at <= running else "And"
            page.put(x + indent * (at % 2), 200 + step * at, f"{start} {side} {PROSE}")
    return unordered(page)


def test_lines_run_on_only_if_they_are_near():
    turns(lambda gap: is_cut(spaced(step=10 + gap)), 9, 14)


def test_lines_run_on_only_if_they_begin_alike():
    turns(lambda indent: is_cut(spaced(indent=indent)), 24, 38)


def test_a_good_share_of_a_column_runs_on():
    turns(lambda running: is_cut(spaced(running=running, count=7)), 3, 2)


def test_an_index_has_many_short_entries():
    def holds(count):
        return is_cut(
            two_columns(lines(count, f"The left {PROSE}"), lines(count, f"The right {PROSE}"))
        )

    turns(holds, 10, 6)


def test_a_note_in_the_margin_differs_in_size_from_the_prose():
    def holds(size):
        page = Placed().put(200, 200, f"All {lines(3)}").put(60, 212, "See also\nthe map", size)
        return unordered(page).read()[0] == "See also the map"

    turns(holds, 9.1, 9.5)


def test_terms_in_the_margin_go_with_paragraphs_that_space_parts():
    def holds(gap):
        page = Placed()
        for at, term in enumerate(["Ebb", "Flood", "Neap"]):
            y = 200 + at * (46 + gap)
            page.put(60, y + 36, term).put(200, y, f"No.{at} {lines(4)}.")
        return comes_before(unordered(page), "No.0", "Flood") and comes_before(
            page, "Flood", "No.1"
        )

    turns(holds, 6, 3.5)


def test_text_close_under_a_rule_that_starts_level_is_a_tables_rows():
    def holds(distance):
        left, right = (lines(3, f"The {side} {PROSE}\n{lines(2)}") for side in ("left", "right"))
        return not is_cut(two_columns(left, right).rule(192 - distance, left=50, right=550))

    turns(holds, 15, 26)


def column_count(page):
    return len(text_columns(unordered(page).spans(), Drawing(800)))


def test_the_line_below_is_sought_among_the_next_few_phrases():
    def holds(count):
        page = Placed()
        for at in range(count):
            page.put(200 * at, 200, lines(4))
        return column_count(page) > 1

    turns(holds, 12, 20)


def test_only_the_likeliest_gutters_are_tried():
    def holds(indents):
        page = Placed().put(60, 100, lines(4)).put(320, 100, lines(4))
        for at in range(indents):
            page.put(100 + 4 * at, 148 + 60 * at, lines(5, PROSE * 3))
        return column_count(page) > 1

    turns(holds, 4, 8)
