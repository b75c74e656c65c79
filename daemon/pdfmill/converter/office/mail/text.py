"""The plain text of a mail as blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record

_QUOTED = re.compile(r"((?:> ?)*)(.*)")
_ITEM = re.compile(r" *(?:[-*•]|(\d{1,3}[.)])) +(?=\S)")
_COLUMN_GAP = re.compile(r"\S(?: {3,}|\t+)\S")
_WRAPPED = 60
"""Characters. A line this long was broken by the mail program, and a shorter one by its writer."""


def text_blocks(text: str) -> Iterator[Block]:
    lines = [_QUOTED.findall(line)[0] for line in text.splitlines()]
    record(Reason.QUOTE_PREFIX, "".join(prefix for prefix, _ in lines), "")
    groups = groupby(lines, lambda line: (line[0].count(">"), bool(line[1].strip())))
    for (depth, has_text), group in groups:
        if has_text:
            blocks = _blocks([line for _, line in group])
            yield from (replace(block, quoted=depth) for block in blocks)


def _blocks(lines: Sequence[str]) -> Iterator[Block]:
    if sum(bool(_COLUMN_GAP.search(line)) for line in lines) > 1:  # Only its spaces align it.
        yield Block("code", "\n".join(lines))
        return
    paragraphs: list[list[str]] = []
    for line in lines:
        if paragraphs and len(paragraphs[-1][-1]) >= _WRAPPED and not _ITEM.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for text in map(" ".join, paragraphs):
        if item := _ITEM.match(text):
            record(Reason.LIST_MARKER, item[0], "")
            yield Block("list_item", plain_line(text[item.end() :]), marker=item[1] or "")
        else:
            yield Block("paragraph", plain_line(text))
