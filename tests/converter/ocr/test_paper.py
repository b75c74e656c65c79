"""Paper as it comes, before OCR sees it. Where OCR's model has a say, a stand-in answers."""

import cv2
import numpy as np
import pytest
from PIL import ImageDraw

from pdfmill.converter.ocr.bands import read_in_bands
from pdfmill.converter.ocr.paper import blank
from pdfmill.converter.ocr.paper.flatten import as_it_lies, flattened
from pdfmill.converter.ocr.paper.stamps import stuck_stamps, without_stamps
from pdfmill.converter.ocr.paper.ticks import without_ticks
from pdfmill.converter.ocr.picture import Phrase, blobs_in, ink, letters_in, pile
from pdfmill.converter.ocr.sheet.figures import without_notes
from pdfmill.converter.ocr.sheet.marks import dark_grain, frames_on, lone_marks
from pdfmill.converter.ocr.sheet.receipts import receipts_in
from pdfmill.converter.ocr.sheet.slopes import with_level_rows
from pdfmill.converter.ocr.sheet.ticks import with_ticks
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, rows_of
from tests.support.paper import (
    LINES,
    SCALE,
    curved,
    grey,
    on_desk,
    punched,
    sheet,
    showing_through,
    stamped,
    tick_boxes,
    written,
)

SAME = 1, 0, 0, 1, 0, 0


def flat(picture):
    return flattened(as_it_lies(grey(picture)), np.asarray(picture))


def in_rows(picture):
    """How well its letters stand in level rows."""
    return pile(letters_in(ink(picture))[:, 1] / 16)


def test_holes_dust_and_a_trace_of_the_other_side_are_no_writing():
    assert blank.is_blank(grey(punched(showing_through(sheet(), 0.08))), SCALE)
    assert not blank.is_blank(grey(punched(sheet((400, 300, "Annex")))), SCALE)


@pytest.mark.parametrize("colour", ["black", "silver"])
def test_a_sign_in_huge_letters_is_not_blank(colour):
    assert not blank.is_blank(grey(sheet((200, 200, "HI", colour, 500))), SCALE)


@pytest.mark.parametrize("is_mirrored", [True, False])
def test_faint_lines_are_show_through_only_if_they_read_in_a_mirror(monkeypatch, is_mirrored):
    # The reversed view of a crop is the only one whose pixels run backwards.
    monkeypatch.setattr(
        blank, "_legibility", lambda c: 0.9 - 0.5 * ((c.strides[1] < 0) ^ is_mirrored)
    )
    back = grey(showing_through(sheet((100, 600, "Signed")), 0.3))
    clean = blank.without_show_through(back, SCALE)
    assert (clean[:500].min() > 240, clean[590:].min() < 50) == (is_mirrored, True)
    assert blank.is_blank(back[:550], SCALE) == is_mirrored


def test_a_halftone_turns_grey_and_plain_text_is_left():
    page = grey(written())
    assert blank.without_halftone(page) is page
    page[500:600:3, 100:300:3] = 0
    assert 200 < blank.without_halftone(page)[520:580, 120:280].min() < 250


def test_a_flat_scan_is_not_touched():
    assert not flat(written()).steps


@pytest.mark.parametrize(
    "taken",
    [
        curved,
        lambda page: on_desk(page, [(120, 60), (1000, 130), (1080, 860), (40, 800)], "sienna"),
        lambda page: on_desk(page, [(120, 60), (1000, 130), (1080, 860), (40, 800)], "white"),
    ],
    ids=["curved", "on a dark desk", "with no edge to see"],
)
def test_lines_are_set_straight_and_each_letter_can_be_found_again(taken):
    photo = taken(written())
    found = flat(photo)
    assert in_rows(found.picture) > 0.8 * in_rows(grey(written())) > in_rows(grey(photo))
    again = found.back(letters_in(found.inked)[:, :2])
    misses = np.linalg.norm(again[:, None] - letters_in(ink(grey(photo)))[:, :2], axis=2)
    assert np.median(misses.min(axis=1)) < 2


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_point_is_found_again_on_a_page_that_was_turned(turns):
    turned = as_it_lies(grey(sheet((300, 200, "o")))).turned(turns)
    [[x, y]] = turned.back(letters_in(turned.inked)[:, :2])
    assert [x, y] == pytest.approx(letters_in(ink(grey(sheet((300, 200, "o")))))[0, :2], abs=1.5)


@pytest.mark.parametrize(("title", "pieces"), [("", 2), ("Expenses for the month", 0)])
def test_frames_are_pieces_of_paper_only_if_they_hold_all_the_writing(title, pieces):
    lines = [(x, y, "Fish pie and peas") for x in (100, 620) for y in (200, 260, 320)]
    page = np.array(sheet((100, 40, title), *lines))
    for x in (60, 580):
        cv2.rectangle(page, (x, 150), (x + 400, 560), 0, 2)
    assert len(flat(page).outlines) == pieces


def spans(*rows):
    return [
        Span(text, 150 * x, 20 * y, 150 * x + 60, 20 * y + 10, 10)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
        if text
    ]


@pytest.mark.parametrize(
    ("head", "pieces"), [(("BAKERY", "", "GARAGE", ""), 2), (("Item", "Net", "Kind", "Tax"), 1)]
)
def test_receipts_with_no_edges_are_parted_and_a_wide_table_is_not(head, pieces):
    page = spans(head, ("Buns", "2.10", "Oil", "9.00"), ("Total", "2.10", "Total", "9.00"))
    assert len(receipts_in(page, np.zeros((99, 600), np.uint8), 1)) == pieces


def lifted(page):
    def read(picture, letters):
        return 0, [Phrase("PAID", (0, 0, *picture.shape[::-1]), 1)]

    return without_stamps(np.asarray(page), grey(page), as_it_lies(grey(page)).letters, read)


@pytest.mark.parametrize(
    ("colour", "size", "is_watermark"),
    [("red", 60, False), ("royalblue", 60, False), ("silver", 190, True)],
)
def test_a_stamp_or_a_watermark_is_lifted_off_the_text(colour, size, is_watermark):
    page = stamped(written(), colour, size, framed=not is_watermark)
    clean, [stamp] = lifted(page)
    assert (stamp.text, stamp.is_watermark) == ("PAID", is_watermark)
    before, after = (np.sum(cv2.absdiff(p, grey(written())) > 50) for p in (grey(page), clean))
    assert after < before / 4


def test_a_coloured_heading_and_red_amounts_are_no_stamp():
    page = written((100, 20, "Overdue account", "navy", 60), (700, 520, "-1,250.00", "red"))
    assert lifted(page)[1] == []


def test_a_black_stamp_stays_and_is_pointed_out():
    page = stamped(sheet((450, 250, "12.50")), "black", 60, framed=True)
    assert lifted(page)[1] == []
    assert len(list(stuck_stamps(ink(grey(page)), 16, [(450, 250, 520, 280)]))) == 1


@pytest.mark.parametrize(
    ("shape", "mark"), [("box", "cross"), ("box", "tick"), ("box", "fill"), ("ring", "dot")]
)
def test_boxes_are_wiped_off_and_written_before_their_labels(shape, mark):
    page, ticks = without_ticks(as_it_lies(grey(tick_boxes(shape, [mark, None]))))
    assert page.picture[480:, :140].min() > 200
    labels = [Span("Yes", 146, 500, 190, 530, 28), Span("No", 146, 560, 190, 590, 28)]
    assert [span.text for span in with_ticks(labels, ticks, SAME)] == ["[x] Yes", "[ ] No"]


@pytest.mark.parametrize(
    "page",
    [
        lambda: tick_boxes("ring", [None, None]),
        lambda: tick_boxes("box", ["fill", "fill"]),
        lambda: written((100, 500, "O   D   0   8   B   Our Dock")),
    ],
    ids=["rings for bullets", "squares for bullets", "letters"],
)
def test_bullets_and_letters_are_no_boxes(page):
    assert without_ticks(as_it_lies(grey(page())))[1] == []


def test_a_digit_that_stands_alone_in_a_row_is_found():
    page = grey(sheet((600, 100, "7"), (600, 300, "7")))
    [box] = lone_marks(page, ink(page), ink(page), [(100, 98, 400, 134)])
    assert box[0] < 605 < box[2]
    assert box[1] < 115 < box[3]


@pytest.mark.parametrize(("length", "marks"), [(20, 1), (60, 0)], ids=["a 1", "a piece of a rule"])
def test_a_narrow_stroke_between_close_rows_counts_if_it_stands_free(length, marks):
    page = grey(sheet())
    page[106 : 106 + length, 601:606] = page[108:111, 600] = 0
    rest = ink(page)
    rest[126:] = 0
    lines = [(100, 98, 400, 134), (590, 72, 620, 108)]
    assert len(list(lone_marks(page, ink(page), rest, lines))) == marks


def test_a_digit_is_found_among_the_specks_of_a_pale_shade():
    page = grey(sheet())
    page[90:140:4, 500:700:8] = 140
    page[92:140:4, 504:700:8] = 140
    page[106:126, 600:610] = 0
    page[109:123, 603:607] = 255
    inked = (page < 150).astype(np.uint8) * 255
    [box] = lone_marks(page, inked, inked, [(100, 98, 400, 134)])
    assert 590 < box[0] < 605 < box[2] < 620


@pytest.mark.parametrize(("black", "found"), [(0.6, 1), (0.05, 0)], ids=["dark", "pale"])
def test_only_a_dark_shade_of_dots_can_hide_words(black, found):
    page = grey(sheet())
    page[100:200, 100:400] = 255 * (np.random.default_rng(0).random((100, 300)) > black)
    assert len(list(dark_grain(page, []))) == found


def test_a_tall_picture_is_cut_between_its_lines():
    tall = np.full((7000, 300), 255, np.uint8)
    tops = range(10, 6900, 70)
    for top in tops:
        tall[top : top + 30, 50:60] = 0

    def read(band, letters):
        assert len(band) < 3000
        return 0, [
            Phrase(LINES[0], (x, y, x + w, y + h), 1) for x, y, w, h, _ in blobs_in(ink(band))
        ]

    _, phrases = read_in_bands(tall, None, read)
    assert [phrase.box for phrase in phrases] == [(50, top, 60, top + 30) for top in tops]


@pytest.mark.parametrize("slope", [0, 0.04, -0.04])
def test_an_amount_stays_level_with_its_label_where_the_rows_slope(slope):
    def span(text, left, right, row):
        top = 12 * row + slope * (left + right) / 2
        return Span(text, left, top, right, top + 10, 10)

    rows = [[span("Charge", 0, 100, at), span("9.00", 300, 330, at)] for at in range(6)]
    page = Sheet(400, 400, [span for row in rows for span in row])
    lines = [Phrase("", (s.left, s.top, s.right, s.bottom), 1, slope=slope) for s, _ in rows]
    level = with_level_rows(page, lines, 1)
    assert [[s.text for s in row] for row in rows_of(level.spans)] == [["Charge", "9.00"]] * 6
    assert (level is page) == (not slope)


def test_a_frame_with_round_corners_is_found_and_a_large_ring_is_not():
    page = sheet()
    ImageDraw.Draw(page).rounded_rectangle((100, 100, 500, 300), 20, outline="black", width=2)
    ImageDraw.Draw(page).ellipse((600, 100, 900, 400), outline="black", width=2)
    [frame] = frames_on(ink(grey(page)), 2)
    assert frame.box == pytest.approx((50, 50, 250, 150), abs=2)


def test_a_card_slip_with_one_amount_is_a_receipt_too():
    page = spans(
        ("BAKERY", "", "BANK CARD", ""),
        ("Buns", "2.10", "Amount due", ""),
        ("Total", "2.10", "2.10 EUR", ""),
    )
    assert len(receipts_in(page, np.zeros((99, 600), np.uint8), 1)) == 2


def ticks_on(page):
    _, ticks = without_ticks(as_it_lies(grey(page)))
    return [tick.is_ticked for tick in sorted(ticks, key=lambda tick: tick.box[1])]


def test_large_boxes_are_read_with_their_labels_close_by_and_when_scribbled_over():
    page = written(*((146, top + 5, "No") for top in (500, 600, 700)))
    pen = ImageDraw.Draw(page)
    for top in (500, 600, 700):
        pen.rectangle((100, top, 142, top + 42), outline="black", width=3)
    pen.line((100, 595, 138, 648), "black", 12)
    pen.line((138, 595, 100, 648), "black", 12)
    assert ticks_on(page) == [False, True, False]


def test_a_large_box_between_two_labels_is_read_and_leaves_them_their_letters():
    page = written((143, 505, "Member"), (305, 505, "Honorary"))
    pen = ImageDraw.Draw(page)
    for left in (100, 260):
        pen.rectangle((left, 500, left + 42, 542), outline="black", width=3)
    pen.line((270, 522, 278, 532, 293, 509), "black", 4)
    pen.line((140, 520, 148, 520), "black", 2)
    assert sorted(ticks_on(page)) == [False, True]
    assert without_ticks(as_it_lies(grey(page)))[0].picture[512:535, 160:170].min() == 0


def test_a_cross_in_a_ruled_cell_is_a_tick():
    page = written((150, 505, "Leased"))
    pen = ImageDraw.Draw(page)
    for at in (0, 36):
        pen.line((60, 500 + at, 400, 500 + at), "black", 2)
        pen.line((100 + at, 460, 100 + at, 580), "black", 2)
    pen.line((105, 505, 131, 531), "black", 2)
    pen.line((131, 505, 105, 531), "black", 2)
    assert ticks_on(page) == [True]


def test_discs_and_rings_under_one_another_are_bullets():
    assert ticks_on(tick_boxes("ring", ["fill", None])) == []


def test_the_pages_own_small_words_under_a_shadow_are_no_watermark():
    page = stamped(written(), "silver", 190, framed=False)

    def read(picture, letters):
        return 0, [Phrase("boiler", (0, 0, 40, letters.height / 4), 1)]

    _, stamps = without_stamps(np.asarray(page), grey(page), flat(page).letters, read)
    assert not any(stamp.text for stamp in stamps)


def test_a_number_that_runs_down_the_margin_stays_out_of_the_text_despite_a_stray_line():
    boxes = [(10, 100, 30, 150), (5, 0, 90, 10), *((60, y, 400, y + 9) for y in range(20, 420, 10))]
    found = {Phrase("4711-08", box, 1): Span("4711-08", *box, 10) for box in boxes}
    _, [note] = without_notes(Sheet(500, 500, list(found.values())), found, 1)
    assert note.box[1] == 100
