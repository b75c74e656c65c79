import pytest

from tests.support.office import WHITE, cell, docx, field, paragraph, reading, run, table, xml


def test_rows_and_cells_in_content_controls_stay_in_their_table():
    control = "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    rows = control(f"<w:tr>{cell('Oak')}{control(cell('12'))}</w:tr>")
    content = docx(table(cell("Item") + cell("Sum")).replace("</w:tbl>", f"{rows}</w:tbl>"))
    assert reading(content).markdown.endswith("| Item | Sum |\n| Oak | 12 |")


def test_a_value_stays_under_its_head_beside_cells_that_span():
    span = '<w:gridSpan w:val="2"/>'
    content = docx(table(cell("Item") + cell("Count") + cell("Sum"), cell("All", span) + cell("9")))
    assert reading(content).markdown.endswith("| --- | --- | --- |\n| All |  | 9 |")


@pytest.mark.parametrize(
    ("inner", "text"),
    [
        (
            f"<w:r><w:ruby><w:rt>{run('よこはま')}</w:rt><w:rubyBase>{run('横浜')}</w:rubyBase>"
            "</w:ruby></w:r>",
            "横浜(よこはま)",
        ),
        (
            '<w:r><w:pict><v:shape><v:textpath string="Regatta"/></v:shape></w:pict></w:r>',
            "Regatta",
        ),
        (field('HYPERLINK "https://a.example"', "Terms"), "[Terms](https://a.example)"),
        (field(r'SYMBOL 109 \f "Symbol"'), "µ"),
        (field("MACROBUTTON NoMacro [Your name]"), "[Your name]"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        (
            run("10")
            + run("-", '<w:position w:val="6"/>')
            + run("3", '<w:position w:val="6"/>')
            + run(" m"),
            "10⁻³ m",
        ),
        (run("All of line 2 is raised", '<w:position w:val="6"/>'), "All of line 2 is raised"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:rad><m:deg/><m:e><m:r>"
            "<m:t>2</m:t></m:r></m:e></m:rad></m:den></m:f></m:oMath>",
            r"$$\frac{1}{\sqrt{2}}$$",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_plain_run_is_read_as_it_is_shown(inner, text):
    assert reading(docx(paragraph(inner)))[:2] == (text, set())


def test_a_listing_keeps_its_spaces_and_a_style_is_a_quotation_if_its_base_is():
    style = (
        '<w:style w:styleId="{0}"><w:name w:val="{0}"/><w:basedOn w:val="{1}"/></w:style>'.format
    )
    styles = xml("w:styles", style("Source Code", "") + style("Quote", "") + style("Ours", "Quote"))
    lines = ("if a:", "Source Code"), ("    b", "Source Code"), ("Said.", "Ours")
    body = "".join(
        paragraph(text, properties=f'<w:pStyle w:val="{name}"/>') for text, name in lines
    )
    assert reading(docx(body, styles=styles))[:2] == ("```\nif a:\n    b\n```\n\n> Said.", set())


def test_a_sign_that_is_not_known_is_marked_and_warned_of():
    content = docx(paragraph("5", '<w:r><w:sym w:font="Symbol" w:char="F0FA"/></w:r>', "6"))
    assert reading(content)[:2] == ("5\ufffd6", {"garbled"})


@pytest.mark.parametrize(
    "chunk",
    [
        "<html><p>The fee is <b>700</b>.</html>",
        r"{\rtf1 The fee is {\b 700}.}",
        docx(paragraph("The fee is ", run("700", "<w:b/>"), ".")),
    ],
    ids=["html", "rtf", "docx"],
)
def test_a_part_that_word_brings_in_is_read_in_its_place(chunk):
    body = paragraph("Before") + '<w:altChunk r:id="aFChunk"/>' + paragraph("After")
    content = docx(body, aFChunk=chunk)
    assert reading(content)[:2] == ("Before\n\nThe fee is **700**.\n\nAfter", set())


@pytest.mark.parametrize(("height", "is_seen"), [(12_700, False), (900_000, True)])
def test_white_text_may_be_seen_over_a_shape_but_not_over_a_rule(height, is_seen):
    anchor = f'<wp:anchor behindDoc="1"><wp:extent cx="5000000" cy="{height}"/></wp:anchor>'
    body = paragraph(f"<w:r><w:drawing>{anchor}</w:drawing></w:r>", run("Near", WHITE))
    body += paragraph("Text") * 40 + paragraph(run("Far", WHITE))
    markdown = reading(docx(body)).markdown
    assert ("Near" in markdown, "Far" in markdown) == (is_seen, False)


def test_an_insertion_is_marked_and_comments_are_counted_and_stay_out():
    comments = xml("w:comments", f"<w:comment>{paragraph('Our floor')}</w:comment>" * 2)
    body = paragraph("Pay", f"<w:ins>{run(' an exit fee')}</w:ins>", ".")
    markdown, _, found = reading(docx(body, comments=comments))
    assert markdown == "Pay <ins>an exit fee</ins>."
    [warning] = found.warnings
    assert (warning.code, "2 comments" in warning.message) == ("tracked_changes", True)


@pytest.mark.parametrize(
    ("rtf", "text"),
    [
        (r"10{\up6 6} and 10\_20", "10⁶ and 10-20"),
        (r"{\f1 \'93\'fa\'96\{} \u-10179?\u-8704?", "日本 😀"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}}", "☒"),
        (r"A{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Box}}{\shprslt Box}}", "A\n\nBox"),
        (r"{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv Regatta}}}}", "Regatta"),
        (r"5 {\f2 m}g", "5 µg"),
        (r"A{\*\unknown x}{\pict\bin2 }}}B", "AB"),
    ],
)
def test_rtf_is_decoded_by_its_fonts(rtf, text):
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fcharset128 Mincho;}{\f2\fcharset2 Symbol;}}"
    assert reading(rf"{{\rtf1\ansi\deff0{fonts}{rtf}}}".encode()).markdown == text
