import re
from dataclasses import asdict

import pytest

from pdfmill.converter.output.writer import Note, Writer
from pdfmill.model import Page
from pdfmill.web.child import review
from pdfmill.web.child.errors import NoSuchPageError
from pdfmill.web.child.review import review_of
from tests.support.blocks import make_block


def result_of(*pages, seams=None, notes=(), markers=False):
    """Each page is a list of blocks, and each note a page's number and a block."""
    pages = [Page(n, tuple(blocks), 600, 800) for n, blocks in enumerate(pages, 1)]
    writer = Writer(".", page_markers=markers)
    writer.write(pages, seams or {}, [Note(block, pages[n - 1]) for n, block in notes])
    return {
        "markdown": "".join(writer.parts),
        "page_map": [asdict(span) for span in writer.page_map],
        "blocks": [asdict(block) for block in writer.blocks],
        "warnings": [],
        "errors": [],
    }


def as_first_released(result):
    """With no blocks, labels or sizes."""
    kept = ("page", "start", "end", "ocr")
    spans = [{name: span[name] for name in kept} for span in result["page_map"]]
    return {name: result[name] for name in ("markdown", "warnings", "errors")} | {"page_map": spans}


def blocks_in(page):
    """The number, element and first words of each block that can be chosen."""
    found = re.findall(r'<(\w+) data-block="(\d+)">(?:\s*<[^>]*>)*([^<\n]*)', page["html"])
    return [(int(number), tag, text) for tag, number, text in found]


@pytest.mark.parametrize("markers", [False, True])
def test_each_block_of_the_text_has_the_number_of_its_box(markers):
    blocks = [
        make_block("heading", "Tides", level=1),
        make_block("list_item", "One"),
        make_block("list_item", "Two", level=1),
        make_block("paragraph", "More", within=2),
        make_block("table", rows=(("a",), ("1",))),
        make_block("code", "x = 1\n\ny = 2"),
        make_block("paragraph", "Said", quoted=1, box=(1, 2, 3, 4)),
    ]
    result = result_of([make_block("paragraph", "Before")], blocks, [], markers=markers)
    page = review_of(result, 2)
    tags, texts = "h1 p p p table code p", ["Tides", "One", "Two", "More", "a", "x = 1", "Said"]
    assert blocks_in(page) == list(zip(range(7), tags.split(), texts, strict=True))
    assert (page["boxes"], page["width"]) == ([None] * 6 + [(1, 2, 3, 4)], 600)
    assert review_of(result, 3)["html"] == ""
    with pytest.raises(NoSuchPageError):
        review_of(result, 4)


@pytest.mark.parametrize("age", [lambda result: result, as_first_released])
def test_a_table_that_goes_on_has_its_header_and_only_this_pages_rows(age):
    tables = [[make_block("table", rows=rows)] for rows in [(("a",), ("1",)), (("2",),), (("3",),)]]
    html = review_of(age(result_of(*tables, seams={2: "\n", 3: "\n"})), 3)["html"]
    assert re.findall(r"<(t[hd])>(.*?)<", html) == [("th", "a"), ("td", "3")]


def test_a_table_that_follows_another_borrows_no_header():
    first, second = ([make_block("table", rows=((name,), ("1",)))] for name in "ab")
    assert re.findall(r"<th>(.*?)<", review_of(result_of(first, second), 2)["html"]) == ["b"]


@pytest.mark.parametrize("age", [lambda result: result, as_first_released])
def test_the_rest_of_a_sentence_keeps_a_minus_that_looks_like_a_bullet(age):
    halves = [make_block("paragraph", "It fell to")], [make_block("paragraph", "- 5 degrees.")]
    assert ">- 5 degrees.</p>" in review_of(age(result_of(*halves, seams={2: " "})), 2)["html"]


def test_a_listing_over_three_pages_is_code_on_each_and_what_follows_is_not():
    pages = [make_block("code", "# a")], [make_block("code", "# b")], [make_block("code", "# c")]
    pages[2].append(make_block("paragraph", "End"))
    result = result_of(*pages, seams={2: "\n", 3: "\n"})
    assert [blocks_in(review_of(result, n)) for n in (1, 2, 3)] == [
        [(0, "code", "# a")],
        [(0, "code", "# b")],
        [(0, "code", "# c"), (1, "p", "End")],
    ]


def test_a_page_that_starts_deep_in_a_list_is_no_code():
    first = [make_block("list_item", f"Level {depth}", level=depth) for depth in range(3)]
    second = [make_block("list_item", "Deep", level=2), make_block("list_item", "Top")]
    assert blocks_in(review_of(result_of(first, second), 2)) == [(0, "p", "Deep"), (1, "p", "Top")]


def test_a_footnote_that_was_written_on_a_later_page_is_shown_on_its_own():
    halves = [make_block("paragraph", "Tides[^1] rise")], [make_block("paragraph", "and fall.")]
    note = make_block("footnote", "Twice a day.", marker="1", box=(0, 700, 600, 720))
    result = result_of(*halves, seams={2: " "}, notes=[(1, note)])
    assert result["markdown"].index("Twice") > result["page_map"][0]["end"]
    first = review_of(result, 1)
    assert ("Twice" in first["html"], first["boxes"][1]) == (True, note.box)
    assert "Twice" not in review_of(result, 2)["html"]


def test_a_very_long_page_is_cut_between_rows_and_says_so(monkeypatch):
    monkeypatch.setattr(review, "_MOST_CHARACTERS", 100)
    page = review_of(result_of([make_block("table", rows=(("123456",),) * 100)]), 1)
    assert page["is_cut"]
    assert set(re.findall(r"<td>(.*?)<", page["html"])) == {"123456"}
