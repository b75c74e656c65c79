import pytest

from pdfmill.converter.layout import lay_out
from pdfmill.converter.layout.prose import across_columns
from pdfmill.converter.page.sheet import Sheet
from pdfmill.model.facts import Rule, Rules
from tests.support.blocks import make_block
from tests.support.drawn import TIDES, document_of
from tests.support.typeset import at, prose, read

CITING = [*prose(100, 8), at(220, "It cost 4,500¹ in all,² or more*.")]
RULE = Rule(640, 100, 220)


def notes(*spans, **drawn):
    return [(b.marker, b.text) for b in read(*CITING, *spans, **drawn) if b.kind == "footnote"]


@pytest.mark.parametrize(
    ("line", "mark"),
    [
        ("¹Less tax.", "1"),
        ("1 Less tax.", "1"),
        ("2. Less tax.", "2"),
        ("* Less tax.", "*"),
        ("¹⁾ Less tax.", "1"),
    ],
)
def test_small_print_that_opens_with_a_cited_mark_is_a_footnote(line, mark):
    assert notes(at(650, line, size=8)) == [(mark, "Less tax.")]


@pytest.mark.parametrize("line", ["Registered in England.", "3 Mill Lane, Corvale", "⁷Not cited."])
def test_other_small_print_is_none(line):
    assert notes(at(650, line, size=8), horizontal=[RULE]) == []


def test_a_numbered_list_in_the_body_is_none():
    assert notes(at(300, "1. Open the gate."), at(312, "2. Shut it.")) == []


def test_a_note_has_its_further_paragraphs_but_not_the_footer():
    lines = (650, "¹Less tax."), (660, "And duty."), (670, "²At most."), (760, "Harbour board")
    found = notes(*(at(y, text, size=8) for y, text in lines), horizontal=[RULE])
    assert found == [("1", "Less tax. And duty."), ("2", "At most.")]


def test_a_note_does_not_part_a_sentence_that_goes_on_in_the_next_column():
    first = make_block("paragraph", "They shut the stables and sold", box=(50, 500, 250, 600))
    note = make_block("footnote", "In May.", marker="1", box=(50, 620, 250, 630))
    rest = make_block("paragraph", "their hay.", box=(300, 50, 500, 60))
    assert [block.text for block in across_columns([first, note, rest])] == [
        f"{first.text} their hay.",
        "In May.",
    ]


def test_numbers_that_hang_before_their_notes_make_no_table():
    spans = [
        at(650 + 12 * n, text, x, 8)
        for n in (0, 1)
        for x, text in ((100, f"{n + 1}"), (117, "Paid in full."))
    ]
    blocks = lay_out(Sheet(600, 800, [*CITING, *spans], Rules([RULE, RULE._replace(at=640.5)])))
    assert [block.marker for block in blocks if block.kind == "footnote"] == ["1", "2"]


def test_a_note_with_a_level_number_is_small():
    assert notes(at(650, "1 Less tax.", size=8))


def test_a_numbered_line_of_the_body_is_no_note():
    assert not notes(at(650, "1 Less tax."))
    assert not notes(at(650, "1 Less tax."), horizontal=[Rule(640, 100, 510)])
    assert not notes(at(400, "1 Less tax.", size=8), *prose(430))


def test_a_page_number_beside_a_running_foot_is_no_note():
    assert not notes(at(760, "1", size=8), at(760, "Harbour board", 450, size=8))


def test_raised_numbers_keep_their_notes_across_a_tab():
    def draw(paper):
        paper.write(72, 100, f"{TIDES} They are paid yearly¹ and in advance².", width=400)
        for y, mark, note in (700, "1", "Or monthly, by agreement."), (712, "2", "On the first."):
            paper.write(72, y - 4, mark, size=6.5)
            paper.write(108, y, note)

    notes = "[^1]: Or monthly, by agreement.\n\n[^2]: On the first."
    assert document_of(draw).markdown.endswith(notes)


def test_stars_for_words_that_were_withheld_cite_no_note():
    def draw(paper):
        paper.write(72, 100, f"{TIDES} The fee is [**] a year.", width=400)
        paper.write(72, 780, "** Withheld at the board's request.", size=8)

    assert r"The fee is [\*\*] a year." in document_of(draw).markdown
