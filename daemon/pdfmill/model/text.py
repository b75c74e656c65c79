"""How pages, times and file names are written in results and messages."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def page_ranges(pages: Iterable[int]) -> list[tuple[int, int]]:
    """The runs of consecutive pages, first and last: 1, 2, 3, 7 gives (1, 3), (7, 7)."""
    runs = (list(run) for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def name_pages(pages: Sequence[int]) -> str:
    """`page 3`, or `pages 1-3, 7`."""
    runs = (str(a) if a == b else f"{a}-{b}" for a, b in page_ranges(pages))
    return f"page{'s' * (len(pages) > 1)} {', '.join(runs)}"


def timestamp(seconds: float) -> str:
    """A Unix time as it is written in results: `2026-10-08T16:22:10Z`."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def shown(name: object) -> str:
    r"""A file name as valid Unicode. Bytes that are not UTF-8 are spelled out, as in `\xe9`."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def printable(text: object) -> str:
    """Text that is safe on a terminal: control and direction characters are spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], shown(text))
