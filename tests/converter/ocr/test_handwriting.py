import cv2
import numpy as np

from pdfmill.converter.ocr.recognition.handwriting import has_unsure_handwriting
from pdfmill.converter.ocr.recognition.letters import OcrWord

PRINTED = [(16, 36), (16, 36), (8, 36), (16, 36), (16, 42), (8, 36)]
WRITTEN = [(14, 38), (20, 35), (6, 41), (17, 33), (23, 41), (10, 36)]


def is_doubted(letters, confidence):
    """Each letter is a loop from its top to its foot, on a form's line."""
    line = np.full((48, 200), 255, np.uint8)
    line[42:44] = 0
    for at, (top, foot) in enumerate(letters):
        cv2.rectangle(line, (20 + 26 * at, top), (36 + 26 * at, foot - 2), 0, 2)
    return has_unsure_handwriting(line, [OcrWord("Towalo", 20, 170, confidence)])


def test_a_fairly_sure_word_is_doubted_if_it_is_written_by_hand():
    assert is_doubted(WRITTEN, 0.8)


def test_print_and_handwriting_that_is_read_surely_are_not():
    assert not is_doubted(PRINTED, 0.8)
    assert not is_doubted(WRITTEN, 0.99)
