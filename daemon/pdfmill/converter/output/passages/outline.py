"""The sections of a flow, and which of them share a passage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pdfmill.converter.output.passages.flow import Flow

Path = tuple[int, ...]
"""The headings down to a section, as indexes of units."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """Text under one heading path. Headings with no text of their own are part of it."""

    start: int
    end: int
    path: Path


def stretches(
    flow: Flow, is_tiny: Callable[[int, int], bool], fits: Callable[[int, int], bool]
) -> Iterator[Stretch]:
    """One for each section, but tiny neighbours under one parent are joined while they fit."""
    sections = _sections(flow)
    parents = {each.path[:depth] for each in sections for depth in range(len(each.path))}

    def family(section: Stretch) -> Path | None:
        if not is_tiny(section.start, section.end):
            return None
        return section.path if section.path in parents else section.path[:-1]

    joined, shared = sections[0], family(sections[0])
    for section in sections[1:]:
        own = family(section)
        if own is not None and own == shared and fits(joined.start, section.end):
            joined = Stretch(joined.start, section.end, own)
        else:
            yield joined
            joined, shared = section, own
    yield joined


def _sections(flow: Flow) -> list[Stretch]:
    sections: list[Stretch] = []
    path: Path = ()
    start, has_text = 0, False
    for index, unit in enumerate(flow.units):
        if unit.kind != "heading":
            has_text = True
            continue
        if has_text:
            sections.append(Stretch(start, flow.ends[index - 1], path))
            start, has_text = flow.starts[index], False
        path = (*(above for above in path if flow.units[above].level < unit.level), index)
    if has_text or not sections:
        return [*sections, Stretch(start, len(flow.text), path)]
    return [*sections[:-1], replace(sections[-1], end=len(flow.text))]
