"""The two models in RapidOCR's wheel: one finds the lines of text, and one reads a line.

RapidOCR's own code takes a second to load, gives each model its own memory, and stops at a
page's thousandth box. So the models are run from here, with its settings.
"""

import math
import os
import re
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime as ort
import rapidocr

from pdfmill.converter.ocr.picture import Picture
from pdfmill.converter.ocr.recognition.handwriting import has_unsure_handwriting
from pdfmill.converter.ocr.recognition.letters import (
    LINE_HEIGHT,
    Character,
    OcrWord,
    letters_of,
    with_lost_spaces,
    words_of,
)
from pdfmill.converter.ocr.recognition.numbers import with_commas
from pdfmill.errors import ConfigError

GRID = 32
"""The sides of a picture in which lines are found are multiples of so many pixels."""
_SHORTEST_LINE = 320
"""Pixels of the lines that the model was trained on, to which shorter ones were padded."""
_PADDING = 48
"""Pixels. So much is enough for a first reading, and halves the time for a table's cell."""
_STEP = 8
"""Pixels along a line from one of the model's answers to the next."""
_MAY_BE_TEXT, _IS_TEXT = 0.3, 0.5
"""The model's score for each pixel of a line's core, and for the core on average, at least."""
_THINNEST_CORE = 3
"""Pixels."""
_GROWTH = 1.6
"""A line reaches beyond its core by so many times the core's area over its perimeter."""
_SPACE = 0.3
"""The probability of a space between two characters, above which one is written."""
_SURE_LINE, _SURE_LETTER, _SURE_DIGIT = 0.9, 0.7, 0.6
"""A line is doubted if it scores less both on average and for one letter, or for one digit."""
_NEEDS_NO_SPACE = re.compile(r" |[.,]\d|\d[.,]")
"""Two characters of which one is a space already, or which may be within one number."""
_LIKE_DIGITS = {"O": "0", "o": "0", "l": "1", "I": "1"}
_NUMBER = re.compile(r"(?<![\w/-])\d+(?:[OolI]{1,2}[-.,]?\d+|[-.,/][OolI]?\d+)+(?!\w)", re.ASCII)
_CASELESS = frozenset("CcPpSsUuVvWwXxZz")
"""By itself such a letter has one shape in both cases, between which its score is shared."""
_FEWEST_DIGITS = 3
_SECOND_CHOICE = 0.05
"""The score from which a digit takes the place of such a letter."""


class OcrLine(NamedTuple):
    text: str
    confidence: float
    doubted: bool = False
    words: tuple[OcrWord, ...] = ()
    letters: int = 0
    """How many its ink seems to have."""
    characters: tuple[Character, ...] = ()
    disputed: bool = False
    """Whether two readings differ in a digit."""

    @property
    def skipped(self) -> int:
        return sum(word.skipped for word in self.words)

    @property
    def sureness(self) -> float:
        """Its confidence, less the share of its letters that were skipped."""
        return self.confidence * (1 - self.skipped / max(1, self.letters))


def find_lines(picture: Picture) -> list[Picture]:
    """The four corners of each, clockwise from its top left."""
    [[scores]] = _run("det", _centred(picture))
    cores = cv2.dilate((scores > _MAY_BE_TEXT).astype(np.uint8), np.ones((2, 2), np.uint8))
    lines = []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), angle = core = cv2.minAreaRect(outline)
        if min(width, height) >= _THINNEST_CORE and _mean_in(scores, core) >= _IS_TEXT:
            more = _GROWTH * width * height / (width + height)
            corners = cv2.boxPoints((centre, (width + more, height + more), angle))
            lines.append(_clockwise(np.clip(corners, 0, np.subtract(picture.shape[::-1], 1))))
    return lines


def read_line(crop: Picture) -> OcrLine:
    line = at_line_height(crop)
    return judged(characters_in(line, _PADDING), line)


def at_line_height(crop: Picture) -> Picture:
    # Narrowing a line would save up to a fifth of the time, but loses double letters and digits.
    width = math.ceil(LINE_HEIGHT * crop.shape[1] / len(crop))
    return np.asarray(cv2.resize(crop, (width, LINE_HEIGHT)))


def characters_in(line: Picture, most_padding: int = _SHORTEST_LINE) -> list[Character]:
    padding = np.clip(_SHORTEST_LINE - line.shape[1], 0, most_padding)
    [steps] = _run("rec", np.pad(_centred(line), ((0, 0), (0, padding))))
    return decoded(steps, _alphabet())


def judged(characters: list[Character], line: Picture) -> OcrLine:
    """Hold what was read against the line's ink."""
    letters = letters_of(line)
    characters = list(
        with_lost_spaces(with_commas(characters, line), letters.gaps, letters.wide_gaps)
    )
    text, confidence, doubted, *_ = line_of(characters)
    words = words_of(characters, letters, line.shape[1])
    doubted = doubted or has_unsure_handwriting(line, words)
    return OcrLine(text, confidence, doubted, words, len(letters.middles), tuple(characters))


def decoded(steps: Picture, alphabet: list[str]) -> list[Character]:
    """Each step along a line scores every character. The first is none, the last a space."""
    best = steps.argmax(axis=1)
    [starts] = np.nonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    if not len(starts):
        return []
    # A space may spread its score over the steps of its gap, and so win at none of them.
    is_spaced = 1 - np.multiply.reduceat(1 - steps[:, -1], starts) > _SPACE
    peaks = np.maximum.reduceat(steps[np.arange(len(best)), best] * (best != 0), starts)
    places = (starts + np.add.reduceat(best != 0, starts) / 2) * _STEP
    texts = [alphabet[at] for at in best[starts]]
    if len(texts) == 1 and texts[0] in _CASELESS:
        peaks[0] = min(1, peaks[0] + steps[starts[0], alphabet.index(texts[0].swapcase())])
    for at in _letters_amid_digits("".join(text[0] for text in texts)):
        # The model took the letter for a digit nearly as well, so its neighbours decide.
        digit = _LIKE_DIGITS[texts[at]]
        if (second := steps[starts[at], alphabet.index(digit)]) > _SECOND_CHOICE:
            texts[at], peaks[at] = digit, min(1, peaks[at] + second)
    characters = list(map(Character, texts, places.tolist(), peaks.tolist()))
    for at in np.flatnonzero(is_spaced[:-1])[::-1]:
        if not _NEEDS_NO_SPACE.search(texts[at] + texts[at + 1]):
            characters.insert(at + 1, Character(" ", float(places[at : at + 2].mean()), 1))
    return characters


def line_of(characters: list[Character]) -> OcrLine:
    confidence = fmean(c.confidence for c in characters) if characters else 0
    doubted = any(
        (text.isdecimal() and peak < _SURE_DIGIT)
        or (text.isalnum() and peak < _SURE_LETTER and confidence < _SURE_LINE)
        for text, _, peak in characters
    )
    written = "".join(c.text for c in characters).strip()
    return OcrLine(written, confidence, doubted or bool(_letters_amid_digits(written)))


def _letters_amid_digits(text: str) -> list[int]:
    """Return where a letter that looks like a digit stands within what is otherwise a number."""
    return [
        at
        for number in _NUMBER.finditer(text)
        if sum(map(str.isdecimal, number[0])) >= _FEWEST_DIGITS
        for at in range(*number.span())
        if text[at] in _LIKE_DIGITS
    ]


def _mean_in(scores: Picture, rectangle: cv2.typing.RotatedRect) -> float:
    corners = np.maximum(0, cv2.boxPoints(rectangle)).astype(np.int32)
    left, top, width, height = cv2.boundingRect(corners)
    patch = scores[top : top + height, left : left + width]
    inside = cv2.fillPoly(np.zeros(patch.shape, np.uint8), [corners - (left, top)], 1)
    return cv2.mean(patch, inside)[0]


def _clockwise(corners: Picture) -> Picture:
    left, right = (
        side[side[:, 1].argsort()] for side in np.split(corners[corners[:, 0].argsort()], 2)
    )
    return np.array([left[0], *right, left[1]])


def _centred(picture: Picture) -> Picture:
    """From -1 for black to 1 for white."""
    return picture.astype(np.float32) / 127.5 - 1


def _run(task: str, grey: Picture) -> Picture:
    session = _sessions()[task]
    [output] = session.run(None, {session.get_inputs()[0].name: np.stack([grey] * 3)[None]})
    return np.asarray(output)


@cache
def _alphabet() -> list[str]:
    listed = _sessions()["rec"].get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@cache
def _sessions() -> dict[str, ort.InferenceSession]:
    folder = Path(rapidocr.__file__).with_name("models")
    paths = {task: max(folder.glob(f"*_{task}_*.onnx"), default=None) for task in ("det", "rec")}
    if None in paths.values():
        raise ConfigError(f"RapidOCR's models are missing from {folder}. Install pdfmill again.")
    # The models take turns, so one pool of memory serves both.
    arena = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(arena, ort.OrtArenaCfg({}))
    options = ort.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Planning memory ahead pays only if the pictures are all of one size.
    options.enable_mem_pattern = options.enable_mem_reuse = False
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    options.log_severity_level = 4
    return {
        task: ort.InferenceSession(path, options, ["CPUExecutionProvider"])
        for task, path in paths.items()
    }
