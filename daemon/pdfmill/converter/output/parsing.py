"""Reading Markdown back, for where it enters: from a plug-in, or from a stored result."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from pdfmill.converter.output.inline import plain
from pdfmill.converter.text.lines import plain_line, styled_line
from pdfmill.converter.text.raised import RAISE, lowered, raised
from pdfmill.model.runs import PLAIN, Run, Style, Text, concatenated

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

NOTE_MARK = re.compile(r"(?<!\\)\[\^([^\s\[\]]+)\]")
"""Footnotes are no part of CommonMark."""

PAGE_MARKER = re.compile(r"<!-- page:\d+ -->")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_SIGNS_OF_MARKUP = frozenset("\\`*_~[<&")
_EMPHASIS = {"strong": "bold", "em": "italic", "s": "struck"}
_BREAKS = ("<br>", "<br/>", "<br />")
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "<sup>": raised,
    "<sub>": lowered,
    "</sup>": str,
    "</sub>": str,
}


@dataclass(frozen=True, slots=True)
class Unit:
    """A heading, a table, a fenced block, a footnote, or one line of anything else."""

    kind: Literal["heading", "table", "code", "note", "text"]
    origin: int
    """Where it starts in the whole Markdown."""
    text: str
    """Its Markdown, just as it stands there."""
    content: str
    """The same without its fences, its marker, and the margin that lists and quotations give it."""
    opening: str = ""
    """What cannot stand without what follows it: a bullet, a table's header, a fence."""
    level: int = 0
    name: str = ""
    """A heading's words, or a footnote's name."""

    @property
    def span(self) -> tuple[int, int]:
        return self.origin, self.origin + len(self.text)

    @property
    def margin(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip("> "))]


def units_of(markdown: str, start: int, end: int) -> Iterator[Unit]:
    """Read a stretch of a result's Markdown. Page markers are left out.

    Tables come from the parser as paragraphs, since it takes three tokens for every cell.
    """
    tokens: list[Token] = []
    source = markdown[start:end]
    parser().block.parse(source, parser(), {}, tokens)
    lines = source.split("\n")
    origins = list(accumulate((len(line) + 1 for line in lines), initial=start))
    for before, token in zip([*tokens[:1], *tokens], tokens, strict=False):
        if not (token.map and token.content):
            continue
        first, last = token.map
        origin, text, content = origins[first], "\n".join(lines[first:last]), token.content
        if token.type == "fence":
            yield Unit("code", origin, text, content, lines[first] + "\n")
        elif before.type == "heading_open":
            name = plain(parse_inline(content), lambda _: "").replace("\n", " ").strip()
            yield Unit("heading", origin, text, content, "", len(before.markup), name)
        elif content.startswith("|") and last - first > 1:
            header = "".join(f"{line}\n" for line in lines[first : first + 2])
            yield Unit("table", origin, text, content, header)
        else:
            for at, line in enumerate(content.split("\n"), first):
                if line.strip() and not PAGE_MARKER.fullmatch(line):
                    yield _line(origins[at], lines[at].rstrip(), line.strip())


def _line(origin: int, text: str, content: str) -> Unit:
    if (mark := NOTE_MARK.match(text)) and text.startswith(":", mark.end()):
        return Unit("note", origin, text, text[mark.end() + 1 :], f"{mark[0]}:", name=mark[1])
    return Unit("text", origin, text, content, text.removesuffix(content))


def cells_of(row: str) -> list[str]:
    """Return the inline Markdown of each cell in one line of a table."""
    return [cell.replace("\\|", "|") for cell in _CELL_EDGE.split(row)[1:-1]]


def parse_inline(markdown: str) -> Text:
    """Read inline Markdown as runs. HTML but `<br>`, `<ins>`, `<sup>` and `<sub>` stays text."""
    if _SIGNS_OF_MARKUP.isdisjoint(markdown):
        return Text(plain_line(markdown))
    lines: list[list[Run]] = [[]]
    styles, spell = [PLAIN], _SPELLINGS["</sup>"]
    tokens = (parser().parseInline(markdown)[0].children or [])[::-1]
    while tokens:
        token, style = tokens.pop(), styles[-1]
        tag = token.content.lower() if token.type == "html_inline" else ""
        if token.type == "link_open":
            styles.append(style._replace(link=str(token.attrs["href"])))
        elif token.nesting > 0:
            styles.append(style._replace(**{_EMPHASIS[token.tag]: True}))  # type: ignore[arg-type]
        elif token.nesting < 0:
            styles.pop()
        elif token.type == "image":
            tokens += (token.children or [])[::-1]
        elif token.type == "note_mark":
            lines[-1].append((token.content.translate(RAISE), Style(note=token.content)))
        elif token.type == "code_inline":
            lines[-1].append((token.content, style._replace(code=True)))
        elif tag in _BREAKS:
            lines.append([])
        elif tag in ("<ins>", "</ins>"):
            styles = [each._replace(inserted=tag == "<ins>") for each in styles]
        elif tag in _SPELLINGS:
            spell = _SPELLINGS[tag]
        else:
            lines[-1].append((" " if token.tag == "br" else spell(token.content), style))
    return concatenated(map(styled_line, lines), "\n")


@cache
def parser() -> "MarkdownIt":
    """Return a parser of the Markdown that pdfmill writes. Most processes never load one."""
    from markdown_it import MarkdownIt

    # Without `reference`, since it would take a footnote of one word for a link's address.
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable("strikethrough")
    markdown.disable(["reference", "html_block", "lheading", "hr"])
    markdown.inline.ruler.after("link", "note_mark", _note_mark)
    return markdown


def _note_mark(state: "StateInline", silent: bool) -> bool:
    if not (found := NOTE_MARK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("note_mark", "", 0).content = found[1]
    state.pos = found.end()
    return True
