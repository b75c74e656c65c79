"""Another engine's page, held against our own reading of it."""

from dataclasses import replace

import pytest

from pdfmill.converter.document.checking import checked
from pdfmill.converter.document.quality import doubt
from pdfmill.converter.output.parsing import parse_inline
from pdfmill.model import Page, Survey
from tests.support.blocks import make_block

FIRST = "The tenant pays a rent of 1,250.00 on day 2 of each month, and repairs the roof."
SECOND = "Either side may end the lease with notice in writing."
ROWS = (("Item", "Price"), ("Oak worktop", "410"), ("Hinges", "-12"))


def at(top, text="", kind="paragraph", **fields):
    return make_block(kind, text, box=(72, top, 500, top + 12), **fields)


TABLE = at(300, kind="table", rows=ROWS)
OURS = (at(200, FIRST), TABLE, at(400, SECOND))


def page(theirs, ours=OURS, **survey):
    survey = Survey(blocks=tuple(ours), **survey)
    return Page(1, tuple(theirs), 600, 800, survey=survey, engine="other")


def warnings(theirs, ours=OURS, **survey):
    found = checked(page(theirs, ours, **survey)).warnings
    return [warning.message for warning in found if warning.code == "missing_text"]


def edited(blocks, old, new):
    def edit(text):
        return parse_inline(text.text.replace(old, new))

    return [block.rewritten(edit) for block in blocks]


@pytest.mark.parametrize(
    ("old", "new", "quoted"),
    [
        ("1,250.00", "1,280.00", "1,250.00"),
        ("1,250.00", "1,25000", "1,250.00"),
        ("day 2", "day", "2"),
        ("410", "41", "410"),
        ("-12", "-120", "12"),
        ("-12", "12", "-12"),
        (" may end the lease", "", "may end the lease"),
    ],
)
def test_a_changed_number_or_a_lost_run_of_words_is_warned_of(old, new, quoted):
    [warning] = warnings(edited(OURS, old, new))
    assert quoted in warning


def test_the_pages_own_number_does_not_cover_for_a_changed_digit():
    ours = (*OURS, at(770, "2"))
    assert warnings(edited(ours, "day 2", "day 7"), ours)


@pytest.mark.parametrize(
    ("block", "survey"),
    [
        (at(30, "Invoice 2291"), {}),
        (at(500, "Due: 2291"), {"figures": True}),
        (at(500, "x = 2291"), {}),
    ],
    ids=["in the margin", "beside a figure", "in an equation"],
)
def test_a_changed_digit_is_warned_of_wherever_it_is(block, survey):
    ours = (*OURS, block)
    assert warnings(edited(ours, "2291", "2281"), ours, **survey)


def test_a_line_that_the_page_has_twice_is_owed_twice_but_not_filled_in():
    result = checked(page(OURS, (*OURS, at(500, SECOND))))
    assert (result.blocks, len(result.warnings)) == (OURS, 1)


def test_a_line_is_missed_in_a_script_with_no_spaces():
    ours = [at(200, "借主は毎月末日までに賃料を支払い、屋根の修繕を行うものとする。")]
    assert warnings(edited(ours, "までに賃料を支払い", ""), ours)
    assert not warnings(edited(ours, "賃料", "賃 料"), ours)


@pytest.mark.parametrize("theirs", [(OURS[0], OURS[2]), OURS[1:], ()], ids=["table", "top", "all"])
def test_a_place_that_the_engine_left_empty_is_filled_and_says_so(theirs):
    result = checked(page(theirs))
    assert result.blocks == OURS
    [warning] = result.warnings
    assert (warning.code, "built-in engine" in warning.message) == ("missing_text", True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("side may end the lease with", "sidemayendtheleasewith"),
        ("may end the lease", "m ay e- nd t he lea- se"),
        ("notice in writing", "**NOTICE** in [writing](https://a.example/7)"),
        ("-12", "− 12"),
    ],
    ids=["spacing", "hyphens", "styles", "minus"],
)
def test_another_spelling_is_no_loss(old, new):
    assert not warnings(edited(OURS, old, new))


def test_another_order_ligatures_and_a_span_given_once_are_no_loss():
    cell = "From the first office floor"
    ours = at(300, kind="table", rows=(("Rent", "Rent"), ("a", "7"), (cell, "8"), (cell, "9")))
    theirs = [at(300, "7 8 9"), at(300, "Rent a From the ﬁrst oﬃce ﬂoor")]
    assert not warnings(theirs, [ours])


def test_margins_may_go():
    margins = (at(30, "Lease of 4 Sawpit Lane, 2026"), at(700, "12"), at(770, "Page 3 of 9"))
    assert not warnings(OURS, OURS + margins)
    assert warnings(OURS, (*OURS, at(600, "12")))


def test_a_formula_may_be_written_in_another_way():
    ours = (*OURS, at(500, "∑ x₁₂ = a b c d"))
    assert not warnings([*OURS, at(500, r"\sum x_{1 2} = abcd", "formula")], ours)
    assert not warnings([*OURS, at(500, "P x 1 2 ="), at(500, "d c b a")], ours, formulas=True)


def test_the_labels_of_a_figure_may_go_and_leave_no_doubt():
    labels = [
        at(top, "Rainfall 10 20 30 40 in the towns of the valley") for top in range(500, 700, 15)
    ]
    figure = make_block("image", box=(60, 490, 520, 710))
    illustrated = page([*OURS, figure], (*OURS, *labels), characters=700, inked=True)
    assert (checked(illustrated).warnings, doubt(illustrated)) == ((), None)
    assert doubt(replace(illustrated, blocks=OURS)).code == "little_text"
    assert not warnings(OURS, (*OURS, at(500, "10 20 30")), figures=True)


def test_a_description_covers_for_nothing():
    assert warnings([*OURS[:2], at(400, SECOND, "description")])


def test_a_block_of_hidden_text_goes_and_the_engines_others_stay():
    result = checked(page([at(100, "Say yes"), *OURS], hidden="Say yes"))
    assert (result.blocks, result.engine) == (OURS, "other")
    assert [warning.code for warning in result.warnings] == ["hidden_text"]


@pytest.mark.parametrize(
    ("ours", "theirs", "hidden"),
    [
        ("It is [redacted] a year.", "It is 88,000 a year.", "88,000"),
        ("Pay in ~~30~~ 45 days.", "Pay in 3045 days.", ""),
        ("", "Only this", "Only this"),
    ],
    ids=["hidden", "struck", "nothing shown"],
)
def test_text_that_does_not_stand_gives_way_to_our_reading(ours, theirs, hidden):
    own = [at(200, ours)] * bool(ours)
    described = at(500, "[A chart]", "description")
    result = checked(page([at(200, theirs), described], own, hidden=hidden))
    assert result.blocks == (*own, described)
