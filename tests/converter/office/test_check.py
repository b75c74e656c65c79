"""Text that is put anywhere is in the result, or is warned of."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfmill.converter.office import flow
from pdfmill.converter.office.sheets import grid
from tests.support.kinds import mail, sample
from tests.support.office import (
    WHITE,
    cell,
    chart,
    docx,
    drawn_text,
    field,
    frame,
    paragraph,
    points,
    pptx,
    reading,
    run,
    shape,
    table,
    xlsx,
    xml,
)

WORDS = st.text("abcXYZ0189éß漢", min_size=3, max_size=8).map("q{}q".format)


def nested(*wrappers):
    """Return a strategy of functions that put XML within a few of these, in any order."""

    def within(chosen):
        def wrap(inner):
            for each in chosen:
                inner = each.replace("{}", inner)
            return inner

        return wrap

    return st.lists(st.sampled_from(wrappers), max_size=4).map(within)


def assert_accounted_for(word, content):
    markdown, codes, found = reading(content)
    if word in markdown + str(found.metadata):
        assert "missing_text" not in codes
    else:
        assert codes & {"missing_text", "hidden_text", "tracked_changes"}


AROUND_RUNS = nested(
    *(
        f"<w:{tag}>{{}}</w:{tag}>"
        for tag in ("ins", "del", "hyperlink", "smartTag", "new", "newPr")
    ),
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    '<w:fldSimple w:instr="REF a">{}</w:fldSimple>',
    "<w:r><w:ruby><w:rt>{}</w:rt></w:ruby></w:r>",
    "<w:r><w:ruby>{}</w:ruby></w:r>",
    f"<w:r><w:pict><w:txbxContent>{paragraph('<w:x/>{}')}</w:txbxContent></w:pict></w:r>",
    "<mc:AlternateContent><mc:Choice>{}</mc:Choice><mc:Fallback/></mc:AlternateContent>",
)
AROUND_PARAGRAPHS = nested(
    table(cell("<w:x/>{}") + cell("Beside")),
    table(cell("<w:x/>{}", "<w:vMerge/>")),
    "<w:tbl>{}</w:tbl>",
    "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
    "<w:customXml>{}</w:customXml>",
)
RUNS = st.sampled_from(
    [run("{}"), run("{}", WHITE), run("{}", "<w:vanish/>"), field("REF a", "{}")]
)


@settings(max_examples=150)
@given(WORDS, RUNS, AROUND_RUNS, AROUND_PARAGRAPHS, st.integers(0, 4))
def test_in_a_word_document(word, a_run, around_runs, around_paragraphs, place):
    text = around_paragraphs(paragraph(around_runs(a_run.format(word))))
    notes = xml("w:footnotes", f'<w:footnote w:id="1">{text}</w:footnote>')
    body, parts = [
        (text, {}),
        ("", {"header": xml("w:hdr", text)}),
        ("", {"comments": xml("w:comments", f"<w:comment>{text}</w:comment>")}),
        (paragraph('<w:r><w:footnoteReference w:id="1"/></w:r>'), {"footnotes": notes}),
        ("", {"unheardOf": xml("w:new", text)}),
    ][place]
    assert_accounted_for(word, docx(paragraph("Plain") + body, **parts))


AROUND_SHAPES = nested(
    "<p:grpSp>{}</p:grpSp>",
    '<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="1"/></p:nvGrpSpPr>{}</p:grpSp>',
    "<p:new>{}</p:new>",
    "<mc:AlternateContent><mc:Choice>{}</mc:Choice><mc:Fallback/></mc:AlternateContent>",
)


@settings(max_examples=100)
@given(WORDS, AROUND_SHAPES, st.integers(0, 7))
def test_in_a_deck(word, around, place):
    a_cell = "<a:tbl><a:tr><a:tc {}><a:txBody>{}</a:txBody></a:tc></a:tr></a:tbl>".format
    notes = xml("p:notes", f"<p:cSld><p:spTree>{around(shape(word))}</p:spTree></p:cSld>")
    a_chart = frame('<c:chart r:id="chart"/>')
    shapes, parts = [
        (shape(word), {}),
        (shape(word, colour="FFFFFF"), {}),
        (frame(a_cell("", drawn_text(word))), {}),
        (frame(a_cell('hMerge="1"', drawn_text(word))), {}),
        ("", {"notesSlide": notes}),
        (a_chart, {"chart": chart(points("cat", [word]) + points("val", [1], "0"))}),
        (a_chart, {"chart": chart(points("tx", [word]) + points("val", [1], "0"))}),
        (a_chart, {"chart": chart(points("new", [word]))}),
    ][place]
    assert_accounted_for(word, pptx(shape("Plain") + around(shapes), **parts))


@settings(max_examples=40)
@given(WORDS, st.integers(0, 30), st.integers(0, 30), st.integers(0, 7))
def test_in_a_workbook(word, row, column, place):
    def write(book, sheet):
        sheet.write_row(31, 0, ["Plain", 12])
        [
            lambda: sheet.write(row, column, word),
            lambda: sheet.write_rich_string(row, column, word[:2], book.add_format(), word[2:]),
            lambda: sheet.write_formula(row, column, "=A1", None, word),
            lambda: sheet.write(row, column, word, book.add_format({"num_format": ";;;"})),
            lambda: (sheet.merge_range("A1:AE31", "All"), sheet.write(row, column, word)),
            lambda: sheet.write_comment(row, column, word),
            lambda: sheet.insert_textbox(row, column, word),
            lambda: sheet.set_header(f"&L{word}"),
        ][place]()

    assert_accounted_for(word, xlsx(write))


TAGS = [
    "p",
    "ul",
    "ol",
    "li",
    "table",
    "tr",
    "td",
    "form",
    "font",
    "pre",
    "h2",
    "blockquote",
    "select",
    "option",
    "textarea",
    "svg",
    "button",
]
AROUND_HTML = nested(
    *(f"<{tag}>{{}}{end}" for tag in TAGS for end in ("", f"</{tag}>")),
    "<span style='font-size: 0'>{}</span>",
)


@settings(max_examples=150)
@given(WORDS, AROUND_HTML, st.integers(0, 3))
def test_in_a_mail(word, around, place):
    message = mail(f"> - {word}" if place == 0 else "Twin", around(word) if place == 1 else None)
    if place == 2:
        message["Cc"] = word
    elif place == 3:
        message.add_attachment(around(word), subtype="html", disposition="inline")
    assert_accounted_for(word, message)


def test_text_that_no_reader_knows_is_warned_of_with_its_place():
    content = pptx(shape("First"), f"<p:new>{shape('Fee of 700')}</p:new>")
    [warning] = reading(content).found.warnings
    assert (warning.page, warning.code) == (2, "missing_text")
    assert warning.message == "Some text of ppt/slide1.xml was not read: “Fee of 700”."


@pytest.mark.parametrize(
    "name",
    [
        "lease.docx",
        "lease.odt",
        "lease.doc",
        "lease.rtf",
        "talk.pptx",
        "talk.odp",
        "talk.ppt",
        "ledger.xlsx",
        "ledger.ods",
        "ledger.xls",
    ],
)
def test_a_reader_that_drops_one_digit_is_caught(name, monkeypatch):
    line, plain = flow.styled_line, grid.plain_line
    monkeypatch.setattr(flow, "styled_line", lambda r: line((t.replace("4", ""), s) for t, s in r))
    monkeypatch.setattr(grid, "plain_line", lambda text: plain(text.replace("4", "")))
    assert "missing_text" in reading(sample(name)).codes
