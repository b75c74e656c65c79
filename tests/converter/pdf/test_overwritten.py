import pytest

from tests.support.drawn import document_of


def corrected(new, turned=False):
    def draw(paper):
        if turned:
            paper.transform(0, 1, -1, 0, 900, 0)
        paper.write(72, 400, "Due: 1,200")
        paper.box(95, 391, 28, 12, grey=1)
        paper.write(72 + paper.stringWidth("Due: "), 400, new)

    return draw


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("new", ["1,900", "1,205", "7,200"])
def test_a_figure_that_is_whited_out_and_typed_again_is_read_whole(new, turned):
    document = document_of(corrected(new, turned))
    assert document.markdown == f"Due: {new}"
    assert [warning.code for warning in document.warnings] == ["hidden_text"]


def test_both_figures_are_whole_if_hidden_text_is_kept():
    markdown = document_of(corrected("1,900"), keep_hidden=True).markdown
    assert markdown.split() == ["Due:", "1,200", "1,900"]


def test_text_that_is_covered_and_painted_again_is_read_once_with_no_warning():
    def draw(paper):
        paper.write(72, 100, "Berth 14 costs 1100")
        paper.box(70, 90, 120, 14, grey=0.9)
        paper.write(72, 100, "Berth 14 costs 1100")

    document = document_of(draw)
    assert (document.markdown, document.warnings) == ("Berth 14 costs 1100", ())


def test_each_of_several_corrections_is_read_whole():
    rows = range(100, 800, 14)

    def draw(paper):
        for y in rows:
            paper.write(72, y, "1,200")
            paper.box(70, y - 9, 30, 12, grey=1)
            paper.write(72, y, f"1,{y}")

    assert document_of(draw).markdown.split() == [f"1,{y}" for y in rows]
