"""Choosing the pair of names that a document is published under."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pdfmill.service.publish.outputs import LONGEST_SUFFIX, files_of, read_summary
from pdfmill.settings import Settings
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents
from pdfmill.system.disk.files import numbered, sha256_of


class Names(NamedTuple):
    output: str
    completed: str


def choose_names(
    document: Document, documents: Documents, settings: Settings
) -> tuple[Names, bool]:
    """The names, and whether no output has them yet. The folders decide; history only suggests."""
    assert document.sha256
    earlier = [
        Names(each.output, each.completed)
        for each in documents.published_as(document.path, document.sha256)
        if each.output and each.completed
    ]
    for names in _candidates(document.path, earlier, settings):
        # Plain strings, since a scanner's ten-thousandth `scan.pdf` comes through here that often.
        pdf = os.path.join(settings.completed, names.completed)
        holds_other = os.path.lexists(pdf) and not is_copy_of(document, pdf)
        if holds_other and (settings.on_collision == "keep" or not os.path.isfile(pdf)):
            continue
        output = settings.output / names.output
        present = [path for path in files_of(output) if os.path.lexists(path)]
        was_ours = names in earlier or os.path.lexists(pdf)
        if (not present or _may_replace(document, output, settings, was_ours)) and (
            not documents.is_reserved(names.output)
        ):
            return names, not present
    raise AssertionError("the candidates are endless")


def is_copy_of(document: Document, pdf: Path | str) -> bool:
    try:
        return os.lstat(pdf).st_size == document.size and sha256_of(Path(pdf)) == document.sha256
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False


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


def _mirror(folders: list[str], settings: Settings) -> str:
    """A folder is numbered too, where a file has its name: `report.pdf/` beside `report.pdf`."""
    mirrored = ""
    for folder in folders:
        for number in count(1):
            path = os.path.join(mirrored, numbered(folder, number, 0))
            places = (os.path.join(root, path) for root in (settings.output, settings.completed))
            if all(os.path.isdir(place) or not os.path.lexists(place) for place in places):
                mirrored = path
                break
    return mirrored


def _candidates(path: str, earlier: list[Names], settings: Settings) -> Iterator[Names]:
    yield from earlier
    *folders, name = path.split("/")
    folder = _mirror(folders, settings)
    stem, suffix = name[:-4], name[-4:]
    for number in count(1):
        base = os.path.join(folder, numbered(stem, number, LONGEST_SUFFIX))
        yield Names(f"{base}.json", base + suffix)
