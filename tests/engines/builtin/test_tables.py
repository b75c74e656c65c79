from tests.support.drawn import ORCHARD, TIDES, drawn, read_page, tables, texts

CATCH = [
    ["Boat", "Herring", "Mackerel"],
    ["Petrel", "1,200", "310"],
    ["Skua", "", "45"],
    ["Tern", "980", "1,020"],
]
XS = [72, 180, 260, 340]


def ruled(paper, y, rows=CATCH):
    paper.cells(XS[:-1], y, rows)
    paper.rules(XS, [y + 16 * at for at in range(len(rows) + 1)])


def test_a_ruled_table_keeps_its_empty_cells_and_its_place_in_the_text():
    def draw(paper):
        paper.write(72, 80, TIDES, width=400)
        ruled(paper, 130)
        paper.write(72, 230, ORCHARD, width=400)

    page = read_page(drawn(draw))
    assert [block.kind for block in page.blocks] == ["paragraph", "table", "paragraph"]
    assert tables(page) == [CATCH]


def test_tables_one_above_the_other_stay_apart():
    def draw(paper):
        ruled(paper, 100)
        paper.write(72, 180, "The week after.")
        ruled(paper, 190, CATCH[:2])

    page = read_page(drawn(draw))
    assert (tables(page), texts(page)) == ([CATCH, CATCH[:2]], ["The week after."])


def test_rules_drawn_as_thin_bars_count_and_shading_does_not():
    def draw(paper):
        paper.setFillGray(0.9)
        for y in (700, 712):
            paper.rect(182, y, 76, 12, stroke=0, fill=1)
        paper.setFillGray(0)
        for x in XS[:3]:
            paper.rect(x, 698, 0.5, 44, stroke=0, fill=1)
        for y in (742, 726, 698):
            paper.rect(72, y, 188, 0.5, stroke=0, fill=1)
        paper.cells(XS[:2], 100, [["Boat", "Home"], ["Petrel", "North"]])
        paper.write(184, 140, "Quay")

    assert tables(read_page(drawn(draw))) == [[["Boat", "Home"], ["Petrel", "North Quay"]]]


def test_a_table_without_rules_is_found_by_its_alignment():
    assert tables(read_page(drawn(lambda paper: paper.cells(XS[:-1], 100, CATCH)))) == [CATCH]


def test_rows_are_told_apart_where_only_the_columns_are_ruled():
    rows = [*CATCH, ["Fulmar", "15", "7"]]

    def draw(paper):
        paper.cells(XS[:-1], 100, rows)
        paper.rules(XS, [100, 116, 180])

    assert tables(read_page(drawn(draw))) == [rows]


def test_a_wrapped_label_stays_in_its_row():
    rows = [CATCH[0], ["Petrel, sailing", "12", "31"], ["from the north", "", ""], CATCH[3]]
    (table,) = tables(read_page(drawn(lambda paper: paper.cells(XS[:-1], 100, rows, step=12))))
    assert table == [CATCH[0], ["Petrel, sailing from the north", "12", "31"], CATCH[3]]


def test_a_heading_over_several_columns_is_repeated_in_each():
    def draw(paper):
        paper.write(225, 96, "Landed")
        paper.line(180, 742, 320, 742)
        paper.cells(XS[:-1], 100, CATCH)

    assert tables(read_page(drawn(draw))) == [[["", "Landed", "Landed"], *CATCH]]


def test_a_table_across_two_columns_of_prose_is_not_cut_along_their_gutter():
    def draw(paper):
        paper.cells([68, 200, 316], 60, CATCH)
        paper.write(72, 160, TIDES, width=200)
        paper.write(320, 160, ORCHARD, width=200)

    page = read_page(drawn(draw))
    assert (tables(page), texts(page)) == ([CATCH], [TIDES, ORCHARD])


def test_a_sideways_heading_stays_in_its_cell():
    def draw(paper):
        paper.cells([72, 180], 160, [["Petrel", "12"], ["Skua", "45"]])
        paper.write(76, 150, "Boat")
        paper.rules([72, 180, 210], [100, 160, 176, 192])
        paper.rotate(90)
        paper.drawString(690, -198, "Herring")

    assert tables(read_page(drawn(draw))) == [
        [["Boat", "Herring"], ["Petrel", "12"], ["Skua", "45"]]
    ]


def test_a_quantity_in_the_middle_of_the_page_is_not_taken_for_a_line_number():
    def draw(paper):
        paper.cells([72, 280], 100, [["Item", "Count"]])
        paper.write(76, 128, "Tarred rope, sold by the coil of forty", width=100)
        paper.write(296, 134, "12")
        paper.rules([72, 280, 330], [100, 116, 146])

    (table,) = tables(read_page(drawn(draw)))
    assert table[1] == ["Tarred rope, sold by the coil of forty", "12"]


def test_the_grid_of_a_chart_is_no_table():
    def draw(paper):
        paper.rules(range(100, 400, 30), range(100, 400, 30))
        for at, label in enumerate(["north", "south", "east", "west", "home"]):
            paper.write(102 + 60 * at, 120 + 60 * at, label)

    page = read_page(drawn(draw))
    assert not tables(page)
