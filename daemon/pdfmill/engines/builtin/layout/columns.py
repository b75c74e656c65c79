"""Reading order: cutting a page into the columns that are read one after another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfmill.engines.builtin.layout.spans import (
    FIGURE,
    Rule,
    Span,
    bounds,
    level,
    rows_of,
    slabs,
    usual_size,
)

Flow = dict[Span, Span]
"""For each line of prose that runs on, the line below that carries on its sentence."""


def text_columns(phrases: list[Span], rules: Sequence[Rule]) -> list[list[Span]]:
    """Cut along the gutters between columns of prose, but never between those of a table."""
    return list(_cut(phrases, rules, _flow(phrases), usual_size(phrases)))


def _cut(spans: list[Span], rules: Sequence[Rule], flow: Flow, em: float) -> Iterator[list[Span]]:
    best: tuple[list[Span], list[Span]] = ([], [])
    for x in _gutters(spans, em):
        for stretch in _clear_stretches(spans, rules, x, em):
            if len(stretch) <= len(best[0]) + len(best[1]):
                continue
            stretch = _trimmed(stretch, x, flow, em)
            sides = [s for s in stretch if s.left < x], [s for s in stretch if s.left >= x]
            if len(stretch) > len(best[0]) + len(best[1]) and _are_columns(*sides, flow, em):
                best = sides
    if not best[0]:
        yield spans
        return
    taken = {*best[0], *best[1]}
    _, top, _, bottom = bounds(taken)
    above = [s for s in spans if s not in taken and s.middle < (top + bottom) / 2]
    below = [s for s in spans if s not in taken and s.middle >= (top + bottom) / 2]
    for part in filter(None, (above, *best, below)):
        yield from _cut(part, rules, flow, em)


def _flow(phrases: list[Span]) -> Flow:
    flow = {}
    ordered = sorted(phrases, key=lambda s: s.top)
    for at, line in enumerate(ordered):
        if line.right - line.left < 9 * line.size or line.block:
            continue
        for below in ordered[at + 1 : at + 16]:
            if below.top > line.bottom + 1.1 * line.size:
                break
            if abs(below.left - line.left) < 3 * line.size and below.top > line.middle:
                first = below.text[:1]
                if first.isalpha() and not first.isupper():
                    flow[line] = below
                break
    return flow


def _gutters(spans: list[Span], em: float) -> list[float]:
    """Just before the places where several lines begin, well in from the left edge."""
    edge = min(s.left for s in spans) + 4 * em
    starts = Counter(int(s.left / 2) for s in spans if s.left > edge and s.width > 6 * s.size)
    return sorted(2 * at - 0.25 * em for at, count in starts.most_common(6) if count > 1)


def _clear_stretches(
    spans: list[Span], rules: Sequence[Rule], x: float, em: float
) -> Iterator[list[Span]]:
    """The runs of the page, from the top, in which nothing crosses `x`."""
    walls = [(s.top, s.bottom) for s in spans if s.left < x < s.right]
    walls += [(r.at, r.at) for r in rules if r.start < x - 2 * em and r.end > x + 2 * em]
    free = [s for s in spans if not s.left < x < s.right]
    ends = [(-1e9, -1e9), *sorted(walls), (1e9, 1e9)]
    top = -1e9
    for (_, above), (bottom, _) in pairwise(ends):
        top = max(top, above)
        if bottom - top > 2 * em:
            yield [s for s in free if top < (s.top + s.bottom) / 2 < bottom]


def _trimmed(stretch: list[Span], x: float, flow: Flow, em: float) -> list[Span]:
    """Without the page header, footer or table that happens to leave the gutter clear."""

    def stray(slab: list[Span]) -> bool:
        rows = rows_of(slab)
        across = sum(row[0].left < x <= row[-1].left for row in rows)
        tabular = across > 0.7 * len(rows) and len(slab) > 2.5 * len(rows)
        return (tabular or (len(rows) <= 2 and not slab[0].block)) and flow.keys().isdisjoint(slab)

    parts = slabs(stretch, 1.1 * em)
    for end in (0, -1):
        while parts and stray(parts[end]):
            parts.pop(end)
    return [span for part in parts for span in part]


def _are_columns(left: list[Span], right: list[Span], flow: Flow, em: float) -> bool:
    if not left or not right:
        return False
    if _prose_share(left, flow) > 0.3 and _prose_share(right, flow) > 0.3:
        return True
    for prose, other in ((left, right), (right, left)):
        running = [s for s in prose if s in flow]
        sentences_end = sum(flow[s] not in flow for s in running)
        if len(running) >= max(4, 2 * sentences_end) and _prose_share(prose, flow) > 0.4:
            return not _labels(other, prose, flow)
    return _is_half(left, right, em) and _is_half(right, left, em)


def _prose_share(side: list[Span], flow: Flow) -> float:
    running = [len(s.text) for s in side if s in flow]
    return sum(running) / sum(len(s.text) for s in side) if len(running) > 1 else 0


def _labels(side: list[Span], prose: list[Span], flow: Flow) -> bool:
    """Whether each piece of `side` stands beside the start of a paragraph, as in a glossary."""
    carried_on = set(flow.values())
    starts = [s for s in prose if s not in carried_on]
    pieces = [slab[0] for slab in slabs(side, 0.6 * side[0].size)]
    beside = sum(any(level(piece, start) for start in starts) for piece in pieces)
    return beside >= max(2, 0.7 * len(pieces))


def _is_half(side: list[Span], other: list[Span], em: float) -> bool:
    """Whether this is one of two like columns of short entries, as in an index."""
    (left, _, right, _), (other_left, _, other_right, _) = bounds(side), bounds(other)
    if right - left < max(12 * em, 0.7 * (other_right - other_left)):
        return False
    rows = len(rows_of(side))
    figures = sum(bool(FIGURE.fullmatch(s.text.strip())) for s in side)
    return rows >= 8 and len(side) < 1.4 * rows and figures < 0.3 * rows


def pieces(spans: list[Span]) -> Iterator[list[Span]]:
    """Cut what is neither prose columns nor a table (cards, addresses, labels) at white space."""
    if len(spans) < 4 or max(map(len, rows_of(spans))) == 1:
        yield spans
        return
    em = usual_size(spans)
    parts = _side_by_side(spans, em)
    if not parts:
        bands = slabs(spans, 0.7 * em)
        gaps = [bounds(below)[1] - bounds(above)[3] for above, below in pairwise(bands)]
        parts = slabs(spans, 0.9 * max(gaps)) if gaps else []
    if not parts:
        yield spans
    for part in parts:
        yield from pieces(part)


def _side_by_side(spans: list[Span], em: float) -> list[list[Span]]:
    ordered = sorted(spans, key=lambda s: s.left)
    edge = ordered[0].right
    for at, span in enumerate(ordered):
        if span.left - edge > 1.2 * em:
            sides = [ordered[:at], ordered[at:]]
            if all(sum(s.width > 6 * s.size for s in side) > 1 for side in sides):
                return sides
        edge = max(edge, span.right)
    return []
