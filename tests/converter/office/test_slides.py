import struct

import pytest

from pdfmill.converter.office.pictures import may_hold_text
from tests.support.office import chart, drawn_text, frame, points, pptx, reading, shape, xml


def charted(*series):
    markdown, codes, _ = reading(pptx(frame('<c:chart r:id="chart"/>'), chart=chart(*series)))
    assert not codes
    return [line for line in markdown.splitlines() if "---" not in line]


def test_a_gap_in_a_chart_moves_no_value_and_each_reads_as_its_format_shows_it():
    months = points("cat", [46023, 46054, 46082], "mmm-yy")
    let = points("tx", ["Let"]) + months + points("val", [0.62, None, 0.88], "0%")
    depth = points("tx", ["Depth"]) + months + points("val", ["2.2000000000000002", 4], "General")
    assert charted(let, depth) == [
        "|  | Let | Depth |",
        "| 2026-01 | 62% | 2.2 |",
        "| 2026-02 |  | 4 |",
        "| 2026-03 | 88% |  |",
    ]


def test_each_series_of_a_scatter_chart_keeps_its_own_pairs():
    first, second = (
        points("tx", [name]) + points("xVal", [x], "General") + points("yVal", [y], "General")
        for name, x, y in (("Petrel", 4, 11.5), ("Tern", 6, 19.25))
    )
    assert charted(first, second) == [
        "|  | Petrel |",
        "| 4 | 11.5 |",
        "",
        "|  | Tern |",
        "| 6 | 19.25 |",
    ]


@pytest.mark.parametrize(
    ("lower_height", "order"),
    [(3000, "A under-A B under-B"), (500, "A B under-A under-B")],
    ids=["heads over bodies", "labels beside values"],
)
def test_shapes_are_read_by_their_places(lower_height, order):
    lower = (shape(f"under-{n}", x, 700, height=lower_height) for n, x in (("B", 3000), ("A", 0)))
    content = pptx("".join(lower) + shape("B", 3000) + shape("A"))
    assert reading(content).markdown.split() == order.split()


def test_white_text_is_seen_over_a_dark_shape_and_nothing_is_seen_beside_the_slide():
    shapes = shape("", 0, 0, 9000, 2000, ground="000080") + shape("Seen", colour="FFFFFF")
    shapes += shape("White", y=4000, colour="FFFFFF") + shape("Beside", x=12_000)
    assert reading(pptx(shapes))[:2] == ("Seen", {"hidden_text"})


def test_smart_art_is_a_list():
    point = '<dgm:pt modelId="{0}"><dgm:t>{1}</dgm:t></dgm:pt>'.format
    data = point(1, drawn_text("Board")) + point(2, drawn_text("Yard"))
    data = xml("dgm:dataModel", data + '<dgm:cxn srcId="1" destId="2"/>')
    content = pptx(frame('<dgm:relIds r:dm="diagramData"/>'), diagramData=data)
    assert reading(content)[:2] == ("- Board\n  - Yard", set())


def test_a_drawn_picture_may_hold_text_however_small_it_is():
    header = struct.pack("<2I8i4s", 1, 88, 0, 0, 90, 20, 0, 0, 2400, 500, b" EMF")
    assert may_hold_text(header + bytes(44))
