import pytest

from pdfmill.model.facts import Rule, Tag
from tests.support.typeset import at, prose, read

WROTE = at(80, "On Monday, Ann wrote:")


def depths(*spans, **drawn):
    return [block.quoted for block in read(*spans, **drawn)]


def test_typed_prefixes_are_the_levels_of_a_thread():
    found = read(WROTE, at(92, "> Fine."), at(104, ">"), at(116, "> > Price?"))
    assert [(b.quoted, b.text) for b in found[1:]] == [(1, "Fine."), (2, "Price?")]


@pytest.mark.parametrize("lines", [["> 50", "> 100"], [">>> go()", ">>> stop()"]])
def test_limits_and_prompts_are_no_prefixes(lines):
    found = read(WROTE, *(at(100 + 40 * n, line) for n, line in enumerate(lines)))
    assert [(b.quoted, b.text) for b in found[1:]] == [(0, line) for line in lines]


def test_a_tagged_quotation_is_one():
    assert depths(at(100, "Fine.", tag=Tag("P", Tag("BlockQuote")))) == [1]


def test_neither_an_indent_nor_a_line_beside_text_makes_a_quotation():
    assert depths(WROTE, *prose(100, x=130), vertical=[Rule(120, 98, 150)]) == [0, 0]
