import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.support.drawn import document_of

LINE = "the wheel turns all day and the stones grind what the farmers bring"


@pytest.mark.parametrize(("bottom", "stays"), [(790, False), (500, True)])
def test_a_page_number_beside_the_last_line_is_no_part_of_it(bottom, stays):
    def draw(paper):
        for row in range(8):
            paper.write(72, bottom - 84 + 12 * row, LINE)
        paper.write(86 + stringWidth(LINE, "Helvetica", 10), bottom, "45", font="Helvetica-Bold")

    document = document_of(draw)
    assert ("45" in document.markdown, list(document.warnings)) == (stays, [])


@pytest.mark.parametrize(("second", "stays"), [("5", False), ("9", True)])
def test_the_numbers_of_an_old_page_break_leave_the_sentence(second, stays):
    def draw(paper):
        for y in (*range(300, 360, 12), *range(412, 472, 12)):
            paper.write(72, y, LINE)
        paper.write(230, 388, "4")
        paper.write(80, 400, second)

    markdown = document_of(draw).markdown
    assert ("4" in markdown, second in markdown) == (stays, stays)
