"""Unsure words and numbers are held against other readings and the ink, which are made up here."""

import numpy as np
import pytest

from pdfmill.converter.ocr.recognition import rereading
from pdfmill.converter.ocr.recognition.letters import Character
from pdfmill.converter.ocr.recognition.models import judged
from pdfmill.converter.ocr.recognition.numbers import gaps_between_numbers, with_commas

PITCH = 24


def characters(text, confidence=1, length=None):
    pitch = (length or PITCH * len(text)) / len(text)
    return [Character(c, pitch * (at + 1 / 2), confidence) for at, c in enumerate(text)]


def printed(text, tail=0):
    """Each letter is a ring, and each point or comma a dot with so long a tail."""
    line = np.full((48, PITCH * len(text)), 255, np.uint8)
    for at, letter in enumerate(text):
        own = line[:, PITCH * at : PITCH * (at + 1)]
        if letter in ".,":
            own[32 : 37 + tail, 10:15] = 0
        elif letter != " ":
            own[10:37, 3:21] = 0
            own[13:34, 6:18] = 255
    return line


def settled(monkeypatch, shown, first, *others):
    answers, crop = list(others), printed(shown)
    monkeypatch.setattr(
        rereading, "characters_in", lambda line: characters(*answers.pop(0), line.shape[1])
    )
    unsure = judged(characters(*first, crop.shape[1]), crop)
    # The rest of a real line is read well, which makes it worth another reading.
    [line] = rereading.reread([unsure._replace(confidence=1)], [crop])
    return line.text, line.doubted


@pytest.mark.parametrize(
    ("shown", "readings", "result"),
    [
        ("1988", [("1988", 0.95)], ("1988", False)),
        ("1988", [("1988", 0.68), ("1988", 1)], ("1988", False)),
        ("1988", [("1938", 0.65), ("1988", 1), ("1988", 0.9)], ("1988", False)),
        ("1988", [("1938", 0.7), ("1988", 0.8), ("1938", 0.6)], ("1938", True)),
        ("177", [("17", 0.98), ("177", 1), ("177", 1)], ("177", False)),
        ("also", [("also", 0.75), ("aiso", 0.8), ("aiso", 0.8)], ("also", False)),
        ("1988", [("1938", 0.25), ("1988", 0.65), ("1988", 0.65)], ("1988", True)),
        ("1988", [("1988", 0.25), ("1938", 0.3), ("1933", 0.3)], ("1988", True)),
    ],
    ids=[
        "sure",
        "confirmed",
        "corrected",
        "disputed",
        "a lost twin",
        "no better",
        "outvoted",
        "split",
    ],
)
def test_another_reading_stands_only_if_it_is_clearly_better(monkeypatch, shown, readings, result):
    assert settled(monkeypatch, shown, *readings) == result


def test_a_reading_that_runs_into_the_next_word_is_not_taken(monkeypatch):
    first = characters("at the")
    first[1] = first[1]._replace(confidence=0.7)
    monkeypatch.setattr(rereading, "characters_in", lambda s: characters("atthe", 1, s.shape[1]))
    crop = printed("at the")
    assert rereading.reread([judged(first, crop)], [crop])[0].text == "at the"


@pytest.mark.parametrize(("tail", "text"), [(6, "3,445"), (0, "3.445")])
def test_a_point_with_a_tail_is_a_comma(tail, text):
    checked = with_commas(characters("3.445"), printed("3.445", tail))
    assert "".join(c.text for c in checked) == text


@pytest.mark.parametrize(
    ("text", "gap", "cuts"),
    [("65 90.28%", 14, 1), ("2 100.00%", 14, 1), ("12 345,50", 14, 0), ("12 34", 30, 1)],
)
def test_the_numbers_of_two_cells_are_parted_and_thousands_are_not(text, gap, cuts):
    space, less = text.index(" "), PITCH + 6 - gap
    line = np.delete(printed(text), np.s_[PITCH * space : PITCH * space + less], axis=1)
    read = [c._replace(at=c.at - less * (at > space)) for at, c in enumerate(characters(text))]
    assert len(gaps_between_numbers(read, line)) == cuts
