"""Markdown as plain text."""

from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token


def to_text(markdown: str) -> str:
    """The words alone. List items keep their markers, and a table's cells are parted by tabs."""
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    return "".join(_blocks(tokens)).strip("\n")


def _blocks(tokens: Sequence[Token]) -> Iterator[str]:
    for at, token in enumerate(tokens):
        match token.type:
            case "inline" if token.content.startswith("$$") and token.content.endswith("$$"):
                yield token.content
            case "inline":
                yield "".join(map(_inline, token.children or ()))
            case "fence" | "code_block":
                yield f"{token.content}\n"
            case "list_item_open":
                yield f"{' ' * (token.level - 1)}{token.info}{token.markup} "
            case "th_close" | "td_close":
                yield "\n" if tokens[at + 1].type == "tr_close" else "\t"
            case "paragraph_close" | "heading_close" if tokens[at - 1].content[:4] != "![](":
                yield "\n" if token.level else "\n\n"
            case "table_close" | "bullet_list_close" | "ordered_list_close" if not token.level:
                yield "\n"


def _inline(token: Token) -> str:
    if token.type in ("text", "code_inline", "image"):
        return token.content
    return " " if token.type.endswith("break") or token.content.startswith("<br") else ""
