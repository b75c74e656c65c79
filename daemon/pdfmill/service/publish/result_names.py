"""Choosing the pair of names that a document is published under."""

import errno
import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from pdfmill.errors import DocumentError
from pdfmill.service.publish.outputs import LONGEST_SUFFIX, files_of, read_summary
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.feed import Entry
from pdfmill.system.disk.files import numbered, numbers_to_try, sha256_of, under
from pdfmill.system.names import is_pdf, result_stem

_LONGEST_PATH = 4000
"""Linux allows 4,095 bytes. The rest is for the names of images and temporary files."""


class Names(NamedTuple):
    """Of the JSON under the output folder, and of the original under the completed folder."""

    output: str
    completed: str


def choose_names(document: Document, queue: Queue, settings: Settings) -> tuple[Names, bool]:
    """The names, and whether no output has them yet. The folders decide; history only suggests."""
    assert document.sha256
    published: tuple[Document | Entry, ...] = (
        *queue.documents.published_as(document.path, document.sha256),
        *queue.feed.with_content(document.sha256, document.path),
    )
    earlier = list(dict.fromkeys(Names(str(e.output), str(e.completed)) for e in published))

    holders = (queue.documents.holding(names.output) for names in earlier)
    if any(holder and holder.sha256 == document.sha256 for holder in holders):
        raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))  # Its own result is being redone.

    def is_promised(names: Names) -> bool:
        """To a document that is being published, or to one that now lies only in the bucket."""
        keeps_copies = settings.s3_output and settings.on_collision == "keep"
        copies = queue.feed.at(names.output) if keeps_copies else []
        is_anothers = bool(copies) and copies[0].sha256 != document.sha256
        return is_anothers or bool(queue.documents.holding(names.output))

    def is_taken(names: Names) -> bool:
        files = settings.completed / names.completed, *files_of(settings.output / names.output)
        return any(map(os.path.lexists, files)) or is_promised(names)

    for names in chain(earlier, _new_names(document.path, settings, is_taken)):
        pdf = under(settings.completed, names.completed)
        holds_other = (has_pdf := os.path.lexists(pdf)) and not is_copy_of(document, pdf)
        if holds_other and (settings.on_collision == "keep" or not os.path.isfile(pdf)):
            continue
        output = under(settings.output, names.output)
        present = [path for path in files_of(output) if os.path.lexists(path)]
        was_ours = names in earlier or has_pdf
        is_free = not present or _may_replace(document, output, settings, was_ours)
        if is_free and not is_promised(names):
            return names, not present
    raise AssertionError("the candidates are endless")


def names_for(folder: str, name: str, number: int) -> Names:
    """`a.pdf` goes with `a.json`, and `a.docx` with `a.docx.json`. The number is in both."""
    stem, suffix = os.path.splitext(name)
    reserve = LONGEST_SUFFIX + (0 if is_pdf(name) else len(os.fsencode(suffix)))
    completed = os.path.join(folder, numbered(stem, number, reserve) + suffix)
    return Names(f"{result_stem(completed)}.json", completed)


def is_copy_of(document: Document, pdf: Path) -> bool:
    try:
        return os.lstat(pdf).st_size == document.size and sha256_of(pdf) == document.sha256
    except OSError as error:
        if error.errno in (
            errno.ENOENT,
            errno.ENOTDIR,
            errno.ENAMETOOLONG,
            errno.EACCES,
            errno.EPERM,
        ):
            return False
        raise


def require_short(names: Names, settings: Settings) -> None:
    """Raises DocumentError unless each file that goes with these names can be opened by path."""
    for path in (under(settings.output, names.output), under(settings.completed, names.completed)):
        if (length := len(os.fsencode(path.absolute()))) > _LONGEST_PATH:
            raise DocumentError(
                "path_too_long", f"{length:,} bytes, where the limit is {_LONGEST_PATH:,}"
            )


def _may_replace(document: Document, output: Path, settings: Settings, was_ours: bool) -> bool:
    overwrite = settings.on_collision == "overwrite"
    if os.path.isdir(output):
        return False
    summary = read_summary(output)
    if summary is None:  # Only its Markdown or images are left, or it is damaged or a stranger's.
        return overwrite or was_ours
    # `a.pdf` and `a.PDF` are two documents, whatever they hold and whatever the setting.
    same_name = bool(summary["source_file"] == document.name)
    return same_name and (overwrite or summary["sha256"] == document.sha256)


def _numbered_folders(folders: list[str], settings: Settings) -> str:
    """A folder is numbered too, where a file has its name: `report.pdf/` beside `report.pdf`."""
    above = ""
    for folder in folders:
        for number in count(1):
            path = os.path.join(above, numbered(folder, number, 0))
            places = (os.path.join(root, path) for root in (settings.output, settings.completed))
            if all(os.path.isdir(place) or not os.path.lexists(place) for place in places):
                above = path
                break
    return above


def _new_names(path: str, settings: Settings, is_taken: Callable[[Names], bool]) -> Iterator[Names]:
    *folders, name = path.split("/")
    names = partial(names_for, _numbered_folders(folders, settings), name)
    return map(names, numbers_to_try(lambda number: is_taken(names(number))))
