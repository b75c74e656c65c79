"""A result as HTML for the page. The text is a stranger's: it runs nothing and loads nothing."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

_BATCH_PAGES = 20
_BATCH_CHARACTERS = 100_000
_HARMLESS_TAG = re.compile(r"<br ?/?>|</?su[bp]>")
_PAGE_MARKER = re.compile(r"<!-- page:\d+ -->")
_HARMLESS_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)


def preview(result: dict[str, Any], first: int) -> dict[str, Any]:
    """A screenful or so from page `first` on, and the page that the next one starts at."""
    markdown, spans = result["markdown"], result["page_map"]
    parts, size, following = [], 0, None
    for run in _runs(markdown, spans[first - 1 :]):
        if size > _BATCH_CHARACTERS or run[0]["page"] >= first + _BATCH_PAGES:
            following = run[0]["page"]
            break
        text = markdown[run[0]["start"] : run[-1]["end"]]
        size += len(text)
        parts.append(
            {
                "first_page": run[0]["page"],
                "last_page": run[-1]["page"],
                "ocr": any(span["ocr"] for span in run),
                "html": to_html(text),
            }
        )
    return {"parts": parts, "next": following, "notices": result["errors"] + result["warnings"]}


def _runs(markdown: str, spans: Sequence[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    """Pages that share a table or a paragraph are rendered together."""
    run: list[dict[str, Any]] = []
    for span in spans:
        start = span["start"]
        goes_on = 0 < start < span["end"] and "\n\n" not in markdown[start - 2 : start + 2]
        if run and (not goes_on or start - run[0]["start"] > _BATCH_CHARACTERS):
            yield run
            run = []
        run.append(span)
    if run:
        yield run


def to_html(markdown: str) -> str:
    return str(_RENDERER.render(markdown))


class _Renderer(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # `_link` and `_image` decide, so that a refused one still reads well.


def _tag(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    tag = tokens[at].content
    if _PAGE_MARKER.fullmatch(tag):
        return ""
    return tag if _HARMLESS_TAG.fullmatch(tag) else html.escape(tag)


def _image(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    return f'<span class="image">{html.escape(tokens[at].content or "Image")}</span>'


def _link(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    target = str(tokens[at].attrs["href"])
    if not _HARMLESS_LINK.match(target):
        return "<a>"
    return f'<a href="{html.escape(target)}" target="_blank" rel="noopener noreferrer">'


def _cell(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """Without the `style` that aligns it, which the page's policy forbids."""
    return f"<{tokens[at].tag}>"


_RENDERER = _Renderer("commonmark").enable(["table", "strikethrough"]).disable("html_block")
_RENDERER.add_render_rule("html_inline", _tag)
_RENDERER.add_render_rule("image", _image)
_RENDERER.add_render_rule("link_open", _link)
_RENDERER.add_render_rule("th_open", _cell)
_RENDERER.add_render_rule("td_open", _cell)
