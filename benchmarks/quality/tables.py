"""Tables against ICDAR 2013's `<stem>-str.xml`: F1 over pairs of neighbouring cells."""

import html
import re
import unicodedata
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.quality.score import Results, Score, f1, markdown_of

QUOTES_AND_DASHES = str.maketrans("‘’“”–—−", "''\"\"---")


class Cell(NamedTuple):
    identity: object
    """The same in each place that a merged cell covers."""
    text: str


Grid = dict[tuple[int, int], Cell]
"""By row and column."""


def score(folder: Path, results: Results) -> Score:
    documents = {}
    for truth in folder.glob("*-str.xml"):
        stem = truth.name.removesuffix("-str.xml")
        if (folder / f"{stem}.pdf").exists():
            found = neighbours(markdown_tables(markdown_of(results, stem)))
            documents[stem] = {"table_f1": f1(neighbours(_icdar_tables(truth)), found)}
    if not documents:
        return Score()
    return Score({"table_f1": mean(each["table_f1"] for each in documents.values())}, documents)


def plain(markdown: str) -> str:
    text = re.sub(r"</?(br|sup|sub|u|b|i|mark)\s*/?>", " ", markdown)
    text = unicodedata.normalize("NFKC", html.unescape(text)).translate(QUOTES_AND_DASHES)
    return " ".join(re.sub(r"[*_`\\#]", "", text).split())


def markdown_tables(markdown: str) -> list[Grid]:
    grids = []
    for table in re.findall(r"(?:^[ \t]*\|.*\n?)+", markdown, re.M):
        lines = [x.strip() for x in table.splitlines() if not re.fullmatch(r"[\s|:]*-[\s|:-]*", x)]
        grids.append(
            {
                (row, column): Cell((row, column), plain(text))
                for row, line in enumerate(lines)
                for column, text in enumerate(re.split(r"(?<!\\)\|", line)[1:-1])
            }
        )
    return grids


def _icdar_tables(path: Path) -> list[Grid]:
    grids = []
    for region in ElementTree.parse(path).iter("region"):
        grid: Grid = {}
        for number, cell in enumerate(region.iter("cell")):
            top, left = int(cell.attrib["start-row"]), int(cell.attrib["start-col"])
            bottom, right = int(cell.get("end-row", top)), int(cell.get("end-col", left))
            for place in product(range(top, bottom + 1), range(left, right + 1)):
                grid[place] = Cell(number, plain(cell.findtext("content") or ""))
        grids.append(grid)
    return grids


def neighbours(grids: list[Grid]) -> Counter[tuple[str, str, int]]:
    """Each cell that has text, with the next such in its row (axis 0) and its column (axis 1)."""
    pairs: Counter[tuple[str, str, int]] = Counter()
    for grid in grids:
        filled = {
            place: Cell(cell.identity, letters)
            for place, cell in grid.items()
            if (letters := re.sub(r"[\W_]", "", cell.text).lower())
        }
        for axis in (0, 1):
            order = sorted(filled, key=lambda place: (place[axis], place[1 - axis]))
            beside = {(filled[a], filled[b]) for a, b in pairwise(order) if a[axis] == b[axis]}
            pairs.update((a.text, b.text, axis) for a, b in beside if a.identity != b.identity)
    return pairs
