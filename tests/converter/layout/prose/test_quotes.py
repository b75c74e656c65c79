import pytest

from pdfmill.model.facts import Rule, Shape, Tag
from tests.support.typeset import at, limit, prose, read

WROTE = at(80, "On Monday, Ann wrote:")


def depths(*spans, **drawn):
    return [block.quoted for block in read(*spans, **drawn)]


def test_each_bar_is_a_level_of_the_thread():
    bars = [Rule(102, 98, 140), Rule(112, 128, 140)]
    assert depths(WROTE, at(100, "Fine.", 110), at(130, "Price?", 120), vertical=bars) == [0, 1, 2]


@limit(holds=[20], fails=[35])
def test_a_bar_is_close_to_its_text(value, expected):
    assert (
        depths(WROTE, at(100, "Fine.", 100 + value), vertical=[Rule(100, 98, 112)])[1] == expected
    )


@limit(holds=[5], fails=[9])
def test_a_bar_is_thin(value, expected):
    bar = Shape((100, 98, 100 + value, 112), 0, (200, 200, 200, 255))
    assert depths(WROTE, at(100, "Fine.", 115), shapes=[bar])[1] == expected


def test_the_side_of_a_frame_and_a_change_bar_in_the_margin_are_no_bars():
    frame = {"vertical": [Rule(102, 98, 112)], "horizontal": [Rule(98, 102, 500)]}
    assert depths(WROTE, at(100, "Fine.", 110), **frame) == [0, 0]
    assert depths(WROTE, vertical=[Rule(85, 78, 92)]) == [0]


def test_an_axis_and_the_two_sides_of_a_panel_are_no_bars():
    text = WROTE, at(100, "Fine.", 110)
    assert depths(*text, vertical=[Rule(102, 98, 300)]) == [0, 0]
    assert depths(*text, vertical=[Rule(102, 98, 112), Rule(500, 98, 112)]) == [0, 0]


@limit(holds=[80], fails=[120])
def test_a_drawing_has_no_bars(value, expected):
    hatching = [Rule(300, 200 + 2 * n, 220 + 2 * n) for n in range(value)]
    assert (
        depths(WROTE, at(100, "Fine.", 110), vertical=[Rule(102, 98, 112), *hatching])[1]
        == expected
    )


def test_typed_prefixes_are_levels_too():
    found = read(WROTE, at(92, "> Fine."), at(104, ">"), at(116, "> > Price?"))
    assert [(b.quoted, b.text) for b in found[1:]] == [(1, "Fine."), (2, "Price?")]


@pytest.mark.parametrize("lines", [["> 50", "> 100"], [">>> go()", ">>> stop()"]])
def test_limits_and_prompts_are_no_prefixes(lines):
    found = read(WROTE, *(at(100 + 40 * n, line) for n, line in enumerate(lines)))
    assert [(b.quoted, b.text) for b in found[1:]] == [(0, line) for line in lines]


@limit(holds=[20, 70], fails=[10, 100])
def test_a_passage_set_in_under_its_announcement_is_quoted(value, expected):
    assert depths(WROTE, *prose(100, x=100 + value))[1] == expected


def test_a_tagged_quotation_is_one():
    assert depths(at(100, "Fine.", tag=Tag("P", Tag("BlockQuote")))) == [1]
