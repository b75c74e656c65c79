"""Closing the gaps of loosely justified lines, which would otherwise pass for those of cells."""

from itertools import pairwise

from pdfmill.converter.layout.alignment import FLUSH, WRAP_GAP, abreast, gap_between, mostly
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined

_LOOSEST = 3.0
"""Ems between the words of a justified line, at most."""


def with_lines_closed(rows: list[Row]) -> list[Row]:
    """Phrases are one line if the line above or below begins with them and bridges their gaps."""
    rows = list(rows)
    for at in [at for at, row in enumerate(rows) if len(row) > 1]:
        row = rows[at]
        # Beside another column, one row may hold two lines.
        if _has_lower_case_start(row[1:]) and all(a.right <= b.left for a, b in pairwise(row)):
            near = [n for n in (at - 1, at + 1) if 0 <= n < len(rows)]
            for n in near:
                if gap_between(rows[min(n, at)], rows[max(n, at)]) < WRAP_GAP:
                    row = _closed(row, rows[n])
            rows[at] = row
    return rows


def _closed(row: Row, lines: Row) -> Row:
    starts = {round(line.left): line for line in lines}
    groups = [row[:1]]
    for span in row[1:]:
        line = starts.get(round(groups[-1][0].left))
        if line and _goes_on(groups[-1], span, line):
            groups[-1].append(span)
        else:
            groups.append([span])
    if len(groups) == len(row):
        return row
    return [span for group in groups for span in ([joined(group)] if _reads_on(group) else group)]


def _reads_on(phrases: Row) -> bool:
    """Every space of a loose line is wide, so its phrases are single words."""
    return (
        _has_lower_case_start(phrases[1:])
        and not any(map(is_numeric, phrases))
        and mostly(" " not in span.text.strip() for span in phrases)
    )


def _has_lower_case_start(phrases: Row) -> bool:
    return any(span.text[:1].islower() for span in phrases)


def _goes_on(words: Row, word: Span, line: Span) -> bool:
    """The line bridges this gap, or bridged one as wide before it ended."""
    gap = word.left - words[-1].right
    if gap > _LOOSEST * word.size or not abreast(words[-1], word):
        return False
    is_even = len(words) > 1 and abs(words[1].left - words[0].right - gap) < FLUSH * word.size
    is_word = " " not in word.text.strip() and word.bold == words[-1].bold
    return (is_even and is_word) or line.right > word.left
