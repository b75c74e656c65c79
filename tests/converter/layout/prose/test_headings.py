import pytest

from tests.support.typeset import at, kinds, prose, read, tags


def is_heading(*spans):
    return kinds(*spans, *prose(400, 12)) == ["heading", "paragraph"]


@pytest.mark.parametrize("text", ["सूचना", "ประกาศ", "概要", "UX"])
def test_a_heading_may_be_in_any_script(text):
    assert is_heading(at(100, text, size=14))


@pytest.mark.parametrize(
    "text",
    [
        "Table 2 Tides",
        "We sail at noon.",
        "x = 12",
        "1,250",
        "$3,148.00 net",
        "September 29, 2015",
        "(In thousands of tonnes)",
        "Source: Harbour office",
        "Due date: 13 May 2013",
        "420 Quay Street",
        "Eldersby, MN 56093",
        "Policy Number(s): 4H112345",
        "May 2021, Page 2 of 7",
        "Ann Ash¹, Bob Birch², Cy Cole³",
        "The boats lie in the mud until evening. Then they sail",
    ],
)
def test_not_all_that_is_bold_is_one(text):
    assert not is_heading(at(100, text, bold=True))


def test_beside_tagged_headings_a_bold_line_is_none():
    heading, line = tags("H2", "P")
    spans = at(100, "Tides", tag=heading), at(130, "Note", bold=True, tag=line), *prose(160)
    assert kinds(*spans) == ["heading", "paragraph", "paragraph"]


@pytest.mark.parametrize(
    "text", ["Step 2: Mix 3 eggs", "Results for 2024", "2 Design", "Oak vs. Elm"]
)
def test_a_heading_may_hold_numbers_and_stops(text):
    assert is_heading(at(100, text, bold=True))


def test_a_title_outranks_a_heading_and_a_bold_line():
    spans = at(40, "Tides", size=20), at(80, "Spring", size=13), at(120, "March", bold=True)
    assert [block.level for block in read(*spans, *prose(150))] == [1, 2, 3, 0]


@pytest.mark.parametrize("step", [15, 28])
def test_an_address_in_larger_type_heads_nothing(step):
    lines = "Ann Ash", "Weirstr. 42", "12345 Eldersby"
    spans = [at(100 + step * n, line, size=12) for n, line in enumerate(lines)]
    assert [(b.kind, b.text) for b in read(*spans, *prose(300))[:3]] == [
        ("paragraph", t) for t in lines
    ]


def test_a_bold_label_heads_the_address_under_it():
    lines = at(100, "Buyer", bold=True), at(112, "Ann Ash"), at(124, "4 Weir Lane")
    assert kinds(*lines, *prose(300)) == ["heading", "paragraph", "paragraph", "paragraph"]


def test_what_a_heading_announces_is_no_heading_though_it_is_as_bold():
    lines = at(100, "Seller:", bold=True), at(120, "Ashby Mill", bold=True)
    assert kinds(*lines, *prose(140)) == ["heading", "paragraph", "paragraph"]


def test_a_paragraph_that_is_tagged_as_a_heading_is_none():
    (tag,) = tags("H3")
    assert kinds(at(100, "Tides", tag=tag)) == ["heading"]
    assert kinds(*prose(100, 8, tag=tag)) == ["paragraph"]


def test_the_bold_lines_of_a_slide_and_the_label_of_a_diagram_head_nothing():
    assert "heading" not in kinds(
        *(at(100 + 30 * n, "Tides", bold=True) for n in range(5)), *prose(300)
    )
    assert "heading" not in kinds(
        at(100, "Pump", 420, bold=True), at(130, "Inlet", 420), *prose(300)
    )


def test_the_bold_label_of_a_field_heads_nothing():
    spans = at(100, "Claim number:", bold=True), at(120, "C-4471"), *prose(300, x=102)
    assert kinds(*spans) == ["paragraph"] * 3
