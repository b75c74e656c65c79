"""One set's figures, and what changed for each of its documents since a saved run."""

import difflib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.quality import cases, checks, printed, tables
from benchmarks.quality.score import Results, Score, markdown_of


@dataclass(frozen=True)
class Run:
    """The results of one set, scored by whichever kinds of truth the set has."""

    results: Results
    score: Score

    @classmethod
    def read(cls, truth: Path, outputs: Path) -> "Run":
        found = (json.loads(path.read_bytes()) for path in outputs.glob("*.json"))
        results = {Path(result["source_file"]).stem: result for result in found}
        pages = sum(result["pages"] for result in results.values())
        total = Score({"documents": str(len(results)), "pages": str(pages)})
        for scorer in (tables, checks, printed, cases):
            score = scorer.score(truth, results)
            total.figures |= score.figures
            total.failed |= score.failed
            for stem, figures in score.documents.items():
                total.documents.setdefault(stem, {}).update(figures)
        return cls(results, total)

    def warnings(self, stem: str) -> set[tuple[str, int]]:
        """Each code with its page, which is 0 where it concerns the whole document."""
        warnings = self.results[stem]["warnings"] if stem in self.results else ()
        return {(warning["code"], warning["page"] or 0) for warning in warnings}

    def warned_pages(self) -> dict[str, str]:
        counts = Counter(code for stem in self.results for code, _ in self.warnings(stem))
        return {code: str(count) for code, count in sorted(counts.items())}

    def failed(self, stem: str) -> set[str]:
        return {check for document, check in self.score.failed if document == stem}

    def stems(self) -> set[str]:
        return {*self.results, *self.score.documents, *(stem for stem, _ in self.score.failed)}


def report(now: Run, saved: Run, *, verbose: bool = False, diff: bool = False) -> Iterator[str]:
    """With nothing saved, pass the same run twice."""
    yield "  " + ", ".join(_figures(now.score.figures, saved.score.figures))
    if warned := list(_figures(now.warned_pages(), saved.warned_pages(), absent="0")):
        yield "  pages with warnings: " + ", ".join(warned)
    for stem in sorted(now.stems() | saved.stems()):
        own, before = now.score.documents.get(stem, {}), saved.score.documents.get(stem, {})
        summary = list(_figures(own, before, unchanged=verbose))
        lines = _changed_lines(markdown_of(saved.results, stem), markdown_of(now.results, stem))
        if (stem in now.results) != (stem in saved.results):
            summary.append("has a result now" if stem in now.results else "HAS NO RESULT NOW")
        elif lines:
            added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
            summary.append(f"lines +{added} -{removed}")
        details = [*_details(stem, now, saved, verbose), *(lines if diff else ())]
        if summary or details:
            yield f"    {stem}: {', '.join(summary)}"
            yield from (f"        {line}" for line in details)


def _details(stem: str, now: Run, saved: Run, verbose: bool) -> Iterator[str]:
    fails, failed = now.failed(stem), saved.failed(stem)
    warns, warned = now.warnings(stem), saved.warnings(stem)
    yield from (f"FAILS NOW: {check}" for check in sorted(fails - failed))
    yield from (f"passes now: {check}" for check in sorted(failed - fails))
    yield from _by_code("warns now", warns - warned)
    yield from _by_code("warns no more", warned - warns)
    if verbose:
        yield from (f"fails: {check}" for check in sorted(fails & failed))
        yield from _by_code("warns", warns & warned)


def _by_code(label: str, warnings: set[tuple[str, int]]) -> Iterator[str]:
    for code in sorted({code for code, _ in warnings}):
        pages = ", ".join(str(page) for each, page in sorted(warnings) if each == code and page)
        yield f"{label}: {code}" + (f" on page {pages}" if pages else "")


def _figures(
    now: Mapping[str, float | str],
    saved: Mapping[str, float | str],
    *,
    unchanged: bool = True,
    absent: str = "none",
) -> Iterator[str]:
    for name in {**now, **saved}:
        new, old = (_shown(each.get(name, absent)) for each in (now, saved))
        if new != old:
            yield f"{name} {old} → {new}"
        elif unchanged:
            yield f"{name} {new}"


def _shown(figure: float | str) -> str:
    return figure if isinstance(figure, str) else f"{figure:.3f}"


def _changed_lines(old: str, new: str) -> list[str]:
    # Blank lines are left out: they are half of the lines, and make the comparison quadratic.
    before, after = ([line for line in text.splitlines() if line] for text in (old, new))
    return list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
