"""Stand-ins take the place of the two models, so no OCR runs."""

import numpy as np
import pytest

from pdfmill.converter.ocr.picture import Lettering
from pdfmill.converter.ocr.recognition import boxes, rapid
from pdfmill.converter.ocr.recognition.models import OcrLine
from tests.support.paper import grey, sheet
from tests.support.typeset import limit


def corners(left, top, width, height):
    return np.add([(0, 0), (width, 0), (width, height), (0, height)], (left, top), dtype=float)


def finding(monkeypatch, found):
    monkeypatch.setattr(rapid, "find_boxes", lambda picture, _: (list(found), picture))


@pytest.mark.parametrize(
    ("side", "inked", "letter", "searched"),
    [
        (2880, 1152, 12, 960),  # Letters shrink to 9 pixels.
        (2880, 1152, 60, 640),  # There may be small print beside large letters.
        (1440, 1152, 7, 1280),  # Nothing is enlarged.
        (3200, 3000, 9, 2560),
    ],
)
def test_lines_are_sought_only_around_the_ink_and_at_the_scale_that_they_need(
    monkeypatch, side, inked, letter, searched
):
    page = np.full((300, side), 255, np.uint8)
    page[150, 100 : 100 + inked] = 0
    widths = []
    monkeypatch.setattr(boxes, "find_lines", lambda small: widths.append(small.shape[1]) or [])
    assert rapid.read(page, Lettering(letter, 0, sideways=False)) == (0, [])
    assert widths == [searched]


@pytest.fixture
def read(monkeypatch):
    """The turns of a page of eight lines, and the shapes of what was read to get its text."""

    def read(as_is, flipped=0, size=(300, 20)):
        page = np.full((400, 400), 255, np.uint8)
        page[:25] = 0  # Marks the top of each line.
        shapes = []

        def read_line(crop):
            shapes.append(crop.shape)
            return OcrLine("text", as_is if crop[0].mean() <= crop[-1].mean() else flipped)

        finding(monkeypatch, [corners(20, 20, *size)] * 8)
        monkeypatch.setattr(rapid, "read_line", read_line)
        return rapid.read(page, Lettering(20, 0, sideways=False))[0], shapes

    return read


def test_an_upright_page_has_each_line_read_once(read):
    assert read(0.99) == (0, [(20, 300)] * 8)


def test_a_doubtful_page_has_the_starts_of_a_few_lines_read_both_ways_up(read):
    assert read(0.9) == (0, [*[(20, 300)] * 5, *[(20, 200)] * 10, *[(20, 300)] * 3])


@limit(holds=[0.87], fails=[0.84])
def test_a_page_is_turned_over_only_if_it_reads_clearly_better_so(read, value, expected):
    assert (read(0.8, value)[0] == 2) == expected


@limit(holds=[36], fails=[24])
def test_a_tall_box_is_turned_to_be_read(read, value, expected):
    assert (read(1, 1, size=(20, value))[1][0] == (20, value)) == expected


def test_a_faxs_upright_header_does_not_settle_a_page_that_was_fed_upside_down(monkeypatch):
    page = np.full((400, 400), 255, np.uint8)
    page[:25] = page[115:125] = 0
    found = [corners(20, 20, 350, 20), *[corners(20, 100, 300, 20)] * 7]
    finding(monkeypatch, found)
    monkeypatch.setattr(rapid, "read_line", lambda crop: OcrLine("text", float(crop[0, 0] == 0)))
    assert rapid.read(page, Lettering(20, 0, sideways=False))[0] == 2


def test_rows_of_stars_do_not_say_which_end_is_up(monkeypatch):
    page = np.full((400, 400), 255, np.uint8)
    page[35:40] = page[100:105] = 0

    def read_line(crop):
        is_stars = crop.shape[0] == 20
        return OcrLine("* " * 20 if is_stars else "text", 0.5 + (crop[0, 0] == 0) / 2)

    found = [*[corners(20, 20, 350, 20)] * 5, corners(20, 100, 200, 22)]
    finding(monkeypatch, found)
    monkeypatch.setattr(rapid, "read_line", read_line)
    assert rapid.read(page, Lettering(20, 0, sideways=False))[0] == 0


@pytest.mark.parametrize(
    ("texts", "box", "lines"),
    [
        ([(100, 100, "METER"), (100, 126, "NUMBER")], (95, 102, 135, 60), 2),
        ([(100, 100 + 32 * at, "6") for at in range(3)], (95, 102, 28, 98), 3),
        ([(100, 100, "Meter", "black", 60)], (95, 105, 170, 65), 1),
    ],
    ids=["a cell's lines", "a column of digits", "a title"],
)
def test_lines_that_were_found_as_one_are_read_each_by_itself(monkeypatch, texts, box, lines):
    longer = [corners(20, 400, 600, 20)] * 5
    finding(monkeypatch, [*longer, corners(*box)])
    monkeypatch.setattr(rapid, "read_line", lambda crop: OcrLine("text", 1))
    _, phrases = rapid.read(grey(sheet(*texts)), Lettering(21, 0, sideways=False))
    assert len(phrases) == len(longer) + lines


def test_a_letter_that_two_boxes_share_is_left_in_one(monkeypatch):
    page = np.full((100, 400), 255, np.uint8)
    page[25:45, 30:200] = page[25:45, 212:380] = 0
    found = [corners(25, 20, 190, 30), corners(185, 20, 200, 30)]
    monkeypatch.setattr(boxes, "find_lines", lambda small: [b * (416 / 400) for b in found])
    monkeypatch.setattr(rapid, "read_line", lambda crop: OcrLine("text", 1))
    _, phrases = rapid.read(page, Lettering(9, 0, sideways=False))
    first, second = sorted(phrase.box for phrase in phrases)
    assert 200 <= first[2] <= second[0] <= 212


@pytest.mark.parametrize(
    ("height", "by_turns", "text"),
    [
        (45, {0: ("2", 0.8), 1: ("N", 1), 3: ("N", 1)}, "2"),
        (45, {0: ("z", 0.4), 1: ("ON", 0.94), 3: ("No", 1)}, "No"),
        (120, {1: ("To0tal", 0.7), 3: ("Total", 1)}, "Total"),
        (120, {1: ("Total", 1), 3: ("To0tal", 0.7)}, "Total"),
    ],
    ids=["a digit", "a short word on its side", "a line that runs up", "a line that runs down"],
)
def test_a_tall_box_is_read_the_way_up_that_suits_it(monkeypatch, height, by_turns, text):
    page = np.full((400, 400), 255, np.uint8)
    page[100:105, 100:105] = 0  # Marks the top left corner of the tall box.

    def read_line(crop):
        marked = [turns for turns in by_turns if np.rot90(crop, -turns)[0, 0] == 0]
        return OcrLine(*by_turns[marked[0]]) if marked else OcrLine("text", 1)

    finding(monkeypatch, [*[corners(20, 20, 350, 20)] * 5, corners(100, 100, 26, height)])
    monkeypatch.setattr(rapid, "read_line", read_line)
    assert rapid.read(page, Lettering(20, 0, sideways=False))[1][-1].text == text


@pytest.mark.parametrize(("start", "left"), [(106, 97), (95, 95)], ids=["cut", "whole"])
def test_a_box_takes_in_the_minus_that_it_cuts_through(monkeypatch, start, left):
    page = np.full((128, 320), 255, np.uint8)
    page[64:67, 100:110] = page[55:75, 114:200:4] = 0
    page[0, 0] = page[-1, -1] = 0
    monkeypatch.setattr(boxes, "find_lines", lambda _: [corners(start, 50, 205 - start, 30)])
    [box], _ = boxes.find_boxes(page, Lettering(20, 0, sideways=False))
    assert box[0, 0] == pytest.approx(left, abs=1)
