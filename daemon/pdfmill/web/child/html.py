"""Markdown as HTML for the page. The text is a stranger's: it runs nothing and loads nothing."""

import re
from collections.abc import Callable, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from pdfmill.converter.output.parsing import PAGE_MARKER

_HARMLESS_TAG = re.compile(r"<br ?/?>|</?(?:su[bp]|ins)>")
_HARMLESS_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_BLOCKS = ("paragraph_open", "heading_open", "table_open", "fence", "code_block")
_FOOTNOTE = re.compile(r"\[\^([^\s\[\]]{1,64})\]")


def to_html(markdown: str, block_at: Callable[[int], int | None] = lambda line: None) -> str:
    """`block_at` gives the number of the block that a line belongs to, for its `data-block`."""
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)  # Else the browser would count on from the first.
        if token.type in _BLOCKS and token.map and (block := block_at(token.map[0])) is not None:
            token.attrSet("data-block", block)
            token.hidden = False  # The text of a tight list's item has no element otherwise.
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return True  # `_link` and `_image` decide, so that a refused one still reads well.


def _read_footnote(state: StateInline, silent: bool) -> bool:
    """The usual plug-in would number the notes anew, and drop those that another page cites."""
    if not (found := _FOOTNOTE.match(state.src, state.pos, state.posMax)):
        return False
    starts_line = state.pos == 0 or state.src[state.pos - 1] == "\n"
    is_note = starts_line and state.src.startswith(":", found.end())
    if not silent:
        state.push("note" if is_note else "citation", "sup", 0).content = found[1]
    state.pos = found.end() + is_note
    return True


def _footnote(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    name = escape(tokens[at].content)
    if tokens[at].type == "note":
        return f'<sup data-note="{name}">{name}</sup>'
    return f'<sup><button data-cites="{name}" aria-label="Footnote {name}">{name}</button></sup>'


def _tag(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    tag = tokens[at].content
    if PAGE_MARKER.fullmatch(tag):
        return ""
    return tag if _HARMLESS_TAG.fullmatch(tag) else escape(tag)


def _image(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    return f'<span class="image">{escape(tokens[at].content or "Image")}</span>'


def _link(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """The title is always the address, so that a link cannot hide where it leads."""
    target = escape(str(tokens[at].attrs["href"]))
    if not _HARMLESS_LINK.match(target):
        return "<a>"
    return f'<a href="{target}" title="{target}" target="_blank" rel="noopener noreferrer">'


def _cell(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """Without the `style` that aligns it, which the page's policy forbids."""
    return f"<{tokens[at].tag}>"


# Without `reference`, since it would take a footnote of one word for a link's address.
_MARKDOWN = _Markdown("commonmark").enable(["table", "strikethrough"])
_MARKDOWN.disable(["html_block", "reference"])
_MARKDOWN.inline.ruler.after("link", "footnote", _read_footnote)
_MARKDOWN.add_render_rule("note", _footnote)
_MARKDOWN.add_render_rule("citation", _footnote)
_MARKDOWN.add_render_rule("html_inline", _tag)
_MARKDOWN.add_render_rule("image", _image)
_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("th_open", _cell)
_MARKDOWN.add_render_rule("td_open", _cell)
