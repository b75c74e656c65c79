"""What is painted over a page's text: a copy of it, or a tick."""

import pytest

from tests.support.drawn import drawn, read_page, remapped, texts


def test_a_copy_that_is_cut_at_another_place_is_read_once():
    def draw(paper):
        paper.write(72, 100, "Unit 8. Tides", 13)
        for at in range(6):  # PDFium itself drops a copy that follows at once.
            paper.write(72, 130 + 12 * at, "The boats lie in the mud.")
        paper.setFillGray(0.1)
        paper.write(72, 100, "Unit 8", 13)
        paper.setFillGray(0.2)
        paper.write(72 + paper.stringWidth("Unit 8", "Helvetica", 13), 100, ". Tides", 13)

    page = read_page(drawn(draw), ocr="off")
    assert (texts(page)[0], page.warnings) == ("Unit 8. Tides", ())


@pytest.mark.parametrize(("left", "text"), [(122, "[ ] Tea [x] Milk"), (222, "[ ] Tea [ ] Milk")])
def test_a_tick_that_is_drawn_over_a_typed_box_ticks_it(left, text):
    def draw(paper):
        paper.write(72, 100, "Drinks")
        for x, label in (72, "Tea"), (122, "Milk"):
            paper.write(x, 130, "#", font="Courier")
            paper.write(x + 9, 130, label)
        tick, y = paper.beginPath(), paper.height - 130
        tick.moveTo(left, y + 4)
        tick.lineTo(left + 3, y)
        tick.lineTo(left + 9, y + 9)
        paper.drawPath(tick)

    page = read_page(remapped(drawn(draw), {"#": "☐"}), ocr="off")
    assert " ".join(texts(page)) == f"Drinks {text}"
