"""A batch is forgotten with its parts. A part's pages remain in the batch that it was cut from."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pdfmill.commands.forget.subject import NamedCopy, Subject, copy_of
from pdfmill.model import shown
from pdfmill.service.publish.outputs import read_summary
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.erase import with_content

Summaries = dict[Path, dict[str, Any]]


def split_results(files: Iterable[Path]) -> Summaries:
    """Return the results of batches and of parts, which still tell what the history has lost."""
    summaries = ((file, read_summary(file) or {}) for file in files if file.suffix == ".json")
    return {file: each for file, each in summaries if each.get("parts") or each.get("split_from")}


def parts_of(
    batch: Subject, results: Summaries, queue: Queue, settings: Settings
) -> Iterator[Subject]:
    """One that another batch has too is taken only under the name that it had from this one."""
    for sha256, name in _parts(batch, results, queue, settings):
        arrivals = with_content(queue.database, sha256)
        if not batch.only and _batches_with(sha256, results, queue) <= {batch.sha256}:
            yield Subject(sha256, arrivals[0].size if arrivals else None)
            continue
        own = [each for each in arrivals if each.name == name]
        published = [each for each in queue.feed.with_content(sha256) if shown(each.path) == name]
        copies = {NamedCopy(settings.input / name, None), *(copy_of(e, settings) for e in own)}
        copies |= {NamedCopy(settings.completed / e.completed, e.output) for e in published}
        yield from (Subject(sha256, None, frozenset(e.id for e in own), copy) for copy in copies)


def batches_of(parts: Iterable[Subject], results: Summaries, queue: Queue) -> set[str]:
    """Return the hash of each batch that was cut into one of these."""
    return {batch for each in parts for batch in _batches_with(str(each.sha256), results, queue)}


def _parts(
    batch: Subject, results: Summaries, queue: Queue, settings: Settings
) -> set[tuple[str, str]]:
    """Return the hash and the name of each."""
    parts = {
        (part.sha256, shown(part.name))
        for each in with_content(queue.database, str(batch.sha256))
        if not batch.only or each.id in batch.ids or each.output == batch.only.output
        for part in queue.batches.parts_of(each)
    }
    only = batch.only and settings.output / (batch.only.output or "")
    for file, summary in results.items():
        if summary["sha256"] == batch.sha256 and only in (None, file):
            parts |= {(part["sha256"], part["name"]) for part in summary.get("parts", ())}
        elif not only and _batch_of(summary) == batch.sha256:
            parts.add((summary["sha256"], summary["source_file"]))
    return parts


def _batches_with(sha256: str, results: Summaries, queue: Queue) -> set[str]:
    batches = {each.sha256 for each in queue.batches.holding(sha256)}
    for summary in results.values():
        if summary["sha256"] == sha256:
            batches.add(_batch_of(summary))
        elif any(part["sha256"] == sha256 for part in summary.get("parts", ())):
            batches.add(summary["sha256"])
    return set(filter(None, batches))


def _batch_of(summary: dict[str, Any]) -> str:
    return str((summary.get("split_from") or {}).get("sha256", ""))
