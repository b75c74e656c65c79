"""Reading order: cutting a page into the columns that are read one after another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from pdfmill.reading.facts import Rule
from pdfmill.reading.layout.spans import (
    Span,
    bounds,
    has_word,
    is_figure,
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
    best: list[list[Span]] = []
    for x in _gutters(spans, em):
        for stretch, boxed in _clear_stretches(spans, rules, x, em):
            if len(stretch) > max(3, sum(map(len, best))):
                parts = _parts(_trimmed(stretch, x, flow, em), x, flow, em, boxed)
                best = max(best, parts, key=lambda found: sum(map(len, found)))
    if not best:
        yield spans
        return
    taken = {span for part in best for span in part}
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
) -> Iterator[tuple[list[Span], bool]]:
    """The runs of the page in which nothing crosses `x`, and whether each is under a rule."""
    walls = [(s.top, s.bottom) for s in spans if s.left < x < s.right]
    across = {r.at for r in rules if r.start < x - 2 * em and r.end > x + 2 * em}
    free = [s for s in spans if not s.left < x < s.right]
    ends = [(-1e9, -1e9), *sorted(walls + [(at, at) for at in across]), (1e9, 1e9)]
    top = -1e9
    for (_, above), (bottom, _) in pairwise(ends):
        top = max(top, above)
        if bottom - top > 2 * em:
            yield [s for s in free if top < (s.top + s.bottom) / 2 < bottom], top in across


def _trimmed(stretch: list[Span], x: float, flow: Flow, em: float) -> list[Span]:
    """Without the page header, footer or table that happens to leave the gutter clear."""

    def stray(slab: list[Span]) -> bool:
        rows = rows_of(slab)
        across = sum(row[0].left < x <= row[-1].left for row in rows)
        tabular = across > 0.7 * len(rows) and len(slab) > 2.5 * len(rows)
        # A heading, table or picture at the head of the second column is part of it.
        heads = any(0 < s.left - x < 2 * em and (s.bold or s.size > 1.1 * em) for s in slab)
        brief = len(rows) == 1 or (len(rows) == 2 and all(s.size < em for s in slab))
        lone = brief and not heads and not any(s.block for s in slab)
        return (tabular or lone) and flow.keys().isdisjoint(slab)

    parts = slabs(stretch, 1.1 * em)
    for end in (0, -1):
        while parts and stray(parts[end]):
            parts.pop(end)
    return [span for part in parts for span in part]


def _parts(spans: list[Span], x: float, flow: Flow, em: float, boxed: bool) -> list[list[Span]]:
    """The spans on either side of `x` in reading order, or nothing if they read across it."""
    left, right = [s for s in spans if s.left < x], [s for s in spans if s.left >= x]
    if not left or not right:
        return []
    if boxed and _starts_level(right, left, flow) > 0.8:
        return []
    if _is_sidebar(left, right, flow):
        return _interleaved(slabs(left, em), right, em)
    if not _are_columns(left, right, flow, em):
        return []
    labels = slabs(left, 0.45 * em)
    return _interleaved(labels, right, em) if _are_labels(labels, right, em) else [left, right]


def _are_columns(left: list[Span], right: list[Span], flow: Flow, em: float) -> bool:
    if _prose_share(left, flow) > 0.3 and _prose_share(right, flow) > 0.3:
        return True
    for prose, other in ((left, right), (right, left)):
        running = [s for s in prose if s in flow]
        sentences_end = sum(flow[s] not in flow for s in running)
        if len(running) >= max(4, 2 * sentences_end) and _prose_share(prose, flow) > 0.4:
            return _starts_level(other, prose, flow, whole=True) < 0.7
    return _is_half(left, right, em) and _is_half(right, left, em)


def _is_sidebar(side: list[Span], main: list[Span], flow: Flow) -> bool:
    """Whether a narrow margin holds headings or notes, set unlike the prose."""
    (left, _, right, _), (main_left, _, main_right, _) = bounds(side), bounds(main)
    running = [s for s in main if s in flow]
    if not running or right - left > 0.5 * (main_right - main_left):
        return False
    size = usual_size(running)
    unlike = sum((s.bold or abs(s.size - size) > 0.07 * size) and len(s.text) > 3 for s in side)
    return unlike > 0.7 * len(side) and sum(map(is_figure, main)) < 0.2 * len(main)


def _are_labels(notes: list[list[Span]], main: list[Span], em: float) -> bool:
    """Whether these are terms or headings, flush with each other, and one to a paragraph."""
    if len(notes) < 3 or any(len(note) > 1 or not _is_term(note[0].text) for note in notes):
        return False
    lefts = Counter(round(note[0].left / em) for note in notes)
    paragraphs = [bounds(paragraph) for paragraph in slabs(main, 0.45 * em)]
    beside = [sum(top < note[0].middle < end for note in notes) for _, top, _, end in paragraphs]
    return len(lefts) <= 2 and max(beside) <= 1


def _is_term(text: str) -> bool:
    return has_word(text) and text.count(" ") < 3 and not text[0].islower()


def _interleaved(notes: list[list[Span]], main: list[Span], em: float) -> list[list[Span]]:
    """Each note in the margin comes before the paragraph that it stands beside."""
    paragraphs = slabs(main, 0.45 * em)
    parts: list[list[Span]] = [[]]
    for note in notes:
        while paragraphs and bounds(paragraphs[0])[3] < note[0].middle:
            parts[-1] += paragraphs.pop(0)
        parts += [note, []]
    parts[-1] += [span for paragraph in paragraphs for span in paragraph]
    return parts


def _prose_share(side: list[Span], flow: Flow) -> float:
    running = [len(s.text) for s in side if s in flow]
    return sum(running) / sum(len(s.text) for s in side) if len(running) > 1 else 0


def _starts_level(side: list[Span], other: list[Span], flow: Flow, whole: bool = False) -> float:
    """The share of this side's entries that begin level with one on the other, as in a table.

    With `whole`, lines with no space between them count as one entry.
    """
    carried_on = set(flow.values())
    starts = [s for s in other if s not in carried_on]
    if whole:
        entries = [slab[0] for slab in slabs(side, 0.6 * side[0].size)]
    else:
        entries = [s for s in side if s not in carried_on]
    beside = sum(any(level(entry, start) for start in starts) for entry in entries)
    return beside / len(entries) if beside > 1 else 0


def _is_half(side: list[Span], other: list[Span], em: float) -> bool:
    """Whether this is one of two like columns of short entries, as in an index."""
    (left, _, right, _), (other_left, _, other_right, _) = bounds(side), bounds(other)
    if right - left < max(12 * em, 0.7 * (other_right - other_left)):
        return False
    rows = len(rows_of(side))
    figures = sum(map(is_figure, side))
    return rows >= 8 and len(side) < 1.4 * rows and figures < 0.3 * rows


def pieces(spans: list[Span]) -> Iterator[list[Span]]:
    """Cut what is neither prose columns nor a table (cards, addresses, labels) at white space."""
    wide = [s for s in spans if s.right - s.left > 6 * s.size]
    if len(wide) < 4 or sorted([s.right for s in wide])[1] > sorted([s.left for s in wide])[-2]:
        yield spans
        return
    em = usual_size(spans)
    # Rows of many cells are a table that was not made out, and are best left as rows.
    parts = _side_by_side(spans, em) if len(spans) < 4 * len(rows_of(spans)) else []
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
            wide = all(sum(s.width > 6 * s.size for s in side) > 1 for side in sides)
            if wide and any(a.top < b.bottom and b.top < a.bottom for a, b in product(*sides)):
                return sides
        edge = max(edge, span.right)
    return []
