"""Writes the samples here. It needs python-docx, python-pptx, XlsxWriter and LibreOffice.

Each is written by a library, and then saved by LibreOffice in the other formats of its family.
Run it in an empty folder, with the project on PYTHONPATH. The other two samples are invented too:
`outlook.msg`, and `builtin-currency.xls`, whose format 8 is spelled out as Excel does.
"""

import io
import subprocess
from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pptx
import xlsxwriter
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.shared import RGBColor
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor as SlideColour
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support import office
from tests.support.kinds import edited

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
COLUMNS = XL_CHART_TYPE.COLUMN_CLUSTERED
TABLE = [("Site", "Drills"), ("Eldersby", "4"), ("Corvale", "2")]


def run(text, tag="t"):
    return f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"


def fill(table):
    for row, texts in zip(table.rows, TABLE, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def lease():
    document = docx.Document()
    document.core_properties.title = "Lease of the yard"
    document.sections[0].header.paragraphs[0].text = "Our ref 4471"
    document.add_heading("Rent", 1)
    line = document.add_paragraph("The rent is ")
    line._p.append(parse_xml(f'<w:del {W} w:id="1" w:author="A">{run(900, "delText")}</w:del>'))
    line._p.append(parse_xml(f'<w:ins {W} w:id="2" w:author="A">{run(950)}</w:ins>'))
    line.add_run(" a month.")
    line._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="1"/></w:r>'))
    notes = f'<w:footnotes {W}><w:footnote w:id="1"><w:p>{run("Before tax.")}</w:p></w:footnote>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, f"{notes}</w:footnotes>".encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    line = document.add_paragraph("It holds 10")
    line.add_run("6").font.superscript = True
    line.add_run(" litres of CO")
    line.add_run("2").font.subscript = True
    line.add_run(" UNSEEN1").font.hidden = True
    document.styles.add_style("Secret", 2).font.hidden = True
    line.add_run(" UNSEEN2", style="Secret")
    document.add_comment(line.runs[0], "A remark.")
    document.add_paragraph().add_run("White words").font.color.rgb = RGBColor(255, 255, 255)
    for text in ("Pay", "Sweep"):
        document.add_paragraph(text, style="List Number")
    fill(document.add_table(3, 2))
    Image.new("1", (800, 600)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    document.save("lease.docx")


def ledger():
    book = xlsxwriter.Workbook("ledger.xlsx")
    sheet = book.add_worksheet("Costs")
    sheet.set_column(0, 3, 20)
    sheet.write("A1", "Costs of the yard")
    sheet.write_row("A3", ["Item", "Sum", "UNSEEN1", "Due"])
    for row, (item, value, format) in enumerate(
        [
            ("Oak", 1234567.891, '"£"#,##0.00'),
            ("Refund", -4, "0;[Red]0"),
            ("UNSEEN2", 5, "0"),
            ("Share", 0.1234, "0.0%"),
            ("Code", 123, "00000"),
        ],
        3,
    ):
        sheet.write(row, 0, item)
        sheet.write(row, 1, value, book.add_format({"num_format": format}))
    sheet.write("D4", 46203, book.add_format({"num_format": "yyyy-mm-dd"}))
    sheet.set_row(5, None, None, {"hidden": True})
    sheet.set_column(2, 2, None, None, {"hidden": True})
    sheet.write("A9", "Pine", book.add_format({"font_strikeout": True}))
    sheet.write_rich_string("B9", "10", book.add_format({"font_script": 1}), "6")
    sheet.write_url("D9", "https://yard.example/pine", string="Terms")
    sheet.write_comment("A4", "A remark.")
    for row, cells in enumerate(TABLE, 10):
        sheet.write_row(row, 0, cells)
    book.add_worksheet("Private").write("A1", "UNSEEN3")
    book.get_worksheet_by_name("Private").hide()
    book.add_worksheet("Last").write("C4", "The end")
    book.close()


def talk():
    deck = pptx.Presentation()
    first, untitled, _, hidden, last = (
        deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 6, 6, 5, 5)
    )
    first.shapes.title.text, first.placeholders[1].text = "Safety", "Accidents fell to 3"
    first.notes_slide.notes_text_frame.text = "Thank the staff."
    box = untitled.shapes.add_textbox(0, 0, Inches(3), Inches(1))
    box.text = "It holds 10"
    power = box.text_frame.paragraphs[0].add_run()
    power.text = "6"
    power.font._element.set("baseline", "30000")
    box = untitled.shapes.add_textbox(0, Inches(2), Inches(3), Inches(1))
    box.text = "UNSEEN1"
    box._element.nvSpPr.cNvPr.set("hidden", "1")
    hidden.shapes.title.text = "UNSEEN2"
    hidden._element.set("show", "0")
    last.shapes.title.text = "Drills"
    fill(last.shapes.add_table(3, 2, 0, Inches(2), Inches(6), Inches(2)).table)
    deck.save("talk.pptx")


def form():
    line, run, cell, white = office.paragraph, office.run, office.cell, office.WHITE
    signs = '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>', "2."
    micro = run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>')
    sizes = "".join(f'<w:listEntry w:val="{size}"/>' for size in ("Small", "Medium"))
    tick = office.field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>")
    size = office.field("FORMDROPDOWN", form=f'<w:ddList><w:result w:val="1"/>{sizes}</w:ddList>')
    item = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{}"/></w:numPr>'.format
    box = f"<v:textbox><w:txbxContent>{line('In a box')}</w:txbxContent></v:textbox>"
    box = f'<v:shape type="#_x0000_t202" style="width:90pt;height:30pt">{box}</v:shape>'
    art = '<v:path textpathok="t"/><v:textpath on="t"/></v:shapetype>'
    art = f'<v:shapetype id="_x0000_t136" coordsize="21600,21600">{art}'
    art += '<v:shape type="#_x0000_t136" style="width:90pt;height:30pt">'
    art += '<v:textpath style="font-family:Arial" string="Regatta"/></v:shape>'
    body = (
        line("Within 10", "<w:r><w:noBreakHyphen/></w:r>", "20 days, 5 ", micro, "g and 7", *signs),
        line("It holds 10", run("6", '<w:position w:val="8"/>'), " litres."),
        line(tick, " Power, size ", size),
        *(line(text, properties=item(1)) for text in ("Lower", "Cast off")),
        line("Then"),
        line("Raise", properties=item(2)),
        office.table(
            cell(line(run("Item", white)), '<w:shd w:val="clear" w:fill="000080"/>') + cell("Sum"),
            cell("Oak") + cell(line(run("UNSEEN", white))),
        ),
        line(f"<w:r><w:pict>{art}</w:pict></w:r>"),
        line("After", f"<w:r><w:pict>{box}</w:pict></w:r>"),
    )
    level = '<w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/>'
    use = '<w:num w:numId="{}"><w:abstractNumId w:val="0"/>{}</w:num>'.format
    lists = (
        f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
        + use(1, "")
        + use(2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>')
    )
    content = office.docx("".join(body), numbering=office.xml("w:numbering", lists))
    Path("form.docx").write_bytes(content)


def dues():
    def write(book, sheet):
        navy = book.add_format({"font_color": "white", "bg_color": "navy"})
        sheet.write_row("A1", ["Item", "Sum"], navy)
        sheet.write_row("A2", ["Oak", 5])
        sheet.write_row("A3", ["UNSEEN", 222], book.add_format({"font_color": "#123456"}))
        sheet.write_row("A4", ["UNSEEN", 333], book.add_format({"num_format": ";;;"}))
        sheet.merge_range("A5:B5", "Total")
        sheet.write("B5", 9999)
        sheet.insert_textbox("D1", "In a box")

    def whiten(styles):
        return styles.replace(b'rgb="FF123456"', b'theme="0"')

    Path("dues.xlsx").write_bytes(edited(office.xlsx(write), "xl/styles.xml", whiten))


def plans():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for text, top in (("On navy", 3), ("Timbers", 2), ("Approved", 1), ("UNSEEN", 5)):
        box = shapes.add_textbox(0, Inches(top), Inches(3), Inches(0.5))
        box.text = text
        if top > 2:
            box.text_frame.paragraphs[0].runs[0].font.color.rgb = SlideColour(255, 255, 255)
        if top == 3:
            box.fill.solid()
            box.fill.fore_color.rgb = SlideColour(0, 0, 128)
    data = CategoryChartData(number_format="0%")
    data.categories = [date(2026, 1, 1), date(2026, 2, 1), date(2026, 3, 1)]
    data.add_series("Let", (0.62, None, 0.88))
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    plot = shapes.add_chart(COLUMNS, 0, 0, Inches(6), Inches(4), data).chart.plots[0]
    plot.has_data_labels, plot.chart.has_title = True, False
    plot.data_labels.number_format, plot.data_labels.number_format_is_linked = "0%", False
    deck.save("plans.pptx")


if __name__ == "__main__":
    lease(), ledger(), talk(), form(), dues(), plans()
    families = {
        **dict.fromkeys(("lease.docx", "form.docx"), "odt doc rtf"),
        **dict.fromkeys(("ledger.xlsx", "dues.xlsx"), "ods xls"),
        **dict.fromkeys(("talk.pptx", "plans.pptx"), "odp ppt"),
    }
    with ZipFile(Path(__file__).with_name("office.zip"), "w", ZIP_DEFLATED) as samples:
        for name, formats in families.items():
            samples.write(name)
            for format in formats.split():
                subprocess.run(["soffice", "--headless", "--convert-to", format, name], check=True)
                samples.write(Path(name).with_suffix(f".{format}"))
