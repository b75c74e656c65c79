import pytest

from pdfmill.converter.layout.wrapping import inline
from pdfmill.model import Block, Cell, Style
from pdfmill.model.runs import styled
from tests.converter.document.pages import body, document
from tests.support.typeset import FULL, at

HYPHENATED = ("the conver-", "sion of the har-", "bour into a harbour")
"""Lines that show a typesetter who breaks words."""


def wrapped(*lines, justified=False, **look):
    lines = [*lines, FULL, FULL]
    widths = [410 - 20 * n * (not justified) for n in range(len(lines))]
    return inline([at(12 * n, line, width=widths[n], **look) for n, line in enumerate(lines)])


def word(head, tail, *elsewhere, justified=False):
    """Return what becomes of a word that a line's end broke, with other lines on a later page."""
    first = Block("paragraph", *wrapped(f"The {head}-", f"{tail} it", justified=justified))
    later = [Block("heading", "Later"), Block("paragraph", *wrapped(*elsewhere))]
    return document([first], later).markdown.split()[1]


@pytest.mark.parametrize("justified", [False, True])
@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "whole"),
    [
        ("har", "bour", "the Harbour", "harbour"),
        ("har", "bour", "two harbours", "harbour"),
        ("re", "cover", "we re-cover", "re-cover"),
        ("oak", "frame", "an oak-frame barn", "oak-frame"),
        ("conver", "sion", "", "conversion"),
        ("self", "service", "", "self-service"),
        ("domain", "experts", "experts in a domain", "domain-experts"),
        ("state-of", "the-art", "one of them", "state-of-the-art"),
        ("peer-re", "viewed", "it was reviewed", "peer-reviewed"),
        ("Anglo", "Saxon", "", "Anglo-Saxon"),
    ],
)
def test_the_whole_document_tells_whose_a_hyphen_is(head, tail, elsewhere, whole, justified):
    assert word(head, tail, elsewhere, justified=justified) == whole


def test_an_unknown_word_keeps_its_hyphen_only_where_no_typesetter_breaks_words():
    assert word("oak", "frame") == "oak-frame"
    assert word("vege", "table", justified=True) == "vegetable"
    assert word("Kreuz", "chen", *HYPHENATED) == "Kreuzchen"


def test_short_words_are_taken_for_syllables():
    assert word("for", "mat", "a mat for you", justified=True) == "format"


def test_a_hanging_hyphen_keeps_its_space():
    assert wrapped("pre-", "and post-war").text.startswith("pre- and post-war")


@pytest.mark.parametrize(
    ("head", "tail", "whole"), [("third", "party", "third-party"), ("conver", "sion", "conversion")]
)
def test_prose_cells_bold_type_and_page_ends_treat_a_hyphen_alike(head, tail, whole):
    lines = f"It is all left to a {head}-", f"{tail} of ours"
    last, first = (styled([(line, Style(italic=True))]) for line in lines)
    pages = [
        [Block("paragraph", *wrapped(*lines))],
        [Block("paragraph", *wrapped(*lines, bold=True))],
        [Block("table", rows=((Cell(*wrapped(*lines)),),))],
        [body().with_text(last)],
        [body().with_text(first)],
    ]
    markdown = document(*pages).markdown
    assert markdown.replace("*", "").count(f"a {whole} of ours") == 4
    assert f"a {whole}* *of ours*" in markdown
    assert "\xad" not in markdown


def test_a_typesetter_may_break_one_half_of_a_compound():
    assert word("social-jus", "tice", justified=True) == "social-justice"
