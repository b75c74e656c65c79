"""OCR by RapidOCR, with the models that come in its wheel."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr
from rapidocr.utils.process_img import get_rotate_crop_image

from pdfmill.errors import ConfigError
from pdfmill.reading.ocr.picture import Lettering, Phrase, Picture, ink, turned

_LETTER = 9
"""Finding lines costs by the pixel, and needs letters only this many pixels high."""
_MARGIN = 64
"""Pixels of paper that are kept around the ink."""
_SAMPLES, _SAMPLE_LENGTH = 5, 10
"""How many lines are read to tell which end is up, and how many times their height of each."""
_SURE, _SURER = 0.97, 0.05
"""The confidence that settles it, and by how much the other way up must otherwise beat it."""
_SIDES = 1280, 2560
"""The least and the most pixels on the long side for that."""


def read(picture: Picture, letters: Lettering) -> tuple[int, list[Phrase]]:
    """The quarter turns anticlockwise that set the picture upright, and what it then says."""
    boxes = _find(picture, letters)
    if turns := _turns(picture, boxes):
        picture = turned(picture, turns)
        boxes = _find(picture, letters)
    readings = _recognise([get_rotate_crop_image(picture, box.copy()) for box in boxes])
    return turns, [
        Phrase(text, _level_box(box), confidence)
        for box, (text, confidence) in zip(boxes, readings, strict=True)
    ]


@cache
def _engine() -> Any:
    # Given no path, RapidOCR would download a model that it misses.
    models = Path(rapidocr.__file__).with_name("models")
    paths = {
        task: max(models.glob(f"*_{task.lower()}_*.onnx"), default=None) for task in ("Det", "Rec")
    }
    if None in paths.values():
        raise ConfigError(f"RapidOCR's models are missing from {models}. Install pdfmill again.")
    return rapidocr.RapidOCR(
        params={
            **{f"{task}.model_path": str(path) for task, path in paths.items()},
            "Global.log_level": "critical",
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            "Det.limit_side_len": _SIDES[1],
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line, and gains nothing.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": int(
                os.environ.get("OMP_NUM_THREADS", -1)
            ),
        }
    )


def _find(picture: Picture, letters: Lettering) -> list[Picture]:
    """The four corners of each line of text, clockwise from its top left."""
    x, y, width, height = cv2.boundingRect(ink(picture))
    if not width:
        return []
    corner = np.maximum(0, (x - _MARGIN, y - _MARGIN))
    written = picture[corner[1] : y + height + _MARGIN, corner[0] : x + width + _MARGIN]
    full = np.array(written.shape[::-1])
    side = min(full.max(), np.clip(full.max() * _LETTER / letters.height, *_SIDES))
    size = np.maximum(1, np.round(full * side / full.max() / 32).astype(int)) * 32
    small = cv2.resize(written, size, interpolation=cv2.INTER_AREA)
    try:
        _, found = _engine().detect_and_crop(cv2.cvtColor(small, cv2.COLOR_GRAY2BGR), {})
    except rapidocr.main.RapidOCRError:
        return []
    return list((found.boxes * (full / size) + corner).astype(np.float32))


def _recognise(crops: list[Picture]) -> list[tuple[str, float]]:
    if not crops:
        return []
    # Squeezing the lines to 3/4 of their width saves a sixth of the time, but loses 2% of figures.
    read = _engine().recognize_txt([cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR) for crop in crops])
    return list(zip(read.txts, map(float, read.scores), strict=True))


def _turns(picture: Picture, boxes: list[Picture]) -> int:
    """The boxes' shape tells which way the lines run, and reading a few tells which end is up."""
    extents = [np.ptp(box, axis=0) for box in boxes]
    across = sum(w for w, h in extents if w > 2 * h)
    sideways = sum(h for w, h in extents if h > 2 * w) > across
    longest = sorted(range(len(boxes)), key=lambda at: -extents[at][int(sideways)])
    # Cropping turns a tall box anticlockwise.
    crops = [get_rotate_crop_image(picture, boxes[at].copy()) for at in longest[:_SAMPLES]]
    samples = [crop[:, : _SAMPLE_LENGTH * len(crop)] for crop in crops]
    as_is = sum(confidence for _, confidence in _recognise(samples))
    if as_is >= _SURE * len(samples):
        return int(sideways)
    flipped = sum(confidence for _, confidence in _recognise([turned(s, 2) for s in samples]))
    return int(sideways) + 2 * (flipped > as_is + _SURER * len(samples))


def _level_box(corners: Picture) -> tuple[float, float, float, float]:
    """A box of the line's own height, however it slopes."""
    xs, ys = corners.T.tolist()
    return min(xs), (ys[0] + ys[1]) / 2, max(xs), (ys[2] + ys[3]) / 2
