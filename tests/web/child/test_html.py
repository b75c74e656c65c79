from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfmill.web.child.html import to_html

TRICKS = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<br onclick=alert(1)>",
    "![a<b>](https://example.com/pixel.png)",
    "[a](javascript:alert(1))",
    "[a](JaVa&#83;cript:alert(1))",
    "<javascript:alert(1)>",
    "[a](/v1/status)",
    '[a](https://example.com/"onclick="alert(1) "title")',
    "<!-- page:1 --><style>*{}</style>",
    "\n\n| a |\n|--:|\n| <b> |\n\n",
    '\n```"><b>\n<b>\n```\n',
    '[^"><b>]',
    '\n\n[^"onclick="alert(1)]: a',
]
ATTRIBUTES = {
    "aria-label", "class", "data-cites", "data-note", "href", "rel", "start", "value", "target",
    "title",
}  # fmt: skip


class _Checker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "img", "style", "b")
        assert {name for name, _ in attributes} <= ATTRIBUTES
        assert dict(attributes).get("href", "https://").startswith("https://")


@pytest.mark.parametrize("trick", TRICKS)
def test_text_that_looks_like_markup_runs_and_loads_nothing(trick):
    _Checker().feed(to_html(trick))


@given(st.lists(st.sampled_from([*TRICKS, "\n", "`", "[", "](", "<", ">", "\\"])).map("".join))
def test_no_mixture_of_such_text_does(markdown):
    _Checker().feed(to_html(markdown))


def test_what_engines_write_is_rendered_and_the_rest_stays_readable():
    assert to_html("<!-- page:1 -->m<sup>2</sup><br><i>") == "<p>m<sup>2</sup><br>&lt;i&gt;</p>\n"
    assert '<a href="https://example.com"' in to_html("[site](https://example.com)")


def test_styles_are_shown_and_a_link_tells_its_own_address():
    assert to_html("**a** *b* `c` ~~d~~") == (
        "<p><strong>a</strong> <em>b</em> <code>c</code> <s>d</s></p>\n"
    )
    assert 'title="https://a.example"' in to_html('[b.example](https://a.example "b.example")')


def test_a_footnote_keeps_its_own_name_even_if_it_is_one_word_or_cited_elsewhere():
    html = to_html("Tides[^7]: high. `[^1]` \\[^2]\n\n[^7]: Ibid.\n\n[^9]: Another.")
    assert ">7</button></sup>: high. <code>[^1]</code> [^2]</p>" in html
    assert '<sup data-note="7">7</sup> Ibid.' in html
    assert '<sup data-note="9">9</sup> Another.' in html


def test_items_keep_their_own_numbers():
    assert '<li value="7">b</li>' in to_html("3. a\n7. b")
