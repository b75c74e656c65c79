"""Make sample.pdf: two pages with headings, a table and a running footer. Needs reportlab."""

from pathlib import Path

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

ROWS = [
    ("Grain", "Received (t)", "Milled (t)", "Yield"),
    ("Wheat", "412", "398", "76%"),
    ("Rye", "135", "131", "71%"),
    ("Spelt", "58", "55", "68%"),
    ("Barley", "96", "90", "64%"),
]


def story():
    styles = getSampleStyleSheet()
    title, heading, body = styles["Title"], styles["Heading2"], styles["BodyText"]
    ruled = [
        ("GRID", (0, 0), (-1, -1), 0.5, colors.grey),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold"),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ]
    return [
        Paragraph("Annual report of the mill", title),
        Paragraph("Summary", heading),
        Paragraph(
            "The mill in this report is made up, and so are its figures. It ground more grain "
            "this year than in any year before, although the river ran low for most of August "
            "and the second pair of stones stood idle for three weeks.",
            body,
        ),
        Paragraph("Grain", heading),
        Paragraph("Wheat was again the largest crop, and gave the best yield of flour.", body),
        Spacer(0, 12),
        Table(ROWS, colWidths=100, style=ruled, hAlign="LEFT"),
        PageBreak(),
        Paragraph("Next year", heading),
        Paragraph(
            "The sluice gate will be replaced in spring, before the snow melts. Milling will stop "
            "for five days while the race is drained, and orders will be met from the store.",
            body,
        ),
    ]


def footer(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(A4[0] / 2, 36, f"A sample for pdfmill, page {document.page}")


if __name__ == "__main__":
    SimpleDocTemplate(
        str(Path(__file__).with_name("sample.pdf")),
        pagesize=A4,
        title="Annual report of the mill",
        author="pdfmill",
        subject="A sample document",
        creator="make_sample.py",
        invariant=True,
    ).build(story(), onFirstPage=footer, onLaterPages=footer)
