"""A zip with a file for each result. It grows with each export, and keeps what has since left."""

import contextlib
import itertools
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pdfmill.commands.export.destination import replacing
from pdfmill.commands.export.results import Results
from pdfmill.commands.export.rows import Render
from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.system.disk.share import stamp_of

_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)
"""The dates that a zip can hold."""
_MARK_DIGITS = 12
"""Digits of a hash that tell documents apart."""


@dataclass
class Changes:
    """What an export did to the entries of a zip."""

    added: int = 0
    replaced: int = 0
    kept: int = 0
    renamed: dict[str, str] = field(default_factory=dict)
    """Entries whose name has gone to a different document, and what they are called now."""


def write_zip(
    results: Results,
    destination: Path,
    suffix: str,
    render: Render,
    *,
    replace_all: bool,
    overwrite: bool,
) -> Changes:
    """Leaves the file untouched if nothing is new."""
    with _earlier(destination, ignore=replace_all) as earlier:
        old = {entry.filename: entry for entry in earlier.infolist()} if earlier else {}
        entries = _new_entries(results, old, suffix, render)
        first = list(itertools.islice(entries, 1))
        if earlier and not first:
            return Changes(kept=len(old))
        changes = Changes()
        with replacing(destination, results) as file, ZipFile(file, "w") as bundle:
            for entry, content in itertools.chain(first, entries):
                bundle.writestr(entry, content)
                before = old.pop(entry.filename, None)
                if before and (overwrite or _mark(before) == _mark(entry)):
                    changes.replaced += 1
                    continue
                changes.added += 1
                if before:
                    name = f"{entry.filename.removesuffix(suffix)}.{_mark(before)}{suffix}"
                    old[name], changes.renamed[entry.filename] = before, name
            for name, entry in old.items():
                assert earlier
                with earlier.open(entry) as source:
                    entry.filename = name
                    with bundle.open(entry, "w") as target:
                        shutil.copyfileobj(source, target)
                changes.kept += 1
        return changes


def _new_entries(
    results: Results, old: dict[str, ZipInfo], suffix: str, render: Render
) -> Iterator[tuple[ZipInfo, bytes]]:
    """An entry's comment is its JSON's size and time, to spare reading that, and its PDF's hash."""
    for path in results.paths():
        # Windows would unpack a backslash as a folder.
        name = shown(path.relative_to(results.folder).with_suffix(suffix)).replace("\\", "%5C")
        if not (stamp := stamp_of(path)):
            continue
        version = f"{stamp.size} {stamp.mtime_ns} ".encode()
        is_known = name in old and old[name].comment.startswith(version)
        if is_known or not (result := results.load(path)) or result.parts:
            continue
        when = time.localtime(stamp.mtime_ns / 1e9)[:6]
        entry = ZipInfo(name, min(max(when, _EARLIEST), _LATEST))
        entry.comment = version + result.sha256[:_MARK_DIGITS].encode()
        entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
        yield entry, render(result.markdown).encode()


def _mark(entry: ZipInfo) -> str:
    """The start of its PDF's hash. An entry that someone else put there has only its checksum."""
    ours = re.fullmatch(rb"\d+ -?\d+ ([0-9a-f]+)", entry.comment)
    return ours[1].decode() if ours else f"{entry.CRC:08x}"


@contextlib.contextmanager
def _earlier(destination: Path, *, ignore: bool) -> Iterator[ZipFile | None]:
    try:
        if ignore or not destination.exists() or not destination.stat().st_size:
            yield None
        else:
            with ZipFile(destination) as earlier:
                yield earlier
    except (BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ConfigError(
            f"Cannot add to {shown(destination)}: {error}. "
            "Give another name, or --replace-all to start it anew."
        ) from error
