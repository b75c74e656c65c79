"""OCR by the system's Tesseract."""

import os
import subprocess
from itertools import groupby

import cv2

from pdfmill.converter.ocr.picture import Lettering, Phrase, Picture, turned
from pdfmill.errors import AttemptError

_SURE, _FEWEST_SURE = 0.8, 20
"""A page is the right way up if half its characters, and so many, are read this surely."""
_DOUBTED = 0.5
"""A word that is read less surely casts doubt on its line."""
_PADDING = 0.2
"""Of a line's height, around its box, as RapidOCR's boxes have."""


def read(picture: Picture, letters: Lettering, languages: str) -> tuple[int, list[Phrase]]:
    """The quarter turns that set it upright, and what it says.

    Each way up is tried until one reads well.
    """
    tried = []
    for turns in (1, 3, 0, 2) if letters.sideways else (0, 2, 1, 3):
        upright = turned(picture, turns)
        phrases = _recognise(upright, languages)
        sure = sum(len(phrase.text) for phrase in phrases if phrase.confidence > _SURE)
        tried.append((sure, turns, phrases))
        if sure > max(_FEWEST_SURE, sum(len(phrase.text) for phrase in phrases) / 2):
            break
    return max(tried, key=lambda attempt: attempt[0])[1:]


def read_line(crop: Picture, languages: str) -> tuple[str, float]:
    """Read a picture of one line, and say how sure the reading is."""
    phrases = _recognise(crop, languages, "--psm", "7")
    return " ".join(p.text for p in phrases), min((p.confidence for p in phrases), default=0)


def _recognise(picture: Picture, languages: str, *options: str) -> list[Phrase]:
    done = subprocess.run(
        [
            *("tesseract", "stdin", "stdout", "-l", languages, "--dpi", "300", *options),
            *("-c", "textord_tabfind_vertical_text=0", "-c", "tessedit_create_tsv=1"),
        ],
        input=cv2.imencode(".pgm", picture)[1].tobytes(),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # More threads only make it slower.
        check=False,
    )
    if done.returncode:
        raise AttemptError("engine_error", f"Tesseract ended with status {done.returncode}")
    rows = [line.split("\t") for line in done.stdout.decode().split("\n")[1:]]
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    return [
        phrase
        for _, line in groupby(words, lambda row: row[2:5])
        for phrase in _phrases([_word(row) for row in line])
    ]


def _word(row: list[str]) -> Phrase:
    left, top, width, height, confidence = map(float, row[6:11])
    return Phrase(row[11], (left, top, left + width, top + height), confidence / 100)


def _phrases(line: list[Phrase]) -> list[Phrase]:
    """A line's words, joined except across the gaps between cells."""
    top, bottom = min(word.box[1] for word in line), max(word.box[3] for word in line)
    groups = [[line[0]]]
    for word in line[1:]:
        last = groups[-1][-1]
        if max(word.box[0] - last.box[2], last.box[0] - word.box[2]) > bottom - top:
            groups.append([])
        groups[-1].append(word)
    margin = _PADDING * (bottom - top)
    return [
        Phrase(
            " ".join(word.text for word in words),
            (
                min(word.box[0] for word in words) - margin,
                top - margin,
                max(word.box[2] for word in words) + margin,
                bottom + margin,
            ),
            sum(w.confidence * len(w.text) for w in words) / sum(len(w.text) for w in words),
            any(word.confidence < _DOUBTED and word.text.isalnum() for word in words),
        )
        for words in groups
    ]
