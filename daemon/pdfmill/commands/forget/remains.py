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
from pdfmill.store import Queue
from pdfmill.store.erase import with_content
from pdfmill.store.s3 import Origin, Taken, copies_anywhere
from pdfmill.system.disk.files import open_regular

Remain = tuple[str, str]
"""A place, and what it holds or what to do about it."""

_TAIL = 4096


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
            elif output not in traces.files and sha256 in hashes:
                original = (read_summary(output) or {}).get("completed_file")
                files = [*files_of(output), *([settings.completed / original] if original else [])]
                why = f"it is the attachment {name} of this document, which you can forget too"
                yield from ((shown(file), why) for file in files if os.path.lexists(file))
                yield shown(queue.database.path), "it is in the cached pages of another document"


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
    is_batch = "it is the batch that it was cut from"
    is_result = "it is the result of its batch, and lists its name and hash"
    erased = origins_of(subjects, traces, queue)
    for sha256 in sorted(traces.batches):
        results = [each for each in queue.feed.with_content(sha256) if each not in traces.results]
        files = {copy_of(each, settings).original for each in with_content(queue.database, sha256)}
        files |= {settings.completed / each.completed for each in results}
        files |= {settings.output / each.output for each in results}
        for path in sorted(filter(os.path.lexists, files.difference(traces.files))):
            if path.suffix == ".json":
                yield shown(path), is_result
            else:
                yield shown(path), f"{is_batch}, which you can forget too"
                yield f"{shown(queue.database.path)}, until that batch goes", "its name and hash"
        for origin in Taken(queue.database).origins(sha256):
            if origin not in erased:
                yield origin.location + origin.name, f"{is_batch}, which was taken from there"
        for result in results:
            for address in copies_anywhere(queue.database, result.key):
                if address.endswith(".json"):
                    yield address, is_result
                elif not address.endswith(SIDECARS):  # A batch's own text is empty.
                    yield address, f"{is_batch}, which you can forget too"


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
