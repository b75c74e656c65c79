import pytest

from pdfmill.converter.layout.markers import with_items_joined
from pdfmill.converter.layout.prose import Prose
from pdfmill.converter.page.sheet import Sheet
from tests.support.typeset import FULL, at, kinds, read, tags


def items(*lines):
    """Each line is its indent and its text."""
    spans = [at(100 + 14 * n, text, 100 + x) for n, (x, text) in enumerate(lines)]
    return [(b.level, b.marker, b.text) for b in read(*spans) if b.kind == "list_item"]


@pytest.mark.parametrize(
    "markers",
    [
        "1. 2.",
        "a) b)",
        "(i) (ii)",
        "xiv. xv.",
        "A. B.",
        "II. III.",
        "(A) (B)",
        "2.1 2.2",
        "1.1.1 1.1.2",
    ],
)
def test_numbers_and_letters_stay_with_their_items(markers):
    found = items(*((0, f"{marker} Lock up") for marker in markers.split()))
    assert found == [(0, marker, "Lock up") for marker in markers.split()]


@pytest.mark.parametrize("bullet", "•➔❑→▪–*")
def test_bullets_open_items(bullet):
    assert items((0, f"{bullet} Coat"), (0, f"{bullet} Boots")) == [
        (0, "", "Coat"),
        (0, "", "Boots"),
    ]


def test_a_box_to_tick_opens_an_item_unless_its_line_has_several():
    assert items((0, "[x] Keys"), (0, "[ ] Yes [x] No")) == [(0, "", "[x] Keys")]


@pytest.mark.parametrize(
    "text",
    ["A. Smith spoke", "2.5 Million came", "2.5 kg", "- 12.50", "3.2.2026", "– 3 –", "⇒ x = y"],
)
def test_what_only_looks_like_a_marker_stays_text(text):
    assert [(b.kind, b.text) for b in read(at(100, text))] == [("paragraph", text)]


def test_a_lone_clause_is_an_item_if_it_hangs_or_is_tagged():
    assert kinds(at(100, f"4.7 The {FULL}"), at(112, "them row out.", 125)) == ["list_item"]
    assert kinds(at(100, "4.7 Lock up", tag=tags("LI")[0])) == ["list_item"]


def test_a_clause_far_from_its_number_reads_whole():
    (block,) = read(at(100, "4.7"), at(100, f"The {FULL}", 170), at(112, "Them.", 170))
    assert (block.marker, block.text) == ("4.7", f"The {FULL} Them.")


def test_the_numbered_row_of_a_bill_keeps_its_cells():
    row = [at(0, "1.1"), at(0, "Digging", 130), at(0, "40.00", 300)]
    assert with_items_joined(row) == row


def test_clauses_nest_by_their_numbers_and_letters_by_their_indent():
    lines = (0, "1. Work"), (0, "1.1 Clean"), (20, "(a) bins"), (0, "1.2 Lock"), (0, "2. Pay")
    assert [level for level, *_ in items(*lines)] == [0, 1, 2, 1, 0]


def test_a_number_that_a_sentence_wraps_onto_opens_no_item():
    assert kinds(at(100, FULL), at(112, "12. That was all.")) == ["paragraph"]


def test_lists_side_by_side_are_not_nested():
    spans = [at(100, "• Stay", 50, 28), at(100, "• Move", 300, 28)]
    text = Prose(Sheet(600, 800, spans), 28, set())
    assert [block.level for block in text.blocks([[span] for span in spans])] == [0, 0]


def test_a_marker_is_one_phrase_with_its_item_but_not_with_a_far_cell():
    assert len(with_items_joined([at(0, "➔"), at(0, "Coat", 120)])) == 1
    assert len(with_items_joined([at(0, "➔"), at(0, "Coat", 220)])) == 2


def test_an_item_that_is_set_in_is_nested_but_not_a_number_that_is_set_flush_right():
    assert items((0, "• Fruit"), (18, "• Figs"))[1][0] == 1
    assert items((0, "100. Figs"), (10, "1. Dates"))[1][0] == 0


def test_a_paragraph_lies_within_an_item_only_under_its_text():
    item = at(100, "1. Open the gate.")
    assert read(item, at(120, "Then shut it.", 115))[1].within
    assert not read(item, at(120, "Then shut it."))[1].within


def test_numbers_that_stand_far_from_their_wrapped_items_stay_with_them():
    numbers, spans = ["10.9", "10.10", "10.11", "10.12"], []
    for n, number in enumerate(numbers):
        y = 100 + 30 * n
        spans += [at(y, number, 20), at(y, f"And {FULL}"), at(y + 12, "them row out.")]
    assert [block.marker for block in read(*spans)] == numbers
