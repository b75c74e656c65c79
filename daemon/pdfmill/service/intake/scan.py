"""One look through the input folder."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pdfmill.model import Stamp
from pdfmill.system.disk.share import CLAIM
from pdfmill.system.loops import still_working
from pdfmill.system.names import Kind, is_clutter, is_other_document, matches, why_not_taken


@dataclass
class Listing:
    """Paths are relative to the folder that was scanned."""

    files: dict[str, Stamp] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """What is not taken, and why."""
    unseen: list[str] = field(default_factory=list)
    """Files and folders that could not be looked at, and so are not known to be gone."""
    claims: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    """Those that were looked into, `root` among them."""

    def lacks(self, path: str) -> bool:
        hidden = any(path == each or path.startswith(f"{each}/") for each in self.unseen)
        return path not in self.files and not hidden

    def cannot_see(self, path: str, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            self.unseen.append(path)
            self.skipped[path] = f"it cannot be read ({error.strerror})"


def scan(
    root: Path,
    ignore: Sequence[str],
    *,
    accept: Callable[[str], Sequence[Kind]],
    other_documents: bool = False,
) -> Listing:
    """`accept` gives each folder's kinds. Raises OSError only if `root` cannot be read."""
    listing = Listing()
    folders = [""]
    while folders:
        folder = folders.pop()
        kinds = accept(folder)
        try:
            with os.scandir(root / folder) as entries:
                listing.folders.append(folder)
                for entry in entries:
                    still_working()
                    path = folder + entry.name
                    if CLAIM.fullmatch(entry.name):
                        listing.claims.append(path)
                    elif is_clutter(entry.name) or matches(path, ignore):
                        continue
                    elif entry.is_dir(follow_symlinks=False):
                        folders.append(f"{path}/")
                    else:
                        _note(listing, entry, path, kinds, other_documents)
        except OSError as error:
            if not folder:
                raise
            listing.cannot_see(folder.removesuffix("/"), error)
    return listing


def _note(
    listing: Listing,
    entry: os.DirEntry[str],
    path: str,
    accept: Sequence[Kind],
    other_documents: bool,
) -> None:
    try:
        if entry.is_symlink():
            listing.skipped[path] = "it is a symbolic link"
        elif not entry.is_file(follow_symlinks=False):
            listing.skipped[path] = "it is not a regular file"
        elif not (why := why_not_taken(path, accept)) or (
            other_documents and is_other_document(path)
        ):
            listing.files[path] = Stamp.of(entry.stat(follow_symlinks=False))
        else:
            listing.skipped[path] = why
    except OSError as error:
        listing.cannot_see(path, error)
