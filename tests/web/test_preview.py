from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfmill.web.preview import preview, to_html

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
]


class _Checker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "img", "style", "b")
        assert {name for name, _ in attributes} <= {"href", "target", "rel", "class", "start"}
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


def result_of(*pages):
    """Each page is what joins it to the one before, and its text."""
    markdown, spans = "", []
    for number, (seam, text) in enumerate(pages, 1):
        start = len(markdown := markdown + seam)
        markdown += text
        spans.append({"page": number, "start": start, "end": len(markdown), "ocr": False})
    return {"markdown": markdown, "page_map": spans, "warnings": [], "errors": []}


def test_a_table_over_two_pages_is_one_table():
    result = result_of(("", "| a |\n|---|\n| 1 |"), ("\n", "| 2 |"), ("", ""), ("\n\n", "End"))
    parts = preview(result, 1)["parts"]
    assert [(part["first_page"], part["last_page"]) for part in parts] == [(1, 2), (3, 3), (4, 4)]
    assert parts[0]["html"].count("<td>") == 2


def test_a_long_document_comes_in_batches_that_miss_no_page():
    result = result_of(*[("\n\n", f"Text {number}") for number in range(1, 46)])
    batches = [preview(result, 1)]
    while batches[-1]["next"]:
        batches.append(preview(result, batches[-1]["next"]))
    assert len(batches) == 3
    shown = [part["html"] for batch in batches for part in batch["parts"]]
    assert shown == [f"<p>Text {number}</p>\n" for number in range(1, 46)]
