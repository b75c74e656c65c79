"""The models' answers are made up here, so no OCR runs."""

import numpy as np
import pytest

from pdfmill.converter.ocr.recognition import models
from pdfmill.converter.ocr.recognition.letters import Character, with_lost_spaces
from tests.support.typeset import limit

ALPHABET = ["", "1", "2", ".", " "]
NOTHING, ONE, TWO, POINT, SPACE = np.eye(5)


def line(*steps):
    return models.line_of(models.decoded(np.array(steps), ALPHABET))


def text(*steps):
    return line(*steps).text


def test_a_character_counts_once_unless_a_gap_parts_its_steps():
    assert text(ONE, ONE, NOTHING, ONE, TWO, SPACE, SPACE, TWO, SPACE) == "112 2"


def test_a_line_of_no_characters_has_no_confidence():
    assert line(NOTHING, NOTHING) == models.OcrLine("", 0)


@limit(holds=[0.2], fails=[0.1])
def test_two_numbers_are_parted_by_a_space_that_wins_at_no_single_step(value, expected):
    gap = value * SPACE + (1 - value) * NOTHING
    assert (text(ONE, gap, gap, TWO) == "1 2") == expected


def test_one_unsure_digit_casts_doubt_on_a_line_that_is_otherwise_sure():
    sure = [ONE, TWO] * 10
    assert not line(*sure, ONE).doubted
    assert line(*sure, 0.55 * ONE + 0.45 * POINT).doubted


def test_no_space_is_guessed_beside_a_decimal_point():
    gap = 0.45 * SPACE + 0.55 * NOTHING
    assert text(ONE, gap, POINT, gap, TWO) == "1.2"


@pytest.mark.parametrize(("width", "given"), [(400, 800), (40, 128)])
def test_a_line_goes_to_the_model_in_its_own_proportions_and_padded(monkeypatch, width, given):
    shapes = []
    monkeypatch.setattr(models, "_alphabet", lambda: ALPHABET)
    monkeypatch.setattr(models, "_run", lambda _, grey: shapes.append(grey.shape) or [ONE[None]])
    assert models.read_line(np.zeros((24, width), np.uint8)).text == "1"
    assert shapes == [(48, given)]


@pytest.fixture
def found(monkeypatch):
    def found(scores):
        monkeypatch.setattr(models, "_run", lambda task, grey: scores[None, None])
        return models.find_lines(scores)

    return found


def core(height=9, score=1):
    scores = np.zeros((96, 320), np.float32)
    scores[40 : 40 + height, 60:260] = score
    return scores


def test_a_line_is_its_core_grown_all_round(found):
    [corners] = found(core())
    assert corners.round().tolist() == [[53, 33], [267, 33], [267, 56], [53, 56]]


@limit(holds=[(3, 1), (9, 0.6)], fails=[(2, 1), (9, 0.45)])
def test_a_thin_or_faint_core_is_no_line(found, value, expected):
    assert bool(found(core(*value))) == expected


def test_a_faint_haze_does_not_join_a_line(found):
    assert np.array_equal(found(np.maximum(core(), 0.2)), found(core()))


def test_every_cell_of_a_large_table_is_found(found):
    cell = np.pad(np.ones((5, 9), np.float32), 4)
    assert len(found(np.tile(cell, (80, 15)))) == 1200


@pytest.mark.parametrize(("gaps", "spaced"), [([45], "12345 Phone"), ([], "12345Phone")])
def test_a_label_is_parted_from_the_value_before_it_if_the_ink_has_a_gap(gaps, spaced):
    read = [Character(letter, 10 * at, 1) for at, letter in enumerate("12345Phone")]
    assert "".join(c.text for c in with_lost_spaces(read, np.array(gaps), np.array([]))) == spaced


@pytest.mark.parametrize(("step", "spaced"), [(40, "2018 12"), (20, "201812")])
def test_a_wide_gap_is_a_space_unless_narrow_digits_in_a_fixed_pitch_leave_it(step, spaced):
    places = np.cumsum([10, 20, 20, 20, step, 20]).tolist()
    read = [Character(digit, at, 1) for digit, at in zip("201812", places, strict=True)]
    gaps = np.array([70 + step / 2])
    assert "".join(c.text for c in with_lost_spaces(read, gaps, gaps)) == spaced


@pytest.mark.parametrize(
    ("printed", "zero", "read", "doubted"),
    [
        ("11O-111", 0.3, "110-111", False),
        ("11O-111", 0.01, "11O-111", True),
        ("O-1111", 0.3, "O-1111", False),
        ("A11O11", 0.3, "A11O11", False),
    ],
)
def test_a_letter_amid_digits_yields_to_the_second_choice(printed, zero, read, doubted):
    alphabet = ["", *"01OA- "]
    sure = dict(zip(alphabet, np.eye(len(alphabet)), strict=True))
    sure["O"] = (1 - zero) * sure["O"] + zero * sure["0"]
    steps = np.array([step for letter in printed for step in (sure[letter], sure[""])])
    found = models.line_of(models.decoded(steps, alphabet))
    assert (found.text, found.doubted) == (read, doubted)
