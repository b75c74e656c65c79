import pytest

from tests.support.typeset import at, kinds, limit, prose, read, tags


def is_heading(*spans):
    return kinds(*spans, *prose(400, 12)) == ["heading", "paragraph"]


@limit(holds=[11.5], fails=[11])
def test_larger_type_is_a_heading(value, expected):
    assert is_heading(at(100, "Tides", size=value)) == expected


@pytest.mark.parametrize("text", ["सूचना", "ประกาศ", "概要", "UX"])
def test_a_heading_may_be_in_any_script(text):
    assert is_heading(at(100, text, size=14))


@pytest.mark.parametrize("text", ["Table 2 Tides", "We sail at noon.", "x = 12", "1,250"])
def test_not_all_that_is_bold_is_one(text):
    assert not is_heading(at(100, text, bold=True))


@limit(holds=[(10, 80), (14, 180)], fails=[(10, 110), (14, 240)])
def test_a_heading_is_short(value, expected):
    size, letters = value
    assert is_heading(at(100, "T" * letters, size=size, bold=True, width=400)) == expected


@limit(holds=[5], fails=[6])
def test_what_is_tagged_as_a_heading_is_one_unless_it_is_a_paragraph(value, expected):
    (tag,) = tags("H3")
    first = read(*prose(100, value, tag=tag))[0]
    assert ((first.kind, first.level, first.tagged) == ("heading", 3, True)) == expected


def test_beside_tagged_headings_a_bold_line_is_none():
    heading, line = tags("H2", "P")
    spans = at(100, "Tides", tag=heading), at(130, "Note", bold=True, tag=line), *prose(160)
    assert kinds(*spans) == ["heading", "paragraph", "paragraph"]


@limit(holds=[18], fails=[14])
def test_the_largest_type_is_the_title(value, expected):
    assert (read(at(100, "Tides", size=value), *prose(200))[0].level == 1) == expected


def test_code_in_the_colour_of_the_headings_is_one():
    spans = (
        at(70, "Calls", size=14, colour=99),
        at(100, "get_all", code=True, colour=99),
        *prose(130),
    )
    assert kinds(*spans, at(200, "get_all()", code=True)) == [
        "heading",
        "heading",
        "paragraph",
        "code",
    ]


@limit(holds=[3], fails=[4])
def test_many_bold_lines_in_a_row_head_nothing(value, expected):
    spans = [at(100 + 30 * n, "Tides", bold=True) for n in range(value)]
    assert ("heading" in kinds(*spans, *prose(300))) == expected


@limit(holds=[(120, 5), (400, 30)], fails=[(145, 5), (400, 18)])
def test_a_bold_label_over_a_scrap_heads_nothing_unless_flush_with_the_prose(value, expected):
    x, letters = value
    spans = at(100, "Pump", x - 0.1, bold=True), at(130, "W" * letters, x), *prose(300, x=100)
    assert (kinds(*spans)[0] == "heading") == expected
