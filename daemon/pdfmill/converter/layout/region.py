"""What a proposer is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from pdfmill.converter.layout.alignment import Flow, flow_of, paragraph_lines
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.painting import painted_tables
from pdfmill.converter.layout.tables.table import Table
from pdfmill.converter.layout.tables.touching import with_cells_parted
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of, usual_size
from pdfmill.model import Box
from pdfmill.model.places import Places

SURE = 0.9
"""A region with this score is settled at once, without asking the proposers that come later."""
LIKELY = 0.8
"""The score of a reading that is inferred from alignment, and that nothing speaks against."""
WEAK = 0.6
"""The score of a reading that is taken only for want of any other."""
_FAULTY = 0.1
"""What a grid's faults take from its score."""


@dataclass(eq=False)
class Region:
    """One possible reading of some of a page's phrases."""

    kind: Literal["table", "figure", "printed", "parts"]
    proposer: str
    score: float
    """From 0 to 1: how well the page bears this reading out."""
    spans: list[Span]
    parts: Sequence[list[Span]] = ()
    """The columns, cards or boxes in reading order. The judge reads each as an area of its own."""
    table: Table | None = None
    runs_on: bool = False
    """Whether a sentence may go on from one part to the next, as in a newspaper's columns."""
    read: Callable[[list[Span]], list[Span] | None] | None = None
    """Gives a part's finished lines in their order, unless it leaves the part to the judge."""

    @classmethod
    def of_parts(cls, proposer: str, score: float, parts: Sequence[list[Span]]) -> Self:
        parts = [part for part in parts if part]
        return cls("parts", proposer, score, [span for part in parts for span in part], parts)

    @classmethod
    def of_table(cls, proposer: str, score: float, spans: list[Span], table: Table) -> Self:
        """`score` is what the proposer's evidence is worth. A grid with faults stays as printed."""
        if table.is_headed_list_of_amounts:
            score = max(score, LIKELY + 0.07)
        score -= table.untidiness / 10 + _FAULTY * bool(table.faults)
        return cls("printed" if table.faults else "table", proposer, score, spans, table=table)

    @cached_property
    def members(self) -> frozenset[Span]:
        return frozenset(self.spans)

    @property
    def is_form(self) -> bool:
        """Tell whether it is a ruled form, which is read box by box."""
        return self.proposer == "form" and bool(self.parts)

    @property
    def box(self) -> Box:
        return self.table.box if self.table else bounds(self.spans)


class Evidence:
    """What is known of the whole page. Each piece is worked out when it is first asked for."""

    def __init__(self, phrases: list[Span], drawing: Drawing) -> None:
        self.phrases, self.drawing = phrases, drawing
        self.em = usual_size(phrases)

    @cached_property
    def places(self) -> Places[Span]:
        return Places(self.phrases)

    @cached_property
    def flow(self) -> Flow:
        return flow_of(self.phrases)

    @cached_property
    def carried_on(self) -> set[Span]:
        """The lines that carry on the sentence of a line above."""
        return set(self.flow.values())

    @cached_property
    def body_text(self) -> set[Span]:
        """The lines of the paragraphs in the page's usual type, however narrow they are."""
        starts = [line for line in self.flow if line.size >= self.em]
        return paragraph_lines(starts, self.flow, self.places)

    def is_running(self, span: Span) -> bool:
        """Tell whether it is a line of a sentence that runs over several."""
        return span in self.flow or span in self.carried_on

    @cached_property
    def painted_tables(self) -> list[Box]:
        return painted_tables(self.phrases, self.carried_on, self.drawing)


@dataclass(eq=False)
class Area:
    """The phrases that are being judged: those of the page, or of one of its columns or cards.

    A region that is already settled stands among them as one span, whose `block` is set.
    """

    spans: list[Span]
    page: Evidence

    @classmethod
    def of_page(cls, rows: list[Row], drawing: Drawing) -> Self:
        spans = [span for row in rows for span in row]
        area = cls(spans, Evidence(spans, drawing))
        area.rows = rows
        return area

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.spans)

    @cached_property
    def cells(self) -> list[Row]:
        """The same rows, with the phrases parted in which cells of a table seem to touch."""
        return with_cells_parted(self.rows)
