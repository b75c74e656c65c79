"""What people add to a page, when the engine leaves it out, as all but the built-in one do."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.constants import AnnotationFlag

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.opening.inspect import inspect
from pdfmill.converter.pdf.view import views
from pdfmill.converter.reader import page_of, read_layer
from tests.support.drawn import TIDES, drawn, saved


def lines_of(pdf):
    path = saved(pdf)
    layers = (read_layer(v, keep_hidden=False, filled_in=False) for v in views(path, [1], None))
    document = assemble(list(map(page_of, layers)), inspect(path, [], 1, use_pypdf=True)[0])
    return list(filter(None, document.markdown.splitlines()))


@pytest.mark.parametrize("text", ["4,500 pounds for Zoé", "No"])
def test_text_added_with_a_viewer_follows_what_it_stands_beside(text):
    def draw(paper):
        paper.write(72, 100, "Agreed? Yes or No:")
        paper.write(72, 200, TIDES, width=400)

    writer = PdfWriter(io.BytesIO(drawn(draw)))
    writer.add_annotation(0, FreeText(text=text, rect=(160, 738, 400, 756)))
    hidden = FreeText(text="Struck out", rect=(72, 400, 400, 420))
    hidden.flags = AnnotationFlag.HIDDEN
    writer.add_annotation(0, hidden)
    writer.write(pdf := io.BytesIO())
    assert lines_of(pdf.getvalue()) == ["Agreed? Yes or No:", text, TIDES]


@pytest.mark.parametrize(("box_at", "word_at"), [(0, 20), (54, 0)], ids=["before", "after"])
def test_a_tick_is_named_by_the_words_beside_its_own_box(box_at, word_at):
    def draw(paper):
        for x, word in [(100, "Brazil nuts"), (200, "Goat's milk"), (300, "Duck eggs")]:
            ticked = word == "Goat's milk"
            paper.acroForm.checkbox(name=f"q{x}a1", checked=ticked, x=x + box_at, y=738, size=14)
            paper.write(x + word_at, 100, word)

    assert [line for line in lines_of(drawn(draw)) if "checked" in line] == [
        "- Goat's milk: checked"
    ]


@pytest.mark.parametrize(
    ("name", "values", "line"),
    [
        ("Group1", ["Choice1", "Choice2"], '- Choice2 (selected, beside "No")'),
        ("Group1", ["Ja", "Nein"], '- Nein (selected, beside "No")'),
        ("Smoker", ["0", "1"], '- Smoker: 1 (selected, beside "No")'),
        ("Smoker", ["Daily", "Never"], "- Smoker: Never (selected)"),
    ],
)
def test_a_choice_that_is_only_numbered_comes_with_its_printed_words(name, values, line):
    def draw(paper):
        for x, word, value in zip((72, 172), ("Yes", "No"), values, strict=True):
            paper.acroForm.radio(name=name, value=value, selected=word == "No", x=x, y=738, size=14)
            paper.write(x + 20, 100, word)

    assert lines_of(drawn(draw))[-1] == line


def test_a_tick_midway_between_two_words_is_given_to_neither():
    def draw(paper):
        paper.write(72, 100, "Yes")
        paper.acroForm.checkbox(name="Smoker1", checked=True, x=95, y=738, size=14)
        paper.write(115, 100, "No")

    assert lines_of(drawn(draw))[-1] == "- Smoker1: checked"


def test_a_note_does_not_replace_the_words_that_it_quotes():
    writer = PdfWriter(io.BytesIO(drawn(lambda paper: paper.write(72, 100, "Payment Terms"))))
    writer.add_annotation(0, FreeText(text="Rename Payment Terms", rect=(145, 738, 400, 756)))
    writer.write(pdf := io.BytesIO())
    assert lines_of(pdf.getvalue()) == ["Payment Terms", "Rename Payment Terms"]
