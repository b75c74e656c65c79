"""Numbers as people say them."""

from collections.abc import Mapping, Sequence

from pdfmill.model import Memory

_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")
_MOST_PAGES = 8


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def warned(pages_by_code: Mapping[str, Sequence[int]]) -> str:
    """As in `no_text on pages 2, 7 · attachment_skipped`."""
    told = []
    for code, pages in pages_by_code.items():
        listed = ", ".join(map(str, pages[:_MOST_PAGES]))
        more = f" and {len(pages) - _MOST_PAGES:,} more" * (len(pages) > _MOST_PAGES)
        told.append(f"{code} on page{'s' * (len(pages) > 1)} {listed}{more}" if pages else code)
    return " · ".join(told)


def duration(secs: float) -> str:
    minutes, seconds = divmod(round(secs), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days} d {hours} h"
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def size(count: int) -> str:
    power = _power(count)
    return f"{_scaled(count, power)} {_UNITS[power]}"


def share_of(memory: Memory) -> str:
    """As in `8.4/13 GiB`."""
    return f"{_scaled(memory.used, _power(memory.limit))}/{size(memory.limit)}"


def _power(count: int) -> int:
    return min(max(0, count.bit_length() - 1) // 10, len(_UNITS) - 1)


def _scaled(count: int, power: int) -> str:
    value = count / 1024**power
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")
