"""Paper as it comes, before OCR sees it. Where OCR's model has a say, a stand-in answers."""

import cv2
import numpy as np
import pytest

from pdfmill.converter.ocr import blank
from pdfmill.converter.ocr.bands import read_in_bands
from pdfmill.converter.ocr.flatten import as_it_lies, flattened
from pdfmill.converter.ocr.marks import lone_marks
from pdfmill.converter.ocr.picture import Phrase, blobs_in, ink, letters_in, pile
from pdfmill.converter.ocr.receipts import receipts_in
from pdfmill.converter.ocr.stamps import stuck_stamps, without_stamps
from pdfmill.converter.ocr.ticks import with_ticks, without_ticks
from pdfmill.converter.page.spans import Span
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
        return 0, [Phrase("PAID", (0, 0, 1, 1), 1)]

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
    [box] = lone_marks(page, ink(page), [(100, 98, 400, 134)])
    assert box[0] < 605 < box[2]
    assert box[1] < 115 < box[3]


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
