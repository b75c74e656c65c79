"""tests/real holds the same reader against docling-core's own classes and Markdown."""

import base64

from pdfmill.engines.docling_json import pages_of
from pdfmill.model import Block


def place(page=1, span=(0, 0)):
    box = {"l": 10, "t": 700, "r": 200, "b": 650, "coord_origin": "BOTTOMLEFT"}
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
        built.setdefault(collection, []).append(
            {**item, "children": references, "captions": captions}
        )
        return {"$ref": f"#/{collection}/{len(built[collection]) - 1}"}

    built["body"] = {"children": [add(*item) for item in items]}
    return built


def read(*items):
    return [(block.kind, block.text) for block in pages_of(document(*items))[1].blocks]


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
        12: (Block("paragraph", r"a \*star\*", box=(10, 100, 200, 150)),),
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
        ("paragraph", "☒ Yes"),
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
    assert found.rows == (("Town", "Rain - May", "Rain - June"), ("A|B", "", "7"))


def test_a_picture_keeps_its_pixels_and_the_text_inside_it():
    inside = [text("0"), text("10"), text("A whole page can be taken for a picture.")]
    uri = "data:image/png;base64," + base64.b64encode(b"pixels").decode()
    picture = {"prov": [place()], "image": {"uri": uri}, "children": inside}
    image, *words = pages_of(document(("pictures", picture)))[1].blocks
    assert (image.kind, image.png) == ("image", b"pixels")
    assert [block.text for block in words] == ["0 10", "A whole page can be taken for a picture."]
