"""The places where a forgotten document is known to remain, which `forget` names and leaves."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pdfmill.commands.forget.subject import Subject, copy_of
from pdfmill.commands.forget.traces import Traces, files_under
from pdfmill.model import shown
from pdfmill.service.publish.outputs import SIDECARS, files_of, read_summary
from pdfmill.service.s3.keys import path_of
from pdfmill.settings import Settings
from pdfmill.store import Queue, search
from pdfmill.store.erase import with_content
from pdfmill.store.feed import Entry
from pdfmill.store.s3 import Origin, Taken, copies_anywhere
from pdfmill.system.disk.files import open_regular

Remain = tuple[str, str]
"""A place, and what it holds or what to do about it."""

_TAIL = 4096
_IS_BATCH = "it is the batch that it was cut from"
_IS_RESULT = "it is the result of its batch, and lists its name and hash"
_HOLDS_TEXT = "it holds its text, as its batch was also converted whole. Forget that batch too"


def find_remains(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> dict[str, str]:
    """Call it before anything is erased, while the subjects' results can still be read."""
    return dict(
        [
            *_as_attachments(subjects, traces, queue, settings),
            *_in_batches(subjects, traces, queue, settings),
            *_strangers(traces),
            *_other_copies(subjects, traces, queue, settings),
            *_in_buckets(subjects, traces, queue, settings),
            *_in_redis(queue),
        ]
    )


def origins_of(subjects: Sequence[Subject], traces: Traces, queue: Queue) -> list[Origin]:
    """Return the objects of `--s3-input` that the copies to be erased came from."""
    paths = {each.path for each in traces.documents.values()} | {e.path for e in traces.results}
    return [
        origin
        for subject in subjects
        for origin in Taken(queue.database).origins(str(subject.sha256))
        if not subject.only or path_of(origin.name) in paths
    ]


def _as_attachments(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> Iterator[Remain]:
    """A subject may be attached to another document, and its own attachments may stand alone."""
    hashes = {each.sha256 for each in subjects}
    for output in files_under(settings.output, traces):
        for name, sha256 in _attachments(output) if output.suffix == ".json" else ():
            if output in traces.files and sha256 not in hashes:
                for result in queue.feed.with_content(sha256):
                    why = f"it is a document of its own, and the same as the attachment {name}"
                    yield shown(settings.completed / result.completed), why
            elif output not in traces.files and (sha256 in hashes or sha256 in traces.batches):
                original = (read_summary(output) or {}).get("completed_file")
                files = [*files_of(output), *([settings.completed / original] if original else [])]
                what = "it" if sha256 in hashes else "its batch"
                why = f"{what} is the attachment {name} of this document, which you can forget too"
                yield from ((shown(file), why) for file in files if os.path.lexists(file))
                yield shown(queue.database.path), "it is in the cached pages of another document"
                if (index := settings.state / search.FILE_NAME).exists():
                    yield shown(index), "it is in the passages of another document"


def _attachments(output: Path) -> list[tuple[str, str]]:
    """Return the name and hash of each. Most results have none, and say so at their end."""
    try:
        with open_regular(output) as file:
            start = max(0, os.fstat(file.fileno()).st_size - _TAIL)
            if b'\n  "attachments": []' in os.pread(file.fileno(), _TAIL, start):
                return []
            return [(each["name"], each["sha256"]) for each in json.load(file)["attachments"]]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []


def _in_batches(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> Iterator[Remain]:
    """The bytes of a batch may also have been converted whole, in a folder that does not split."""
    if not traces.batches:
        return
    outputs = {
        file: summary
        for file in files_under(settings.output, traces)
        if file.suffix == ".json" and file not in traces.files
        if (summary := read_summary(file)) and summary["sha256"] in traces.batches
    }
    whole = {file for file, summary in outputs.items() if not summary.get("parts")}
    for output in outputs:
        if output in whole:
            yield from ((shown(f), _HOLDS_TEXT) for f in files_of(output) if os.path.lexists(f))
        else:
            yield shown(output), _IS_RESULT
    database, index = shown(queue.database.path), settings.state / search.FILE_NAME
    erased = origins_of(subjects, traces, queue)
    for sha256 in sorted(traces.batches):
        arrivals = with_content(queue.database, sha256)
        results = [each for each in queue.feed.with_content(sha256) if each not in traces.results]
        originals = {copy_of(each, settings).original for each in arrivals}
        originals |= {settings.completed / each.completed for each in results}
        for path in sorted(filter(os.path.lexists, originals.difference(traces.files))):
            yield shown(path), f"{_IS_BATCH}, which you can forget too"
            yield f"{database}, until that batch goes", "its name and hash"
        for origin in Taken(queue.database).origins(sha256):
            if origin not in erased:
                yield origin.location + origin.name, f"{_IS_BATCH}, which was taken from there"
        is_kept = results or all(each.sha256 != sha256 for each in subjects)
        if is_kept and queue.pages.fingerprints(sha256):
            yield f"{database}, in its cached pages", _HOLDS_TEXT
        # Where a JSON has been taken away, only the history shows that it had no text.
        last = {each.output: each for each in sorted(arrivals, key=lambda each: each.seq)}
        cut = {settings.output / name for name, each in last.items() if name and each.is_batch}
        for result in results:
            output = settings.output / result.output
            is_whole = output in whole if output in outputs else output not in cut
            yield from _of_batch_in_buckets(result, is_whole, queue)
            if is_whole:
                files = (file for file in files_of(output) if file not in traces.files)
                yield from ((shown(file), _HOLDS_TEXT) for file in filter(os.path.lexists, files))
                if index.exists():
                    yield shown(index), _HOLDS_TEXT


def _of_batch_in_buckets(result: Entry, is_whole: bool, queue: Queue) -> Iterator[Remain]:
    for address in copies_anywhere(queue.database, result.key):
        if address.endswith(f"completed/{shown(result.completed)}") or (
            not is_whole and not address.endswith((".json", *SIDECARS))
        ):
            yield address, f"{_IS_BATCH}, which you can forget too"
        elif is_whole:
            yield address, _HOLDS_TEXT
        elif address.endswith(".json"):  # The text files of a batch that was cut are empty.
            yield address, _IS_RESULT


def _strangers(traces: Traces) -> Iterator[Remain]:
    for output in (file for file in traces.files if file.suffix == ".json"):
        if os.path.lexists(pdf := output.with_suffix(".pdf")) and pdf not in traces.files:
            yield shown(pdf), "it may be its searchable copy, saved again by another program"


def _other_copies(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> Iterator[Remain]:
    for sha256 in {str(each.sha256) for each in subjects if each.only}:
        results = (each for each in queue.feed.with_content(sha256) if each not in traces.results)
        originals = [settings.completed / each.completed for each in results]
        originals += [
            copy_of(each, settings).original
            for each in with_content(queue.database, sha256)
            if each.id not in traces.documents and each.state not in ("done", "withdrawn")
        ]
        for original in originals:
            yield shown(original), "it is another copy, and stays with its result and cached pages"


def _in_buckets(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> Iterator[Remain]:
    advice = "Delete it, or it is converted again if the state folder is lost"
    origins = origins_of(subjects, traces, queue)
    for origin in origins:
        yield origin.location + origin.name, f"it was taken from there. {advice}"
    if not origins and Taken(queue.database).has_unknown_origins():
        bucket = settings.s3_input or "the bucket of --s3-input"
        yield bucket, f"it may have come from there. {advice}"
    why = "the daemon deletes it while --s3-output names that place, but not its earlier versions"
    for result in traces.results:
        for address in copies_anywhere(queue.database, result.key):
            yield address, why
            yield f"{shown(queue.database.path)}, until those are deleted", "their names and hash"


def _in_redis(queue: Queue) -> Iterator[Remain]:
    if place := queue.facts.get("workers"):
        yield place, "any pages in flight, for up to a minute, and whatever it has saved to disk"
