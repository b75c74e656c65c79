"""Text as styled runs. None of it is markup: only `converter.output` writes Markdown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Style(NamedTuple):
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    link: str = ""
    note: str = ""
    """The name of the footnote that the run cites. The run's text is the mark as printed."""
    math: bool = False
    """Whether the run's text is LaTeX."""
    inserted: bool = False
    """Whether the text is proposed, and not yet accepted."""


PLAIN = Style()

Run = tuple[str, Style]
"""Plain text, and how it is set."""


class Styled(Protocol):
    """Whatever holds text: a span, a block, a cell or a bare `Text`."""

    @property
    def text(self) -> str:
        """The plain text. A newline in it is a line break that the author made."""

    @property
    def runs(self) -> tuple[Run, ...]:
        """The same text with its styles. This is empty if it has none, as most text has."""


class Text(NamedTuple):
    """Styled text by itself. It unpacks into a block or a cell: `Cell(*styled(runs))`."""

    text: str = ""
    runs: tuple[Run, ...] = ()


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of a table. It is false if it is empty."""

    text: str = ""
    runs: tuple[Run, ...] = ()
    span: int = 1
    """How many columns it covers."""

    def __bool__(self) -> bool:
        return bool(self.text)

    def __reduce__(self) -> tuple[type["Cell"], tuple[object, ...]]:
        return Cell, (self.text, self.runs, self.span)


EMPTY_CELL = Cell()

Row = tuple[Cell, ...]


def styled(runs: Iterable[Run]) -> Text:
    """Merge neighbouring runs of one style, even across the spaces between them."""
    merged: list[Run] = []
    for text, style in runs:
        if merged and (style == merged[-1][1] or not text.strip()):
            merged[-1] = merged[-1][0] + text, merged[-1][1]
        elif text.strip():
            merged.append((text.lstrip() if not merged else text, style))
    if not merged:
        return Text()
    merged[-1] = merged[-1][0].rstrip(), merged[-1][1]
    if len(merged) == 1 and merged[0][1] == PLAIN:
        return Text(merged[0][0])
    return Text("".join([text for text, _ in merged]), tuple(merged))


def runs_of(text: Styled) -> tuple[Run, ...]:
    """Return its runs, with one plain run for text that has no styles."""
    return text.runs or ((text.text, PLAIN),)


def concatenated(parts: Iterable[Styled], gap: str = " ") -> Text:
    """Join the parts that are not empty."""
    return styled(run for part in parts if part.text for run in ((gap, PLAIN), *runs_of(part)))


def sliced(text: Styled, start: int, end: int | None = None) -> Text:
    """Return `text.text[start:end]` with its styles, and with no space at either end."""
    first, last, _ = slice(start, end).indices(len(text.text))
    return spliced(text, [(0, first, "", None), (last, len(text.text), "", None)])


Edit = tuple[int, int, str, Style | None]
"""The start and end of a stretch, its new text, and its new style if it does not keep its own."""


def spliced(text: Styled, edits: Sequence[Edit]) -> Text:
    """Replace stretches of the text. They come in order, and do not overlap."""
    runs: list[Run] = []
    placed = list(placed_runs(text))[::-1]
    at = 0
    for start, end, new, new_style in (*edits, (len(text.text), 0, "", None)):
        while placed[-1][1] <= start and len(placed) > 1:
            _, stop, style = placed.pop()
            runs.append((text.text[at:stop], style))
            at = max(at, stop)
        style = placed[-1][2]
        runs += (text.text[at:start], style), (new, new_style or style)
        at = end
    return styled(runs)


def placed_runs(text: Styled) -> Iterator[tuple[int, int, Style]]:
    """Yield where each run starts and ends in the plain text, and its style."""
    start = 0
    for part, style in runs_of(text):
        yield start, (start := start + len(part)), style


def restyled(text: Styled, change: Callable[[Style], Style]) -> Text:
    return (
        styled((part, change(style)) for part, style in text.runs) if text.runs else Text(text.text)
    )


def without_emphasis(text: Styled) -> Text:
    return restyled(text, lambda style: style._replace(bold=False, italic=False))
