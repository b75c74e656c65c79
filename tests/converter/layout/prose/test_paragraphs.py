import pytest

from pdfmill.model.facts import Tag
from tests.support.typeset import FULL, at, kinds, limit, prose, read, tags, texts


def are_one(*spans):
    return len(read(*spans)) == 1


@limit(holds=[14.5], fails=[16])
def test_lines_are_one_paragraph_until_the_step_widens(value, expected):
    assert are_one(at(100, FULL), at(112, FULL), at(112 + value, "Them.")) == expected


@limit(holds=[15], fails=[18])
def test_a_column_that_shows_no_spacing_has_the_usual_one(value, expected):
    assert are_one(at(100, FULL), at(100 + value, "Them.")) == expected


@limit(holds=[24], fails=[32])
def test_double_spacing_is_still_one_paragraph(value, expected):
    assert are_one(*prose(100, step=value)) == expected


@limit(holds=[40], fails=[65])
def test_a_line_that_stops_short_ends_its_paragraph(value, expected):
    assert (
        are_one(at(100, FULL), at(112, "The end.", width=410 - value), at(124, "Then more"))
        == expected
    )


@limit(holds=[4], fails=[10])
def test_an_indent_after_a_full_stop_begins_a_paragraph(value, expected):
    assert (
        are_one(at(100, FULL), at(112, f"{FULL}."), at(124, "Then more", 100 + value)) == expected
    )


@limit(holds=[200], fails=[150])
def test_a_long_line_that_ends_no_sentence_goes_on(value, expected):
    found = read(at(100, "Sold to", width=value), at(112, "Mr Ash"), at(200, FULL))
    assert (len(found) == 2) == expected


@limit(holds=[9], fails=[8.3])
def test_a_line_in_another_size_is_another_paragraph(value, expected):
    assert are_one(at(100, FULL), at(112, "Them.", size=value)) == expected


@limit(holds=[30], fails=[55])
def test_an_entry_with_its_page_number_is_a_line_of_its_own(value, expected):
    assert are_one(at(100, FULL), at(100, "12", 510 + value), at(112, "Them.")) == expected


@limit(holds=[150], fails=[90])
def test_a_full_line_may_run_on_only_in_a_column_of_prose(value, expected):
    (block,) = read(at(100, "Mill Lane", width=value), at(112, "Derby", width=value))
    assert block.runs_on == expected


def test_a_large_figure_is_no_part_of_the_line_under_it():
    assert not are_one(at(100, "$4.2M", size=28), at(130, "up 8% on Q1"))


def test_the_wide_gap_of_a_justified_line_parts_nothing():
    assert are_one(at(100, "Web"), at(100, "based", 250), at(112, "hosting of code"))


def test_each_field_of_a_mail_has_its_line_though_it_wraps():
    lines = [f"From: {FULL}", "Sent: 11 May", f"To: {FULL}", "Stores", "Subject: Price"]
    found = texts(*(at(100 + 12 * n, line) for n, line in enumerate(lines)))
    assert found == [lines[0], lines[1], f"{lines[2]} Stores", lines[4]]


def test_a_line_that_is_all_code_may_end_a_sentence():
    assert kinds(at(100, FULL), at(112, "MAX_SIZE", code=True)) == ["paragraph"]


def test_small_code_does_not_make_its_line_small():
    row = [at(100, "See", width=18), at(101.6, "a_very_long_name", 119, 8, code=True)]
    assert read(*row)[0].font_size == 10


def test_tags_part_paragraphs_that_look_like_one():
    first, second = tags("P", "P")
    assert not are_one(at(100, f"{FULL}.", tag=first), at(112, "Then more", tag=second))


def test_tags_that_make_each_line_a_paragraph_are_overruled():
    assert are_one(*(at(100 + 12 * n, FULL, tag=tag) for n, tag in enumerate(tags("P", "P", "P"))))


def test_tagged_paragraphs_side_by_side_are_read_in_turn():
    left, right = tags("P", "P")
    spans = [
        at(100 + 12 * n, text, x, tag=tag)
        for x, tag, lines in ((100, left, ["Ash and", "oak."]), (300, right, ["Elm and", "yew."]))
        for n, text in enumerate(lines)
    ]
    assert texts(*spans) == ["Ash and oak.", "Elm and yew."]


@pytest.mark.parametrize(("x", "order"), [(400, ["Low.", "High."]), (100, ["High.", "Low."])])
def test_the_order_of_the_tags_holds_unless_it_goes_back_up_a_column(x, order):
    spans = at(100, "High.", x, tag=Tag("P", None, 2)), at(300, "Low.", tag=Tag("P", None, 1))
    assert texts(*spans) == order
