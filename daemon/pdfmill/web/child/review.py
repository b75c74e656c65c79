"""One page of a result for the review view: its text as HTML, and where its blocks lie."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile
from operator import itemgetter
from typing import Any

from pdfmill.converter.output.blocks import line
from pdfmill.web.child.errors import check_page
from pdfmill.web.child.html import to_html

Json = dict[str, Any]

_MOST_CHARACTERS = 200_000
"""A sheet is one page, however many rows it has."""
_MARGIN = re.compile(r"((?:> )*)( *)")
_FENCE = re.compile(r"[> ]*```+\w*(\n|$)")
_POINT = re.compile(r"\((\d+), (\d+)\)(?=.* points from the top left)")
_LINE_WIDTH, _LINE_HEIGHT = 100, 14
"""In points. A warning names only where a line starts."""
_KINDS_IN_DOUBT = {
    "doubtful_layout": ("printed",),
    "unresolved_columns": ("printed", "table"),
    "unread_picture": ("image", "figure"),
}
_ABOUT_ATTACHMENT = (
    re.compile(r"In the attachment (.+?), page (\d+): "),
    re.compile(r"The attachment (.+?) lacks pages? (\d+)"),
    re.compile(r"In the attachment (.+?)(): "),
)


def review_of(result: Json, number: int) -> Json:
    """The pages of attachments are numbered on from the document's own."""
    markdown, attachments = result["markdown"], result.get("attachments", ())
    pages = [(None, span) for span in result["page_map"]]
    pages += [(each, span) for each in attachments for span in each.get("page_map", ())]
    check_page(number, len(pages))
    attachment, span = pages[number - 1]
    starts = (each["start"] for each in attachments if each["start"] > span["start"])
    blocks = _blocks_of(result.get("blocks", ()), span, min(starts, default=len(markdown)))
    pieces = _pieces(markdown, blocks or [span])
    text = _dedented("".join(pieces))
    # Each piece starts with the line breaks before its block, so it ends on its last line.
    last_lines = list(accumulate(piece.count("\n") for piece in pieces))
    cut = text.rfind("\n", 0, _MOST_CHARACTERS) if len(text) > _MOST_CHARACTERS else len(text)
    notices = _placed(result["errors"] + result["warnings"], pages)
    for notice in notices:
        if notice["page"] == number and not attachment:
            notice["boxes"] = _boxes_in_doubt(notice, blocks)
    return {
        "pages": len(pages),
        "attachment": attachment and attachment["name"],
        **{name: span.get(name) for name in ("page", "label", "ocr", "width", "height")},
        "html": to_html(
            text[: cut if cut > 0 else _MOST_CHARACTERS],
            lambda at: bisect_left(last_lines, at) if blocks else None,
        ),
        "is_cut": len(text) > _MOST_CHARACTERS,
        "boxes": [] if attachment else [block["box"] for block in blocks],
        "notices": notices,
    }


def _placed(notices: list[Json], pages: Sequence[tuple[Json | None, Json]]) -> list[Json]:
    """Give each warning about an attachment its page here. A result has it only in the message."""
    numbers: dict[tuple[str, int], int] = {}
    for number, (attachment, span) in enumerate(pages, 1):
        if attachment:
            numbers.setdefault((attachment["name"], span["page"]), number)

    def page_of(notice: Json) -> int | None:
        found = (pattern.match(notice["message"]) for pattern in _ABOUT_ATTACHMENT)
        places = ((each[1], int(each[2] or 1)) for each in found if each)
        return next((numbers[place] for place in places if place in numbers), None)

    return [{**notice, "page": notice["page"] or page_of(notice)} for notice in notices]


def _boxes_in_doubt(notice: Json, blocks: list[Json]) -> list[list[float]]:
    """Return the places on its page that a warning is about. With none, it is the whole page."""
    if points := [(int(x), int(y)) for x, y in _POINT.findall(notice["message"])]:
        return [[x, y, x + _LINE_WIDTH, y + _LINE_HEIGHT] for x, y in points]
    kinds = _KINDS_IN_DOUBT.get(notice["code"], ())
    return [block["box"] for block in blocks if block.get("kind") in kinds and block["box"]]


def _blocks_of(blocks: list[Json], span: Json, stop: int) -> list[Json]:
    """A footnote may be written after its page's span, where its section ends."""
    first = bisect_left(blocks, span["start"], key=itemgetter("start"))
    later = takewhile(lambda block: block["start"] < stop, blocks[first:])
    return [block for block in later if block["page"] == span["page"]]


def _pieces(markdown: str, blocks: list[Json]) -> list[str]:
    """Each block, after the gap that parts it from the one before."""
    pieces = [_opened(markdown, blocks[0])]
    for before, block in pairwise(blocks):
        gap = markdown[before["end"] : min(block["start"], before["end"] + 100)]
        if gap.strip("\n> ") or "\n" not in gap:  # Another page's text lies between them.
            gap = "\n\n"
        pieces.append(gap + markdown[block["start"] : block["end"]])
    for at, block in enumerate(blocks):
        if block.get("kind") == "code" and not _FENCE.match(pieces[at].rpartition("\n")[2]):
            pieces[at] += "\n" + pieces[at].lstrip("\n").partition("\n")[0]
    return pieces


def _opened(markdown: str, block: Json) -> str:
    """A page's first block may go on from the page before. It gets a start of its own."""
    start = block["start"]
    text = markdown[start : block["end"]]
    line_start = markdown.rfind("\n", 0, start) + 1
    margin = markdown[line_start:start]
    if margin.strip("> "):
        first, newline, rest = text.partition("\n")
        return line(first) + newline + rest
    if block.get("kind") == "code" and not _FENCE.match(text):
        return f"{margin}```\n{margin}{text}"
    above = markdown[markdown.rfind("\n", 0, max(0, line_start - 1)) + 1 : line_start]
    rule = markdown.rfind(f"\n{margin}| --- |", 0, line_start)
    if text.startswith("|") and above.startswith(f"{margin}|") and rule >= 0:
        header = markdown[markdown.rfind("\n", 0, rule) + 1 : markdown.index("\n", rule + 1) + 1]
        return header + margin + text
    return margin + text


def _dedented(text: str) -> str:
    """A page may start deep in a list, where its indent would read as code."""
    lines, least = text.split("\n"), len(text)
    for at, each in enumerate(lines):
        found = _MARGIN.match(each)
        assert found
        if each.strip("> "):
            least = min(least, len(found[2]))
            if not least:
                break
            lines[at] = found[1] + each[found.end(1) + least :]
    return "\n".join(lines)
