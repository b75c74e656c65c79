"""Finding all that is kept of some documents. Names are reused, so files are matched by hash."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pdfmill.commands.forget.batches import batches_of, parts_of, split_results
from pdfmill.commands.forget.subject import NamedCopy, Subject, copy_of, waiting_file
from pdfmill.errors import ConfigError
from pdfmill.model import Stamp
from pdfmill.service.hooks.targets import TRANSCRIPTS
from pdfmill.service.publish.outputs import describes, files_of, image_folder, read_summary
from pdfmill.service.publish.reject import note_of
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import FAILED, UNFINISHED, Document
from pdfmill.store.erase import never_read, old_copies, with_content
from pdfmill.store.feed import Entry
from pdfmill.system.disk.copy_mark import original_of
from pdfmill.system.disk.files import sha256_of
from pdfmill.system.disk.share import claims_in, stamp_of
from pdfmill.system.disk.tree import walk
from pdfmill.system.names import is_clutter

_EMPTY = hashlib.sha256().hexdigest()


@dataclass
class Traces:
    """All that is kept of the subjects, and can be erased."""

    documents: dict[str, Document] = field(default_factory=dict)
    """By id."""
    results: list[Entry] = field(default_factory=list)
    files: dict[Path, Stamp] = field(default_factory=dict)
    """Each as it was when it was recognised."""
    doubts: dict[Path, str] = field(default_factory=dict)
    """What may be a subject's and cannot be checked, and why."""
    parts: set[Subject] = field(default_factory=set)
    """What was cut from the subjects, and is erased with them."""
    batches: set[str] = field(default_factory=set)
    """The hashes of the batches that the subjects were cut from."""

    def add(self, *paths: Path) -> None:
        self.files.update({path: stamp for path in paths if (stamp := stamp_of(path))})

    def folders(self, root: Path) -> set[Path]:
        """Return the folders below `root` that hold one of the files, or mirror its path."""
        paths = [each.path for each in self.documents.values()]
        paths += [name for each in self.results for name in (each.path, each.output)]
        files = [*self.files, *(root / path for path in paths)]
        below = {file.relative_to(root) for file in files if file.is_relative_to(root)}
        return {root / folder for file in below for folder in file.parents[:-1]}


def find_traces(subjects: Sequence[Subject], queue: Queue, settings: Settings) -> Traces:
    """The folders are searched too, since the history is bounded and users move files about."""
    traces = Traces()
    split = split_results(files_under(settings.output, traces))
    traces.parts = {part for one in subjects for part in parts_of(one, split, queue, settings)}
    subjects = [*subjects, *traces.parts.difference(subjects)]
    traces.batches = batches_of(subjects, split, queue)
    # The queue comes first, so that a result which is published meanwhile is found with its files.
    documents = [each for one in subjects for each in _search_queue(one, traces, queue, settings)]
    _search_folders([one for one in subjects if not one.only], traces, settings)
    if not settings.failed and any(each.set_aside and each.state in FAILED for each in documents):
        raise ConfigError("A copy of it is in the failed folder. Give --failed.")
    # Those that failed or still wait may never have been hashed.
    waiting = queue.documents.in_state("queued", "converting", "failing", *FAILED)
    documents += [each for each in waiting if waiting_file(each, settings) in traces.files]
    documents += never_read(queue.database, {each.path for each in documents})
    if failed := settings.failed:
        traces.add(*(note_of(file) for file in traces.files if file.is_relative_to(failed)))
    traces.documents = {each.id: each for each in documents}
    _add_leftover_outputs({one.sha256 for one in subjects}, traces, queue, settings)
    for each in traces.documents.values():
        traces.add(*(settings.state / "copies").glob(f"{each.id}-*"))
        if each.state in UNFINISHED:  # A batch's parts may be waiting under hidden names.
            traces.add(*claims_in((settings.input / each.path).parent, each.id))
    traces.add(*old_copies(queue.database), *settings.state.glob(TRANSCRIPTS))
    return traces


def files_under(root: Path, traces: Traces) -> Iterator[Path]:
    def note(error: OSError) -> None:
        traces.doubts[Path(error.filename)] = f"it cannot be searched ({error.strerror})"

    for folder, folders, names in walk(root, onerror=note):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        yield from (Path(folder, name) for name in sorted(names))


def _search_queue(
    subject: Subject, traces: Traces, queue: Queue, settings: Settings
) -> list[Document]:
    """Return the subject's arrivals, and add its results and the files that need no search."""
    documents = list(filter(None, map(queue.documents.get, subject.ids)))
    if subject.only:
        # One that was waiting when it was chosen may have been published since.
        done = (copy_of(each, settings) for each in documents if each.state == "done")
        documents += _search_copy(subject, next(done, subject.only), traces, queue, settings)
    elif subject.sha256 == _EMPTY:  # Other empty files may be ones that are still arriving.
        for file in filter(None, (waiting_file(each, settings) for each in documents)):
            _check_original(file, [subject], traces)
    elif subject.sha256:
        traces.results += queue.feed.with_content(subject.sha256)
        documents += with_content(queue.database, subject.sha256)
    return documents


def _search_folders(subjects: list[Subject], traces: Traces, settings: Settings) -> None:
    if not (subjects := [each for each in subjects if each.sha256 not in (None, _EMPTY)]):
        return
    for root in filter(None, (settings.input, settings.failed, settings.completed)):
        for path in files_under(root, traces):
            _check_original(path, subjects, traces)
    hashes = [each.sha256 for each in subjects]
    for path in files_under(settings.output, traces):
        if path.suffix == ".json" and (read_summary(path) or {}).get("sha256") in hashes:
            traces.add(*_outputs(path))
        elif path.suffix == ".pdf" and original_of(path) in hashes:
            traces.add(path)


def _search_copy(
    subject: Subject, copy: NamedCopy, traces: Traces, queue: Queue, settings: Settings
) -> list[Document]:
    """Returns the arrivals that were published as this copy."""
    results = queue.feed.with_content(str(subject.sha256))
    traces.results += [each for each in results if each.output == copy.output]
    _check_original(copy.original, [subject], traces)
    if not copy.output:
        return []
    if describes(output := settings.output / copy.output, subject.sha256):
        traces.add(*_outputs(output))
    arrivals = with_content(queue.database, str(subject.sha256))
    return [each for each in arrivals if each.output == copy.output]


def _check_original(path: Path, subjects: list[Subject], traces: Traces) -> None:
    try:
        if stamp := stamp_of(path):
            hashes = [each.sha256 for each in subjects if each.size in (stamp.size, None)]
            if hashes and sha256_of(path) in hashes:
                traces.files[path] = stamp
    except FileNotFoundError:
        pass
    except OSError as error:
        traces.doubts[path] = f"it cannot be read ({error.strerror})"


def _outputs(output: Path) -> list[Path]:
    images = image_folder(output)
    return [*(() if images.is_symlink() else sorted(images.glob("*.png"))), *files_of(output)]


def _add_leftover_outputs(
    hashes: set[str | None], traces: Traces, queue: Queue, settings: Settings
) -> None:
    """Where the JSON is gone or damaged, the rest belongs to the last document of that name."""
    published: list[Document | Entry] = [*traces.documents.values(), *traces.results]
    for name in {each.output for each in published if each.output}:
        output = settings.output / name
        if read_summary(output):
            continue
        writers = [each for each in queue.named(name, settings) if each.output == name]
        last = writers[-1:] or queue.feed.at(name)
        if last and last[0].sha256 in hashes:
            if os.path.lexists(output):
                traces.doubts[output] = "it is no longer a result that pdfmill can read"
            traces.add(*(path for path in _outputs(output) if path != output))
