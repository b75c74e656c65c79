import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.output.inline import inline
from pdfmill.converter.output.parsing import units_of
from pdfmill.converter.output.passages.flow import Flow
from pdfmill.converter.output.plain import to_text, words_of
from pdfmill.converter.text.lines import styled_line
from pdfmill.model import Block, Page, PdfInfo
from pdfmill.model.runs import PLAIN, Style
from tests.support.blocks import make_block

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BOLD, ITALIC, CODE = Style(bold=True), Style(italic=True), Style(code=True)
STRUCK, LINK = Style(struck=True), Style(link="https://a.example/x")
SIGNS = [*"\\`*_~[]()<&!^|.,“a1é  ", "word", " word "]
RUNS = st.lists(
    st.tuples(
        st.lists(st.sampled_from(SIGNS), min_size=1, max_size=4).map("".join),
        st.sampled_from([PLAIN, BOLD, ITALIC, CODE, STRUCK, LINK, LINK._replace(bold=True)]),
    ),
    min_size=1,
    max_size=4,
)


def styled(runs):
    return inline(styled_line(runs))


def shown(markdown):
    children = GFM.parseInline(markdown)[0].children
    return "".join(t.content for t in children if t.type in ("text", "code_inline"))


@pytest.mark.parametrize(
    ("runs", "markdown"),
    [
        ([("Pay ", PLAIN), ("now ", BOLD), ("or", PLAIN)], "Pay **now** or"),
        ([("two", BOLD), (" ", PLAIN), ("lines", BOLD)], "**two lines**"),
        ([("un", PLAIN), ("do", ITALIC), ("ne", PLAIN)], "un*do*ne"),
        ([("Note:", BOLD), ("this", PLAIN)], "**Note**:this"),
        ([("(a)", BOLD), (", b", PLAIN)], "**(a)**, b"),
        ([("run ", PLAIN), ("a`*b", CODE)], "run ``a`*b``"),
        ([("in ", PLAIN), ("30", STRUCK), ("45 days", PLAIN)], "in ~~30~~ 45 days"),
        ([("see [1]", LINK)], r"[see \[1\]](https://a.example/x)"),
        ([("https://a.example/x", LINK)], "https://a.example/x"),
        ([("here", Style(link="javascript:alert(1)"))], "here"),
        ([("x", Style(link="http://a.example/a b)<c>"))], "[x](http://a.example/a%20b%29%3Cc%3E)"),
    ],
)
def test_styles_are_written_as_markdown(runs, markdown):
    assert styled(runs) == markdown


@settings(max_examples=300)
@given(RUNS)
def test_any_styled_text_reads_back_as_that_text(runs):
    markdown, letters = styled(runs), "".join("".join(text for text, _ in runs).split())
    assert shown(markdown).replace(" ", "") == letters
    page = Page(1, (Block("paragraph", *styled_line(runs)),))
    assert shown(assemble([page], PdfInfo(1), styles=False).markdown).replace(" ", "") == letters
    if not any(style.struck for _, style in runs):
        assert words_of(markdown).replace(" ", "") == letters


def test_struck_text_never_reads_as_standing():
    text = styled([("within ", BOLD), ("30", STRUCK), ("45", CODE), (" days", LINK)])
    plain = assemble([Page(1, (make_block("paragraph", text),))], PdfInfo(1), styles=False).markdown
    assert plain == to_text(text) == "within ~~30~~ 45 days"


def test_proposed_text_never_reads_as_agreed_even_in_part():
    fees = "a fee of 20 euros. " * 20
    text = styled([("Pay ", BOLD), (fees, Style(inserted=True))])
    whole = assemble([Page(1, (make_block("paragraph", text),))], PdfInfo(1), styles=False)
    assert whole.markdown == to_text(text) == f"Pay <ins>{fees.strip()}</ins>"
    flow = Flow(units_of(whole.markdown, 0, len(whole.markdown)))
    assert (flow.closing(100), flow.reopening(101)) == ("</ins>", "<ins>")


def test_headings_and_header_rows_are_not_bolded_again():
    blocks = (
        make_block("heading", "**Fees**", 1),
        make_block("table", rows=(("**a**",), ("**1**",))),
    )
    markdown = assemble([Page(1, blocks)], PdfInfo(1)).markdown
    assert markdown == "# Fees\n\n| a |\n| --- |\n| **1** |"
