"""Run by docling's own Python: prints a document made with its classes, and its Markdown."""

import json

from docling_core.types.doc import (
    BoundingBox,
    DocItemLabel,
    DoclingDocument,
    Formatting,
    ProvenanceItem,
    RichTableCell,
    Size,
    TableCell,
    TableData,
)

document = DoclingDocument(name="sample")
for number in (1, 2, 3):
    document.add_page(number, Size(width=600, height=800))


def on(page):
    box = BoundingBox(l=72, t=300, r=500, b=320).to_bottom_left_origin(800)
    return ProvenanceItem(page_no=page, bbox=box, charspan=(0, 0))


def cell(text, row, column, rows=1, columns=1, kind=TableCell, **more):
    return kind(
        text=text,
        start_row_offset_idx=row,
        end_row_offset_idx=row + rows,
        start_col_offset_idx=column,
        end_col_offset_idx=column + columns,
        row_span=rows,
        col_span=columns,
        column_header=row < 2,
        **more,
    )


document.add_title("Rainfall", prov=on(1))
document.add_heading("Method", prov=on(1))
document.add_text(DocItemLabel.TEXT, "Gauges read snake_case & <tags>.", prov=on(1))
document.add_text(DocItemLabel.TEXT, "Mind this.", prov=on(1), formatting=Formatting(bold=True))
document.add_text(DocItemLabel.TEXT, "Data.", prov=on(1), hyperlink="https://example.org/data")
steps = document.add_list_group()
document.add_list_item("Empty it", enumerated=True, parent=steps, prov=on(1))
second = document.add_list_item("Wait", enumerated=True, parent=steps, prov=on(1))
document.add_list_item("A day", parent=document.add_list_group(parent=second), prov=on(1))
document.add_code("if wet:\n    read()", prov=on(1))
document.add_formula(r"r = \frac{v}{a}", prov=on(1))

document.add_heading("Results", level=2, prov=on(3))
table = document.add_table(TableData(num_rows=4, num_cols=3), prov=on(3))
caption = document.add_text(DocItemLabel.CAPTION, "Table 1. By town.", parent=table, prov=on(3))
table.captions.append(caption.get_ref())
rich = document.add_text(DocItemLabel.TEXT, "9", parent=table, formatting=Formatting(italic=True))
for one in (
    cell("Town", 0, 0, rows=2),
    cell("Rain", 0, 1, columns=2),
    cell("May", 1, 1),
    cell("June", 1, 2),
    cell("Ash|ford", 2, 0),
    cell("none", 2, 1, columns=2),
    cell("Bray", 3, 0),
    cell("", 3, 2, kind=RichTableCell, ref=rich.get_ref()),
):
    document.add_table_cell(table, one)
document.add_text(DocItemLabel.FOOTNOTE, "In millimetres.", prov=on(3))

served = document.model_dump(mode="json", by_alias=True)
print(json.dumps({"json": served, "markdown": document.export_to_markdown()}))
