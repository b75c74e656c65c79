import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from pdfmill.converter.document.assemble import assemble
from pdfmill.model import Bookmark, FormValue, Page, PdfInfo, Section
from tests.converter.document.pages import body, document, heading, line, page_texts, table
from tests.support.blocks import make_block

LETTERS = "abcde"
TAG = re.compile(r"«([a-e])[a-z]»")
KINDS = ["paragraph", "table"] * 3 + ["heading", "list_item", "code", "formula", "image", "footer"]


@st.composite
def documents(draw):
    """Pages whose blocks each hold a tag that names their page, among text that invites joins."""
    pages = []
    for number in range(1, draw(st.integers(1, 5)) + 1):
        blocks = [line("Mill report", 20), line(str(number), 770)] if draw(st.booleans()) else []
        for at, kind in enumerate(draw(st.lists(st.sampled_from(KINDS), max_size=3))):
            noise = draw(st.text("😀é\x00\ud800\n #|`", max_size=3))
            end = draw(st.sampled_from(["", ".", " bro-"]))
            text = f"and so it went on «{LETTERS[number - 1]}{LETTERS[at]}» {noise}{end}"
            top = draw(st.sampled_from([40, 300, 740]))
            rows = (("Grain", "Tonnes"), (text, "1")) if kind == "table" else ()
            blocks.append(line("" if rows else text, top, kind=kind, rows=rows, level=at))
        pages.append(Page(number, tuple(blocks), 600, 800, ocr=number == 2, engine=f"e{number}"))
    return pages


@settings(max_examples=100)
@given(documents(), st.booleans())
def test_the_page_map_is_exact_and_no_text_is_lost(pages, markers):
    form = (FormValue(1, "Name", "«az»"),)
    info = PdfInfo(len(pages), bookmarks=(Bookmark("Mill report", 1, 1),), form=form)
    assembled = assemble(pages, info, page_markers=markers)
    markdown, spans = assembled.markdown, assembled.page_map

    assert [(s.page, s.engine, s.ocr) for s in spans] == [
        (p.number, p.engine, p.ocr) for p in pages
    ]
    for span, text in zip(spans, page_texts(assembled), strict=True):
        assert set(TAG.findall(text)) <= {LETTERS[span.page - 1]}
        assert text == text.strip("\n")
    cuts = [0, *(cut for span in spans for cut in (span.start, span.end)), len(markdown)]
    assert cuts == sorted(cuts)
    between = [markdown[start:end].strip() for start, end in list(pairwise(cuts))[::2]]
    assert between == [f"<!-- page:{page.number} -->" * markers for page in pages] + [""]

    given_tags = [tag[0] for tag in TAG.finditer(repr((pages, form)))]
    kept_tags = [tag[0] for tag in TAG.finditer(markdown + repr(assembled.metadata))]
    assert sorted(kept_tags) == sorted(given_tags)
    assert b"\0" not in markdown.encode()
    for section in assembled.sections:
        assert markdown[section.start :].startswith("#" * section.level + " ")
        assert spans[section.first_page - 1].start <= section.start
        assert spans[section.last_page - 1].start < section.end


def test_a_section_runs_to_the_next_heading_and_names_the_pages_that_it_has_text_on():
    assembled = document(
        [body("Before."), heading(r"**Wheels** \*", 20), body("One.")],
        [body("Two.")],
        [],
        [heading("Spokes", 14)],
    )
    assert assembled.markdown == "Before.\n\n# Wheels \\*\n\nOne.\n\nTwo.\n\n## Spokes"
    assert assembled.sections == (
        Section("Wheels *", 1, 9, 34, 1, 2),
        Section("Spokes", 2, 34, 43, 4, 4),
    )


def test_tables_are_compact_and_short_rows_are_filled():
    assembled = document([table("a,b", "a very wide cell|indeed", "c,d,e")])
    assert assembled.markdown.splitlines() == [
        "| a | b |  |",
        "| --- | --- | --- |",
        r"| a very wide cell\|indeed |  |  |",
        "| c | d | e |",
    ]


def test_lists_nest_under_their_markers_and_never_turn_into_code():
    items = [("Deep start", 3, ""), ("Ten", 0, "10."), ("Under", 1, "b)"), ("Back", 0, "")]
    page = [make_block("list_item", text, level, marker) for text, level, marker in items]
    assert document(page).markdown == "- Deep start\n10. Ten\n    - b) Under\n- Back"


def test_code_and_formulas_cannot_break_out_or_forge_a_marker():
    page = [
        make_block("code", "```\n<!-- page:7 -->"),
        make_block("formula", "a<b\n<!-- page:7 --> [c](d)"),
    ]
    assert document(page).markdown == (
        "````\n```\n<!--page:7 -->\n````\n\n$$a< b < !-- page:7 --> [c] (d)$$"
    )


def test_images_are_saved_once_and_linked_whatever_the_folder_is_called():
    logo, chart = make_block("image", png=b"logo"), make_block("image", "Yield [t]", png=b"chart")
    assembled = document([logo], [logo, chart], image_folder="caf\udce9 (1)")
    assert assembled.images == {"page-1-1.png": b"logo", "page-2-2.png": b"chart"}
    assert page_texts(assembled)[1] == (
        "![](caf%E9%20%281%29/page-1-1.png)\n\n![Yield \\[t\\]](caf%E9%20%281%29/page-2-2.png)"
    )


def test_without_an_image_folder_only_the_words_of_an_image_remain():
    assembled = document(
        [make_block("image", png=b"logo"), make_block("image", "Yield", png=b"chart")]
    )
    assert (assembled.markdown, assembled.images) == ("Yield", {})


def test_the_pdfs_own_metadata_is_kept():
    assert assemble([Page(1)], PdfInfo(1, {"title": "Mills"})).metadata == {"title": "Mills"}
