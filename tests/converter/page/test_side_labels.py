"""Labels that are set sideways beside the sections of a form."""

from tests.support.drawn import ORCHARD, TIDES, document_of


def sideways(paper, x, foot, text):
    paper.saveState()
    paper.translate(x, paper.height - foot)
    paper.rotate(90)
    paper.write(0, paper.height, text)
    paper.restoreState()


def sections(paper):
    paper.write(50, 100, TIDES, width=150)
    paper.write(50, 300, ORCHARD, width=150)


def test_each_side_label_goes_before_the_lines_beside_it():
    def draw(paper):
        sections(paper)
        sideways(paper, 42, 125, "Water")
        sideways(paper, 42, 325, "Fruit")

    assert document_of(draw).markdown.split("\n\n") == ["Water", TIDES, "Fruit", ORCHARD]


def test_a_tab_at_the_edge_of_the_page_is_no_side_label():
    def draw(paper):
        sections(paper)
        sideways(paper, 18, 125, "Almanac")

    assert "Almanac" not in document_of(draw).markdown


def test_a_boxed_number_is_no_empty_box_of_a_side_label():
    def draw(paper):
        sections(paper)
        paper.box(32, 80, 12, 12, stroke=1, fill=0)
        paper.write(35, 90, "7")
        sideways(paper, 42, 125, "Water")

    assert "[ ]" not in document_of(draw).markdown
