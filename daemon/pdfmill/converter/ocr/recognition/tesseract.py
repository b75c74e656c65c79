"""OCR by the system's Tesseract."""

import io
import os
import re
import subprocess
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PIL import Image

from pdfmill.converter.ocr.picture import Lettering, Phrase, Picture, dark_on_light, turned
from pdfmill.converter.ocr.recognition.letters import LINE_HEIGHT, OcrWord
from pdfmill.errors import AttemptError
from pdfmill.model.geometry import around

_SURE, _FEWEST_SURE = 0.8, 20
"""A page is the right way up if half its characters, and so many, are read this surely."""
_DOUBTED = 0.5
"""A word that is read less surely casts doubt on its line."""
_PADDING = 0.2
"""Of a line's height, around its box, as RapidOCR's boxes have."""
_BORDER = 10
"""Pixels of paper around a single line."""
_SETTINGS = (
    *("textord_tabfind_vertical_text=0", "preserve_interword_spaces=1", "page_separator="),
    *("tessedit_create_tsv=1", "tessedit_create_txt=1"),
)
_UNPARTED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af]")
"""The scripts of East and South-East Asia, whose words Tesseract's table parts."""
_RESPELT = {"[\u200e\u200f]": "", "\u0e4d\u0e32": "\u0e33", "\xb5(?=[ά-ώ])|(?<=[Ά-ώ])\xb5": "μ"}
"""It adds marks of direction, parts a Thai vowel in two, and writes mu as the micro sign."""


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


def read_lines(crops: Sequence[Picture], languages: str) -> list[list[OcrWord]]:
    """Read pictures of one line each in a single call, since loading a language takes the time."""
    darks = map(dark_on_light, crops)
    pages = [np.pad(dark, _BORDER, constant_values=np.median(dark)) for dark in darks]
    rows = _words(pages, languages, "--psm", "7", "-c", "tessedit_do_invert=0")
    lines: list[list[OcrWord]] = [[] for _ in crops]
    for row in rows:
        text, (left, _, right, _), confidence, *_ = _word(row)
        scale = LINE_HEIGHT / len(crops[at := int(row[1]) - 1])
        lines[at].append(
            OcrWord(text, (left - _BORDER) * scale, (right - _BORDER) * scale, confidence)
        )
    return lines


def _recognise(picture: Picture, languages: str, *options: str) -> list[Phrase]:
    return [
        phrase
        for _, line in groupby(_words([picture], languages, *options), lambda row: row[2:5])
        for phrase in _phrases([_word(row) for row in line])
    ]


def _words(pages: Sequence[Picture], languages: str, *options: str) -> list[list[str]]:
    """Return the row of Tesseract's table for each word."""
    first, *others = map(Image.fromarray, pages)
    first.save(tiff := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    done = subprocess.run(
        [
            *("tesseract", "stdin", "stdout", "-l", languages, "--dpi", "300", *options),
            *(part for setting in _SETTINGS for part in ("-c", setting)),
        ],
        input=tiff.getvalue(),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # More threads only make it slower.
        check=False,
    )
    if done.returncode:
        raise AttemptError("engine_error", f"Tesseract ended with status {done.returncode}")
    return parsed(done.stdout.decode())


def parsed(output: str) -> list[list[str]]:
    """The table parts Korean and Thai at each syllable. Only the plain text has their spaces."""
    rows = [line.split("\t") for line in output.split("\n")]
    text, at = "\n".join(row[0] for row in rows if len(row) == 1), 0
    words: list[list[str]] = []
    for row in rows:
        if len(row) != 12 or not row[0].isdecimal() or not row[11].strip():
            continue
        # In other scripts the plain text may lack a space that the table has.
        if words and _is_unparted(words[-1][11], row[11]) and text.startswith(row[11], at):
            words[-1][6:] = _fused(_word(words[-1]), _word(row))
        else:
            words.append(row)
        at = text.find(row[11], at) + len(row[11])
    return words


def _is_unparted(word: str, following: str) -> bool:
    return bool(_UNPARTED.match(word[-1]) or _UNPARTED.match(following)) or following in ".,:;!?"


def _fused(one: Phrase, other: Phrase) -> list[str]:
    left, top, right, bottom = around([one.box, other.box])
    numbers = left, top, right - left, bottom - top, 100 * min(one.confidence, other.confidence)
    return [*map(str, numbers), one.text + other.text]


def _word(row: list[str]) -> Phrase:
    left, top, width, height, confidence = map(float, row[6:11])
    text = row[11]
    for mistaken, letters in _RESPELT.items():
        text = re.sub(mistaken, letters, text)
    return Phrase(text, (left, top, left + width, top + height), confidence / 100)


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
