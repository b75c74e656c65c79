"""An earlier OCR's layer held against the scan. A stand-in reads the lines again."""

from types import SimpleNamespace

import numpy as np
import pytest

from pdfmill.converter.ocr import lines
from pdfmill.converter.page.spans import Span


@pytest.mark.parametrize(
    ("layer", "seen", "is_wrong"),
    [
        ("Votes: 15,446.", "Votes: 15,446", False),
        ("Votes: 15.446", "Votes: 15,446", True),
        ("the loya~ crew", "the loyal crew", True),
        ("about ~15 boats", "about ~15 boats", False),
    ],
)
def test_a_changed_separator_or_a_letter_given_up_on_shows_a_wrong_layer(
    monkeypatch, layer, seen, is_wrong
):
    monkeypatch.setattr(lines, "read_box", lambda *_: seen)
    view = SimpleNamespace(width=99, height=99, render=lambda _: np.full((99, 99), 255, np.uint8))
    spans = [Span(layer, 10, 10, 90, 20, 10)]
    assert lines.is_contradicted(spans, view, 0, "rapidocr", ()) == is_wrong
