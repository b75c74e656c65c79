import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.output.inline import escape
from pdfmill.converter.output.plain import to_text, words_of
from pdfmill.model import Page, PdfInfo
from tests.support.blocks import make_block

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = [*"\\`*_~[]()<>&#!|-+=:;.@$1a é\n", "**", "```", "<b>", "&lt;", "](", "<!-- page:2 -->"]
TRICKY = st.lists(st.sampled_from(SIGNS), min_size=1, max_size=10).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    "text",
    [
        "snake_case_name and Name: ________",
        "2 * 3 < 7 & 8 > p<0.05",
        "see [12] (or [3, 4]) in C:\\Users\\me",
        "AT&T, about ~5 km, #1, $20 | 50%",
    ],
)
def test_text_that_cannot_become_markup_is_left_alone(text):
    assert escape(text) == text


@settings(max_examples=200)
@given(TRICKY, st.sampled_from(["paragraph", "heading", "list_item", "table"]))
def test_any_text_in_any_block_reads_back_as_that_text(text, kind):
    block = make_block(
        kind, escape(text), level=1, rows=((escape(text),),) if kind == "table" else ()
    )
    markdown = assemble([Page(1, (block,))], PdfInfo(1)).markdown
    tokens = GFM.parse(markdown)
    [inline] = [token for token in tokens if token.type == "inline"]
    assert tokens[0].type == {"list_item": "bullet_list"}.get(kind, kind) + "_open"
    assert sum(token.type == "list_item_open" for token in tokens) == (kind == "list_item")
    assert [(t.type, t.content) for t in inline.children] == [("text", " ".join(text.split()))]
    assert "<!-- page:" not in markdown
    assert words_of(escape(text)) == " ".join(text.split())
    assert to_text(markdown).endswith(" ".join(text.split()))


def test_control_characters_and_lone_surrogates_are_dropped():
    assert escape("a\x00b\x1b[0m\ud800c\u2028d\r\ne") == "ab[0mc d e"


def test_words_are_read_without_emphasis_or_link_targets():
    assert (
        words_of("**Bold** *and* [a link](http://x.example) ~~gone~~") == "Bold and a link ~~gone~~"
    )
