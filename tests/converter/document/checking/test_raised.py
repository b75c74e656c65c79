import pytest

from pdfmill.converter.document.checking.raised import with_raised
from pdfmill.model import Page, Survey
from tests.support.blocks import make_block, markdown_of


def mended(read, shown):
    def paragraphs(text):
        return tuple(make_block("paragraph", part) for part in text.split("\n"))

    page = with_raised(Page(1, paragraphs(read), survey=Survey(blocks=paragraphs(shown))))
    return "\n".join(markdown_of(block) for block in page.blocks)


@pytest.mark.parametrize(
    ("read", "shown"),
    [
        ("about 10 6 cells in 50 m 2 .", "about 10⁶ cells in 50 m²."),
        ("about 106 cells", "about 10⁶ cells"),
        ("down to 10 - 3 of H 2 SO 4 , or so", "down to 10⁻³ of H₂SO₄, or so"),
        ("It cost 50. 4 Then 4 more came", "It cost 50.⁴ Then 4 more came"),
        ("the **Center** 1 reports 1 million", "the **Center**¹ reports 1 million"),
        ("상해 1) 나 재해 2) 로 보아야", "상해¹⁾나 재해²⁾로 보아야"),
        ("(as the law says 2 ) and so", "(as the law says²) and so"),
        ("up to 1 /4 of 14 C", "up to ¹/4 of ¹⁴C"),
        ("CO 2\nCO 2", "CO₂\nCO₂"),
    ],
)
def test_a_figure_is_set_as_the_page_shows_it(read, shown):
    assert mended(read, shown) == shown


@pytest.mark.parametrize(
    ("read", "shown"),
    [
        ("m 2\nfrom 2 towns", "m²\nfrom 2 towns"),
        ("m 2\nfrom 2 towns", "m²"),
        ("about 10 8 cells", "about 10⁶ cells"),
        ("down to 10 3 of it", "down to 10⁻³ of it"),
        ("about 10⁶ cells", "about 10⁶ cells"),
        ("see `m2` or [it](https://a.example/m2)", "m²"),
        ("about 10\n6 cells", "about 10⁶ cells"),
    ],
)
def test_in_doubt_nothing_changes(read, shown):
    assert mended(read, shown) == read


def test_cells_are_mended_too():
    def table(unit):
        return (make_block("table", rows=(("Room", unit), ("Hall", "2"))),)

    page = Page(1, table("Area (m 2 )"), survey=Survey(blocks=table("Area (m²)")))
    assert with_raised(page).blocks == table("Area (m²)")
