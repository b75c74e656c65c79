"""What browsers, banks and word processors do to an ordinary page."""

from pdfmill.converter.document.assemble import assemble
from pdfmill.model import PdfInfo
from tests.support.drawn import (
    ORCHARD,
    TIDES,
    drawn,
    read_page,
    read_pages,
    tables,
    texts,
)


def headless(rows):
    return [[""] * len(rows[0]), *rows]


def test_a_page_that_chrome_printed_has_its_sizes_in_points():
    def draw(paper):
        paper.scale(0.75, 0.75)
        paper.write(96, 100, "def tide(hour):", 16, "Courier")
        paper.write(134, 119, "return hour % 12", 16, "Courier")

    (block,) = read_page(drawn(draw).replace(b"/Courier", b"/BAAAAA+Courier")).blocks
    assert (block.font_size, block.text) == (12, "def tide(hour):\n    return hour % 12")


def test_drawn_bullets_make_a_list():
    def draw(paper):
        for x, y, text in [(90, 100, "Herring"), (110, 112, "Smoked"), (90, 124, "Mackerel")]:
            paper.circle(x - 10, paper.height - y + 3, 1.5, stroke=0, fill=1)
            paper.write(x, y, text)

    assert [(b.kind, b.level, b.text) for b in read_page(drawn(draw)).blocks] == [
        ("list_item", 0, "Herring"),
        ("list_item", 1, "Smoked"),
        ("list_item", 0, "Mackerel"),
    ]


def test_letters_with_a_shadow_are_read_once_and_true_pairs_twice():
    def draw(paper):
        for x, letter in [(72, "P"), (78.7, "a"), (84.3, "y")]:
            paper.write(x + 1, 101, letter)
            paper.write(x, 100, letter)
        paper.write(72, 200, "1100", 4)

    assert texts(read_page(drawn(draw))) == ["Pay", "1100"]


def test_spaced_dots_in_a_table_of_contents_are_a_gap():
    page = read_page(drawn(lambda paper: paper.write(72, 100, "Tides" + " ." * 40 + " 7")))
    assert texts(page) == ["Tides 7"]


def test_a_watermark_stays_out_of_the_sentences_and_hides_no_header():
    def draw(paper):
        paper.write(72, 30, "Harbour notes", 8)
        paper.write(72, 400, TIDES, width=400)
        paper.write(72, 440, ORCHARD, width=400)
        paper.write(72, 820, "Quay Press", 8)
        paper.translate(200, 330)
        paper.rotate(40)
        paper.write(0, paper.height, "DRAFT", 70)

    document = assemble(read_pages(drawn(draw, draw), (1, 2)), PdfInfo(2))
    assert document.markdown.split("\n\n") == [TIDES, ORCHARD] * 2
    assert document.metadata == {"headers": ["Harbour notes", "DRAFT"], "footers": ["Quay Press"]}


def test_a_figure_well_inside_a_slide_is_no_page_number_though_it_counts_up():
    def slide(number):
        def draw(paper):
            paper.write(50, 130, TIDES, width=500)
            paper.write(100, 290, str(40 + number))
            paper.write(680, 390, str(number))

        return draw

    pages = read_pages(drawn(*map(slide, (1, 2, 3)), size=(720, 405)), (1, 2, 3))
    assert assemble(pages, PdfInfo(3)).markdown.split("\n\n")[1::2] == ["41", "42", "43"]


STATEMENT = [
    ["Date", "Details", "Paid"],
    ["2 May", "Direct debit Harbour dues", "9.10"],
    ["3 May", "Rope", "6.34"],
    ["4 May", "Direct debit Quay Chandlers", "80.00"],
    ["5 May", "Diesel", "41.50"],
]


def statement(paper, y):
    """Each row's cells are centred beside the tallest, as a browser sets them."""
    for at, (date, details, paid) in enumerate(STATEMENT):
        lines = details.replace("debit ", "debit\n").split("\n")
        font, middle = "Helvetica" if at else "Helvetica-Bold", y + 6 * (len(lines) - 1)
        paper.write(72, middle, date, font=font)
        paper.write(450, middle, paid, font=font)
        for line in lines:
            paper.write(160, y, line, font=font)
            y += 12
        y += 7


def test_a_cell_that_begins_above_its_row_stays_with_it():
    assert tables(read_page(drawn(lambda paper: statement(paper, 100)))) == [STATEMENT]


def test_a_table_takes_in_neither_the_addresses_above_nor_the_footer_below():
    def draw(paper):
        for y, left, right in [(660, "Ann Lee", "Quay Bank"), (672, "Mill Lane", "High Street")]:
            paper.write(72, y, left)
            paper.write(450, y, right)
        statement(paper, 697)
        paper.write(24, 818, "quay.example/statement", 8)
        paper.write(560, 818, "1/2", 8)

    assert tables(read_page(drawn(draw))) == [STATEMENT]


def test_rows_that_begin_with_figures_are_not_one_tall_header():
    rows = [["4", "word", "Offset"], ["4", "word", "Length"], ["2", "half", "Weight"]]
    rows += [["Tail:", "", ""], ["4", "word", "Count"], ["1", "byte", "Flags"]]
    assert tables(read_page(drawn(lambda paper: paper.cells([72, 150, 400], 100, rows)))) == [
        headless(rows)
    ]


def test_a_short_number_alone_in_the_middle_of_a_page_is_kept():
    def draw(paper):
        paper.write(72, 100, "Guests who are expected for dinner")
        paper.write(293, 130, "42")
        paper.write(72, 160, TIDES, width=400)

    assert texts(read_page(drawn(draw)))[1] == "42"


def test_line_numbers_down_a_gutter_stay_out_of_the_prose():
    def draw(paper):
        paper.write(72, 100, " ".join([TIDES] * 4), width=200)
        paper.write(320, 100, " ".join([ORCHARD] * 4), width=200)
        for at in range(1, 8):
            paper.write(295, 82 + 24 * at, str(5 * at), 8)

    assert texts(read_page(drawn(draw))) == [" ".join([TIDES] * 4), " ".join([ORCHARD] * 4)]


def markdown_of(*pages, **request):
    numbers = tuple(range(1, len(pages) + 1))
    return assemble(read_pages(drawn(*pages), numbers, **request), PdfInfo(len(pages))).markdown


STOCK = [["Item", "Units", "Price"], ["Bolts", "10", "1.50"], ["Nuts", "20", "0.75"]]


def test_headings_at_the_left_stay_with_their_centred_tables():
    def draw(paper):
        paper.write(72, 60, "Sales in each of the regions", 18)
        paper.write(72, 85, "The first table gives the units sold.")
        for at, region in enumerate(["North", "South", "East"]):
            paper.write(72, 120 + 85 * at, region, 14, "Helvetica-Bold")
            paper.cells([250, 290, 330], 128 + 85 * at, STOCK, step=18)

    blocks = read_page(drawn(draw)).blocks[2:]
    assert [b.text or len(b.rows) for b in blocks] == ["North", 3, "South", 3, "East", 3]


def test_the_terms_of_a_glossary_come_each_before_its_meaning():
    def draw(paper):
        for y, term, text in [(100, "Tide", TIDES), (150, "Orchard", ORCHARD), (200, "Ebb", TIDES)]:
            paper.write(72, y + 24, term)
            paper.write(160, y, text, width=300)

    assert texts(read_page(drawn(draw))) == ["Tide", TIDES, "Orchard", ORCHARD, "Ebb", TIDES]


def test_a_list_with_large_numbers_is_no_row_of_headings():
    steps = ["Open the valve", "Wait ten seconds", "Close the valve"]

    def draw(paper):
        paper.write(72, 100, TIDES, width=400)
        for number, step in enumerate(steps, 1):
            paper.write(72, 125 + 18 * number, f"{number}.", 12)
            paper.write(90, 125 + 18 * number, step)

    assert markdown_of(draw).splitlines()[2:] == [f"{n}. {s}" for n, s in enumerate(steps, 1)]


def test_a_loss_in_brackets_is_no_marker_for_the_cell_after_it():
    rows = [["Name", "Q1", "Q2", "Note"], ["North", "30", "(45)", "late"], ["East", "4", "9", "ok"]]
    page = read_page(drawn(lambda paper: paper.cells([72, 120, 150, 185], 100, rows)))
    assert tables(page) == [rows]


def test_figures_that_rise_down_a_column_are_no_table_of_contents():
    rows = [[str(1840 + n), str(120 + 3 * n)] for n in range(12)]
    assert tables(read_page(drawn(lambda paper: paper.cells([72, 172], 100, rows)))) == [
        headless(rows)
    ]


def test_a_small_ruled_table_alone_on_its_page_is_no_scan():
    rows = [["Loans", "EUR", "USD"], ["Bank", "5", "6"], ["Bond", "7", "8"]]

    def draw(paper):
        paper.rules([72, 120, 160, 200], [100, 116, 132, 148])
        paper.cells([72, 120, 160], 100, rows)

    page = read_page(drawn(draw), ocr="off")
    assert (page.survey.needs_ocr, tables(page)) == (False, [rows])


def test_a_short_line_that_ends_in_a_hyphen_runs_on():
    def draw(paper):
        paper.write(72, 100, f"{TIDES}\nIt ran from 1990-\n1995 under Smith-\nJones.", width=400)

    assert markdown_of(draw).endswith("It ran from 1990-1995 under Smith-Jones.")


def test_a_last_line_with_sums_of_its_own_is_no_running_footer():
    lines = [f"Pay {600 + 37 * n}.00 to account 12345678 quoting {1001 + n}" for n in range(4)]

    def invoice(line):
        return lambda paper: (paper.write(72, 200, TIDES, width=400), paper.write(72, 802, line))

    assert markdown_of(*map(invoice, lines)).split("\n\n")[1::2] == lines


def test_items_that_end_in_a_dash_stay_apart():
    lines = "1. Ann Lee, in the chair 1990–\n2. Bob Ray, 2001–\n3. Cy Fox, 2010–"
    assert markdown_of(lambda paper: paper.write(72, 100, lines)) == lines


def test_a_dash_is_no_bullet_before_an_amount_or_where_prose_wraps():
    def draw(paper):
        paper.write(
            72, 100, "The notice must be given in writing, and by the end of May\n– or never."
        )
        paper.write(72, 200, "– 250.00 EUR")

    assert [block.kind for block in read_page(drawn(draw)).blocks] == ["paragraph"] * 2


def test_debits_and_credits_keep_their_columns_on_a_page_with_no_header():
    rows = [["1 May", "Rope", "6.34", "", "93.66"], ["2 May", "Fees", "", "20.00", "113.66"]] * 3
    page = read_page(drawn(lambda paper: paper.cells([72, 150, 300, 380, 460], 100, rows)))
    assert tables(page) == [headless(rows)]


def test_jobs_with_their_dates_and_lists_are_no_table():
    def draw(paper):
        for at, job in enumerate(["Pilot", "Mate", "Deckhand"]):
            paper.write(72, 100 + 50 * at, f"{job}, Quay Lines", font="Helvetica-Bold")
            paper.write(480, 100 + 50 * at, "2020-2023")
            paper.write(80, 114 + 50 * at, "• Kept the watch\n• Mended the nets")

    kinds = [block.kind for block in read_page(drawn(draw)).blocks]
    assert kinds[1::3] == kinds[2::3] == ["list_item"] * 3
