"""olmOCR-bench's checks, in any `*.jsonl` but `checks.jsonl`. Those of formulas are left out."""

import json
from pathlib import Path

from rapidfuzz import fuzz

from benchmarks.quality import cases
from benchmarks.quality.score import Results, Score
from benchmarks.quality.tables import Grid, markdown_tables, plain

KINDS = ("absent", "order", "present", "table")
SAME_CELL = 90  # percent of similarity


def score(folder: Path, results: Results) -> Score:
    files = [path for path in folder.glob("*.jsonl") if path.name != cases.FILE]
    lines = [line for path in files for line in path.read_text().splitlines() if line.strip()]
    passed: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    failed = set()
    for check in map(json.loads, lines):
        if check["type"] in KINDS:
            stem = Path(check["pdf"]).stem
            holds = stem in results and _holds(check, results[stem]["markdown"])
            passed[check["type"]].append(holds)
            if not holds:
                about = check.get("text") or check.get("before") or check.get("cell")
                failed.add((stem, f"{check['id']}, {check['type']}: {about[:60]!r}"))
    if not (every := [holds for each in passed.values() for holds in each]):
        return Score()
    counts = {kind: f"{sum(each)}/{len(each)}" for kind, each in passed.items() if each}
    return Score({"checks": sum(every) / len(every), **counts}, failed=failed)


def _holds(check: dict, markdown: str) -> bool:
    if check["type"] == "table":
        return any(_has_cell(check, grid) for grid in markdown_tables(markdown))
    text, max_diffs = plain(markdown), check.get("max_diffs", 0)
    if check["type"] == "order":
        before, after = (_find(plain(check[key]), text, max_diffs) for key in ("before", "after"))
        return before is not None and after is not None and before < after
    needle = plain(check["text"])
    if not check.get("case_sensitive", True):
        needle, text = needle.lower(), text.lower()
    first, last = check.get("first_n") or 0, check.get("last_n") or 0
    if first or last:
        text = text[:first] + text[len(text) - last :]
    return (_find(needle, text, max_diffs) is not None) == (check["type"] == "present")


def _find(needle: str, text: str, max_diffs: int) -> int | None:
    if len(text) < len(needle) - max_diffs:
        return None
    cutoff = 100 * (1 - max_diffs / len(needle)) - 1e-6
    match = fuzz.partial_ratio_alignment(needle, text, score_cutoff=cutoff)
    return match.dest_start if match else None


def _has_cell(check: dict, grid: Grid) -> bool:
    def matches(key: str, places: list[tuple[int, int]]) -> bool:
        texts = (grid[place].text for place in places if place in grid)
        return any(fuzz.ratio(text, plain(check[key])) >= SAME_CELL for text in texts)

    for row, column in grid:
        wanted = {
            "cell": [(row, column)],
            "up": [(row - 1, column)],
            "down": [(row + 1, column)],
            "left": [(row, column - 1)],
            "right": [(row, column + 1)],
            "top_heading": [(above, column) for above in range(row)],
            "left_heading": [(row, left) for left in range(column)],
        }
        if all(matches(key, places) for key, places in wanted.items() if check.get(key)):
            return True
    return False
