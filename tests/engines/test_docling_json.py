"""tests/real holds the same reader against docling-core's own classes and Markdown."""

import base64

import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.output import blocks as written
from pdfmill.engines.docling_json import pages_of
from pdfmill.model import PdfInfo
from tests.support.blocks import make_block, markdown_of


def place(page=1, span=(0, 0), width=190, height=50):
    box = {"l": 10, "t": 700, "r": 10 + width, "b": 700 - height, "coord_origin": "BOTTOMLEFT"}
    return {"page_no": page, "bbox": box, "charspan": span}


def text(words, label="text", **fields):
    return "texts", {"label": label, "text": words, "prov": [place()], **fields}


def group(label, *children):
    return "groups", {"label": label, "children": children}


def document(*items, pages=(1,)):
    size = {"size": {"width": 600, "height": 800}}
    built = {"pages": {str(number): size for number in pages}}

    def add(collection, item):
        references = [add(*child) for child in item.get("children", ())]
        captions = [references[index] for index in item.get("captions", ())]
        notes = [references[index] for index in item.get("footnotes", ())]
        built.setdefault(collection, []).append(
            {**item, "children": references, "captions": captions, "footnotes": notes}
        )
        return {"$ref": f"#/{collection}/{len(built[collection]) - 1}"}

    built["body"] = {"children": [add(*item) for item in items]}
    return built


def read(*items):
    return [(block.kind, markdown_of(block)) for block in pages_of(document(*items))[1].blocks]


def markdown(*items, pages=(1,)):
    read = pages_of(document(*items, pages=pages))
    return assemble(list(read.values()), PdfInfo(len(pages))).markdown


def picture(*inside, caption=None, page=1, **fields):
    children = [text(caption, "caption", prov=[place(page)])] if caption else []
    return "pictures", {
        "prov": [place(page, width=400, height=300)],
        "children": [*children, *inside],
        "captions": [0] * len(children),
        **fields,
    }


def cell(words, row, column, rows=1, columns=1, header=False):
    return {
        "text": words,
        "start_row_offset_idx": row,
        "end_row_offset_idx": row + rows,
        "start_col_offset_idx": column,
        "end_col_offset_idx": column + columns,
        "column_header": header,
    }


def test_text_goes_to_its_own_page_and_blank_pages_are_kept():
    pages = pages_of(document(text("a *star*", prov=[place(12)]), pages=(11, 12, 13)))
    assert {number: page.blocks for number, page in pages.items()} == {
        11: (),
        12: (make_block("paragraph", r"a \*star\*", box=(10, 100, 200, 150)),),
        13: (),
    }


def test_a_paragraph_that_docling_joined_is_parted_between_words():
    places = [place(1, (0, 7)), place(2, (8, 18)), place(3, (19, 28))]
    pages = pages_of(document(text("one two three exceeds four", prov=places), pages=(1, 2, 3)))
    assert [page.blocks[0].text for page in pages.values()] == ["one two", "three exceeds", "four"]


def test_labels_become_kinds_and_no_text_is_dropped():
    assert read(
        text("Page 1", "page_header"),
        text("a_b *\n  c", "code"),
        text(r"x_1^\ast", "formula"),
        text("", "formula", orig="E = mc2"),
        text("Yes", "checkbox_selected"),
        text("Something new", "label_of_the_future"),
        group("inline", text("Very", formatting={"bold": True}), text("plain")),
        text("Site", hyperlink="https://example.org/a (b)"),
        text("Script", hyperlink="javascript:run()"),
    ) == [
        ("header", "Page 1"),
        ("code", "a_b *\n  c"),
        ("formula", r"x_1^\ast"),
        ("paragraph", "E = mc2"),
        ("paragraph", "[x] Yes"),
        ("paragraph", "Something new"),
        ("paragraph", "**Very** plain"),
        ("paragraph", "[Site](https://example.org/a%20%28b%29)"),
        ("paragraph", "Script"),
    ]


def test_headings_and_lists_keep_their_levels_and_markers():
    inner = group("list", text("c", "list_item", marker="•"))
    items = (
        text("a", "list_item", enumerated=True),
        text("b", "list_item", marker="ii)", children=[inner]),
    )
    built = document(
        text("T", "title"), text("H", "section_header", level=2), group("list", *items)
    )
    found = [(block.text, block.level, block.marker) for block in pages_of(built)[1].blocks]
    assert found == [("T", 1, ""), ("H", 3, ""), ("a", 0, "1."), ("b", 0, "ii)"), ("c", 1, "")]


def test_a_table_follows_its_caption_with_stacked_headers_as_one_row():
    cells = [
        *(cell("Town", 0, 0, rows=2, header=True), cell("Rain", 0, 1, columns=2, header=True)),
        *(cell("May", 1, 1, header=True), cell("June", 1, 2, header=True)),
        *(cell("A|B", 2, 0), cell("7", 2, 2)),
    ]
    table = {
        "data": {"num_rows": 3, "num_cols": 3, "table_cells": cells},
        "prov": [place()],
        "children": [text("Table 1", "caption")],
        "captions": [0],
    }
    caption, found = pages_of(document(("tables", table)))[1].blocks
    assert caption.text == "Table 1"
    assert written.table(found).split("\n")[::2] == [
        "| Town | Rain - May | Rain - June |",
        "| A\\|B |  | 7 |",
    ]


def test_a_picture_keeps_its_pixels():
    uri = "data:image/png;base64," + base64.b64encode(b"pixels").decode()
    [image] = pages_of(document(picture(image={"uri": uri})))[1].blocks
    assert (image.kind, image.png, image.box) == ("image", b"pixels", (10, 100, 410, 400))


def label(words, width=60, height=9):
    return text(words, prov=[place(width=width, height=height)])


SENTENCE = "Rain fell on most days"
BODY = text("Body.")


@pytest.mark.parametrize(
    ("items", "kept"),
    [
        ([BODY, picture(label("0"), label(SENTENCE), caption="Figure 1")], ["Body.", "Figure 1"]),
        ([BODY, picture(label("0"), label(SENTENCE))], ["Body.", SENTENCE]),
        ([picture(label("0"), label("10"), label(SENTENCE))], ["0 10", SENTENCE]),
        ([BODY, picture(*[label("7", 350)] * 12, caption="T")], ["Body.", "T", "7 " * 11 + "7"]),
        ([BODY, picture(*[label(SENTENCE, 350, 3)] * 40, caption="F")], ["Body.", "F"]),
    ],
    ids=["a figure", "a cover", "a whole page", "a table", "a page in miniature"],
)
def test_text_in_a_picture_is_kept_only_where_it_is_no_label(items, kept):
    assert markdown(*items).split("\n\n") == kept


@pytest.mark.parametrize(
    ("said", "written"),
    [
        (
            "A chart.]\n\n# Of *rain*",
            r"[Generated description of a picture: A chart.) # Of \*rain\*]",
        ),
        ("A hill.<end_of_utterance>", "[Generated description of a picture: A hill.]"),
        ("", "[A picture, of which no description could be generated.]"),
    ],
)
def test_a_description_stands_where_its_picture_does_and_is_marked(said, written):
    described = picture(meta={"description": {"text": said}})
    assert markdown(text("Before."), described, text("After.")) == f"Before.\n\n{written}\n\nAfter."


START, END = "The gauges were read at dawn and", "emptied at dusk."


@pytest.mark.parametrize("page", [1, 2], ids=["between columns", "between pages"])
@pytest.mark.parametrize(
    ("aside", "written"),
    [
        (text("1 by the clock of the station", "footnote"), "¹ by the clock of the station"),
        (
            picture(caption="Figure 2 the gauge in its usual place"),
            "Figure 2 the gauge in its usual place",
        ),
    ],
    ids=["footnote", "caption"],
)
def test_an_aside_neither_splits_a_sentence_nor_joins_it(aside, written, page):
    found = markdown(BODY, text(START), aside, text(END, prov=[place(page)]), pages=(1, 2))
    assert sorted(found.split("\n\n")) == sorted(["Body.", f"{START} {END}", written])


def test_paragraphs_that_docling_kept_apart_stay_apart():
    assert markdown(text(START), text(END)) == f"{START}\n\n{END}"
    assert markdown(text(f"{START}."), picture(), text(END)) == f"{START}.\n\n{END}"


@pytest.mark.parametrize(
    ("note", "marker", "words"),
    [
        ("1   See above", "1", "See above"),
        ("12) See above", "12", "See above"),
        ("3See above", "3", "See above"),
        ("* See above", "*", "See above"),
        ("²See above", "2", "See above"),
        ("3.5 million in all", "", "3.5 million in all"),
        ("2020 was dry", "", "2020 was dry"),
        ("3D prints", "", "3D prints"),
    ],
)
def test_a_footnotes_mark_is_parted_from_its_text(note, marker, words):
    [block] = pages_of(document(text(note, "footnote")))[1].blocks
    assert (block.kind, block.marker, block.text) == ("footnote", marker, words)


def test_a_source_stays_under_its_table():
    data = {"num_rows": 1, "num_cols": 1, "table_cells": [cell("7", 0, 0)]}
    source = text("Source: gauges", "footnote")
    table = {"data": data, "prov": [place()], "children": [source], "footnotes": [0]}
    assert markdown(("tables", table), BODY).endswith("|\n\nSource: gauges\n\nBody.")


def test_runs_become_styles_raised_figures_and_a_tied_footnote():
    def run(words, label="text", **formatting):
        return text(words, label, formatting=formatting)

    line = group(
        "inline",
        *(run("Of 50 m"), run("2", script="super"), run(" of CO"), run("2", script="sub")),
        *(run(", "), run("30", strikethrough=True), run("45 ", bold=True), run("ran", italic=True)),
        *(run(" "), run("x_1", "code"), run(" out"), run("1", script="super"), run(".")),
    )
    note = group("inline", run("1", "footnote", script="super"), run(" Or so.", "footnote"))
    assert markdown(text("", children=[line]), text("", "footnote", children=[note])) == (
        "Of 50 m² of CO₂, ~~30~~ **45** *ran* `x_1` out[^1].\n\n[^1]: Or so."
    )


def test_a_list_item_that_goes_over_the_page_is_one_item():
    words, places = f"{START} {END}", [place(1), place(2, (len(START) + 1, 99))]
    item = text(words, "list_item", prov=places, enumerated=True)
    assert markdown(group("list", item), pages=(1, 2)) == f"1. {words}"


def test_headings_that_docling_put_on_one_level_are_ranked_by_size():
    def heading(words, width, height):
        return text(words, "section_header", level=1, prov=[place(width=width, height=height)])

    found = markdown(
        heading("Rainfall in the valley", 260, 24),
        heading("Method", 50, 15),
        heading("How the gauges were placed, read and emptied in each season", 190, 24.2),
        heading("Errors", 32, 11),
        heading("Results", 55, 15),
    )
    assert [line.count("#") for line in found.split("\n\n")] == [1, 2, 3, 3, 2]
