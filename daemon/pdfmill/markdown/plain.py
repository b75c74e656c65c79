"""Our own Markdown as plain text."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_BLOCK = re.compile(r"(`{3,})\n.*?\n\1(?=\n|\Z)|[^\n]+(?:\n[^\n]+)*", re.DOTALL)
_AS_IT_IS = re.compile(r"[^\W\d_][^\\`*_~\[<&\n]*|\$\$.*\$\$")


def to_text(markdown: str) -> str:
    """The words alone. List items keep their markers, and a table's cells are parted by tabs."""
    # Block by block, since the tokens of a whole book would not fit in the daemon's memory.
    texts = (_text(block[0]) for block in _BLOCK.finditer(markdown))
    return "\n\n".join(filter(None, texts))


def _text(block: str) -> str:
    if _AS_IT_IS.fullmatch(block):
        return block
    return "".join(_parts(_PARSER.parse(block))).strip("\n")


def _parts(tokens: Sequence[Token]) -> Iterator[str]:
    for at, token in enumerate(tokens):
        match token.type:
            case "inline":
                yield _words(token)
            case "fence" | "code_block":
                yield token.content
            case "list_item_open":
                yield f"{' ' * (token.level - 1)}{token.info}{token.markup} "
            case "th_close" | "td_close":
                yield "\n" if tokens[at + 1].type == "tr_close" else "\t"
            case "paragraph_close" | "heading_close":
                yield "\n"


def _words(token: Token) -> str:
    if token.children is not None:
        return "".join(map(_words, token.children))
    if token.type == "html_inline":
        return " " if token.content.startswith("<br") else ""
    return "\n" if token.type.endswith("break") else token.content
