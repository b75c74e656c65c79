"""What every scorer returns."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

Results = dict[str, dict[str, Any]]
"""Each document's JSON, by the stem of its name."""


@dataclass
class Score:
    figures: dict[str, float | str] = field(default_factory=dict)
    """For the whole set."""
    documents: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each document's own figures, from 0 to 1."""
    failed: set[tuple[str, str]] = field(default_factory=set)
    """A document and a check that it fails."""


def markdown_of(results: Results, stem: str) -> str:
    """A document with no result scores as an empty one."""
    return results[stem]["markdown"] if stem in results else ""


def f1(wanted: Counter, found: Counter) -> float:
    total = wanted.total() + found.total()
    return 2 * (wanted & found).total() / total if total else 1.0
