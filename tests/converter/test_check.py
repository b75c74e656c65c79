from dataclasses import replace

import pytest

from pdfmill.converter import reader
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Text
from tests.support.drawn import drawn, read_page


def warnings_if_the_layout(change, monkeypatch):
    lay_out = reader.lay_out

    def faulty(sheet):
        return [block.with_text(Text(change(block.text))) for block in lay_out(sheet)]

    def draw(paper):
        paper.write(72, 100, "The dues were paid.")
        paper.write(200, 300, "Balance: -1,200 < 9")

    monkeypatch.setattr(reader, "lay_out", faulty)
    return read_page(drawn(draw)).warnings


@pytest.mark.parametrize(("old", "new"), [("00", "0"), ("-", ""), (",", ""), ("<", "≤")])
def test_a_digit_or_a_sign_that_goes_with_no_record_is_warned_of_at_its_place(
    old, new, monkeypatch
):
    [warning] = warnings_if_the_layout(lambda text: text.replace(old, new), monkeypatch)
    assert (warning.page, warning.code) == (1, "missing_text")
    assert "at (200, 292) points" in warning.message


def test_a_change_with_a_record_gets_no_warning(monkeypatch):
    def change(text):
        if "-" in text:
            record(Reason.HYPHEN, "-", "", (0, 0, 1, 1))
        return text.replace("-", "")

    assert not warnings_if_the_layout(change, monkeypatch)


def test_a_word_that_is_lost_before_the_layout_is_warned_of(monkeypatch):
    visibility_of = reader.visibility_of

    def faulty(reading):
        seen = visibility_of(reading)
        return seen._replace(facts=replace(seen.facts, words=seen.facts.words[:1]))

    monkeypatch.setattr(reader, "visibility_of", faulty)
    assert [w.code for w in warnings_if_the_layout(str, monkeypatch)] == ["missing_text"]
