"""The earlier messages of a printed mail, whose lines stand behind `>`."""

import re
from itertools import groupby

from msgspec import structs

from pdfmill.converter.layout.wrapping import without_start
from pdfmill.converter.page.spans import Row, bounds, joined
from pdfmill.model.changes import Reason, record

_PREFIX = re.compile(r"(?:> ?)+")


def by_prefix(rows: list[Row]) -> list[tuple[int, list[Row]]]:
    """The rows in runs, each with the count of `>` before its lines, and without those."""
    if not any(row[0].text[:1] == ">" for row in rows):
        return [(0, rows)]
    depths = [_depth(row) for row in rows]
    runs = []
    for is_quoted, group in groupby(enumerate(rows), lambda row: depths[row[0]] > 0):
        places, own = zip(*group, strict=True)
        is_reply = places[0] > 0 and rows[places[0] - 1][-1].text.rstrip().endswith(":")
        has_words = any(_PREFIX.sub("", joined(row).text)[:1].isalpha() for row in own)
        is_session = own[0][0].text.startswith(">>> ")
        if is_quoted and has_words and not is_session and (len(own) > 1 or is_reply):
            for depth, alike in groupby(own, _depth):
                if bare := [row for row in map(_without_prefix, alike) if row]:
                    runs.append((depth, bare))
        else:
            runs.append((0, list(own)))
    return runs


def _depth(row: Row) -> int:
    if not row[0].text.startswith(">"):
        return 0
    found = _PREFIX.match(joined(row).text)
    return found[0].count(">") if found else 0


def _without_prefix(row: Row) -> Row:
    line = joined(row)
    text = line.text.lstrip("> ")
    record(Reason.QUOTE_PREFIX, line.text.removesuffix(text), "", bounds([line]))
    rest = without_start(line.runs, len(line.text) - len(text))
    runs = tuple((part, style._replace(code=False)) for part, style in rest)
    return [structs.replace(line, text=text, runs=runs, words=None)] if text else []
