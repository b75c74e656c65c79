"""The proposers. Each looks at an area, returns regions with scores, and removes nothing.

To add one, write a function from an `Area` to `Region`s, and list it below. A region holds the
area's own spans, at least two of them. Only a region of parts may hold a span that stands for a
block, and no part may be the whole area, or the judge would never finish. `region.py` has the scale
of scores. `charts.py` and `figure_labels.py` serve `figures`, `margins.py` serves `columns`,
`halves.py` serves `beside`, and `panels.py` serves `aligned`.
"""

from collections.abc import Callable, Iterable

from pdfmill.converter.layout.propose import (
    aligned,
    beside,
    cards,
    columns,
    corner,
    figures,
    items,
    labelled,
    ruled,
    sparse,
    tagged,
)
from pdfmill.converter.layout.region import Area, Region

Proposer = Callable[[Area], Iterable[Region]]

FROM_DRAWING: tuple[Proposer, ...] = (
    tagged.propose,
    ruled.propose,
    figures.propose,
    cards.propose,
    corner.propose,
)
"""These go by what the file draws or declares, so they are asked once, of the whole page."""

FROM_ALIGNMENT: tuple[Proposer, ...] = (
    columns.propose,
    labelled.propose,
    aligned.propose,
    items.propose,
    sparse.propose,
    beside.propose,
)
"""These go by white space, which changes as regions are settled, so they are asked of each area.

They are asked in this order, until one is sure.
"""
