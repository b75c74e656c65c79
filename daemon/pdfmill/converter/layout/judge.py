"""Choosing among the regions that are proposed, and putting a page in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pdfmill.converter.layout.printed import as_figure, as_printed
from pdfmill.converter.layout.propose import FROM_ALIGNMENT, FROM_DRAWING
from pdfmill.converter.layout.region import SURE, WEAK, Area, Region
from pdfmill.converter.page.spans import Span, bounds, placed
from pdfmill.model import Block, Box

_CLOSE_CALL = 0.015
"""A table and a cut through it whose scores differ by less than this leave a place undecided."""
_WHOLE = 0.9
"""The share of a faulty table that sound ones must explain, to be taken in its place."""
_WORTHLESS = 0.3
"""The score at which a table's reading adds nothing to that of loose lines."""
_PARTS = Block("paragraph")
"""What stands for a region of parts until the area around it has been put in order."""

TextColumn = list[Span]
"""Lines that are read from the top down. A table or figure stands among them as one span."""


@dataclass(slots=True)
class Verdict:
    columns: list[TextColumn] = field(default_factory=list)
    """In reading order."""
    chosen: list[Region] = field(default_factory=list)
    rejected: list[Region] = field(default_factory=list)
    within: dict[Span, list[TextColumn]] = field(default_factory=dict)
    """The columns of each region of parts, by the span that stands for it."""

    @property
    def apart(self) -> list[Box]:
        """Return the cards, boxes and panels, whose texts stand on their own."""
        return [bounds(part) for r in self.chosen if not r.runs_on for part in r.parts]


def judge(page: Area, imposed: Sequence[Region] = ()) -> Verdict:
    """Read the page. `imposed` are the regions that the check of an earlier reading asks for."""
    drawn = [*imposed, *(region for propose in FROM_DRAWING for region in propose(page))]
    verdict = Verdict()
    verdict.columns = _read(page, drawn, verdict)
    return verdict


def _read(area: Area, drawn: list[Region], verdict: Verdict) -> list[TextColumn]:
    """Settle the best regions, and judge the rest again with each standing in it as one span."""
    while winners := _winners(_proposals(area, drawn), verdict):
        settled = {span for region in winners for span in region.spans}
        rest = [span for span in area.spans if span not in settled]
        drawn = [region for region in drawn if region not in winners]
        for region in winners:
            rest.append(stand_in := placed(_block_of(region), region.box))
            stand_in.order = min([span.order for span in region.spans])
            for part in region.parts:
                lines = region.read and region.read(part)
                columns = (
                    [[line] for line in lines]
                    if lines
                    else _read(Area(part, area.page), drawn, verdict)
                )
                verdict.within.setdefault(stand_in, []).extend(columns)
        area = Area(rest, area.page)
    return _unfolded(area.spans, verdict.within)


def _proposals(area: Area, drawn: list[Region]) -> list[Region]:
    present = set(area.spans) if drawn else set()
    regions = [region for region in drawn if region.members <= present]
    for propose in FROM_ALIGNMENT if len(area.spans) > 1 else ():
        if sure := [region for region in regions if region.score >= SURE]:
            return sure + [r for r in regions if r.score < SURE and _surrounds_any(r, sure)]
        regions += propose(area)
    return regions


def _winners(regions: list[Region], verdict: Verdict) -> list[Region]:
    """Return the best regions that agree with each other, but for those that lie in another."""
    winners: list[Region] = []
    for region in sorted(_without_scraps(_with_fullest_tables(regions)), key=_rank, reverse=True):
        rivals = [winner for winner in winners if _conflict(region, winner)]
        if all(_extends(region, rival) for rival in rivals):
            region.score = max([region.score, *(rival.score for rival in rivals)])
            winners = [winner for winner in winners if winner not in rivals] + [region]
        elif len(rivals) == 1 and _is_close_call(rivals[0], region):
            rivals[0].kind = "printed"
    verdict.rejected += [region for region in regions if region not in winners]
    # A weak reading waits, since a better one may show once the strong ones stand.
    winners = [winner for winner in winners if winner.score > WEAK + 0.05] or winners
    outermost = [a for a in winners if not any(_holds(b, a) for b in winners if b is not a)]
    verdict.chosen += outermost
    return outermost


def _extends(longer: Region, region: Region) -> bool:
    """Tell whether the first follows the same gutter further than the second."""
    if not len(longer.parts) == len(region.parts) == 2:
        return False
    return all(
        set(own).issubset(part) for own, part in zip(region.parts, longer.parts, strict=True)
    )


def _rank(region: Region) -> tuple[float, int]:
    return round(region.score, 2), len(region.spans)


def _with_fullest_tables(regions: list[Region]) -> list[Region]:
    """Of several ways to read rows as tables, keep the one that explains the most of them well."""
    kept: list[Region] = []
    for table in sorted([r for r in regions if r.table], key=lambda table: len(table.spans)):
        rivals = [other for other in kept if _conflict(table, other)]
        if _is_better(table, rivals):
            kept = [other for other in kept if other not in rivals] + [table]
    return kept + [region for region in regions if not region.table]


def _is_better(table: Region, rivals: list[Region]) -> bool:
    shares = {rival: len(rival.members & table.members) / len(table.spans) for rival in rivals}
    sound = sum(share for rival, share in shares.items() if rival.kind == "table")
    if table.kind == "printed":
        return sound < _WHOLE
    worth = sum((rival.score - _WORTHLESS) * share for rival, share in shares.items())
    return not sound or table.score - _WORTHLESS > worth


def _without_scraps(regions: list[Region]) -> list[Region]:
    """Drop the cuts that part only a few lines of a list of amounts, such as those of its head."""
    lists = [r for r in regions if r.table and r.table.is_headed_list_of_amounts]

    def is_scrap(cut: Region) -> bool:
        return any(cut.members < r.members and 2 * len(cut.spans) < len(r.spans) for r in lists)

    return [r for r in regions if not (r.parts and r.score < SURE and is_scrap(r))]


def _is_close_call(winner: Region, loser: Region) -> bool:
    is_same_place = 2 * len(winner.members & loser.members) > len(winner.spans)
    is_close = winner.score - loser.score < _CLOSE_CALL
    return bool(winner.table and loser.parts) and is_same_place and is_close


def _conflict(a: Region, b: Region) -> bool:
    return not (a.members.isdisjoint(b.members) or _holds(a, b) or _holds(b, a))


def _holds(outer: Region, inner: Region) -> bool:
    """Tell whether the inner region lies within one part of the outer, so that both can be true."""
    if not (outer.parts and inner.members <= outer.members):
        return False
    if inner.parts and len(inner.parts) == len(outer.parts) == 1:
        return inner.members < outer.members
    return any(inner.members.issubset(part) for part in outer.parts if inner.spans[0] in part)


def _surrounds_any(outer: Region, regions: list[Region]) -> bool:
    """A drawn table may have another in one of its cells."""
    is_drawn = outer.table and outer.table.is_declared
    return any(_holds(outer, r) or (is_drawn and r.members < outer.members) for r in regions)


def _block_of(region: Region) -> Block:
    if region.parts:
        return _PARTS
    if region.table and region.kind == "table":
        return region.table.block()
    return as_figure(region.spans) if region.kind == "figure" else as_printed(region.spans)


def _unfolded(spans: list[Span], columns_of: dict[Span, list[TextColumn]]) -> list[TextColumn]:
    """Put the columns of each settled region in its place, between the lines above and below."""
    if columns_of.keys().isdisjoint(spans):
        return [spans]
    columns: list[TextColumn] = [[]]
    for span in sorted(spans, key=lambda span: span.middle):
        if span in columns_of:
            columns += [*columns_of[span], []]
        else:
            columns[-1].append(span)
    return [column for column in columns if column]
