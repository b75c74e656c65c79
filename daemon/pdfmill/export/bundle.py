"""A zip with a file for each result. It grows with each export, and keeps what has since left."""

import contextlib
import itertools
import shutil
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pdfmill.disk.share import stamp_of
from pdfmill.errors import ConfigError
from pdfmill.export.destination import replacing
from pdfmill.export.results import Results
from pdfmill.export.rows import Render
from pdfmill.model import shown

_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)
"""The dates that a zip can hold."""


@dataclass
class Changes:
    added: int = 0
    replaced: int = 0
    kept: int = 0


def write_zip(
    results: Results, destination: Path, suffix: str, render: Render, *, replace_all: bool
) -> Changes:
    """Leaves the file untouched if nothing is new."""
    with _earlier(destination, ignore=replace_all) as earlier:
        old = {entry.filename: entry for entry in earlier.infolist()} if earlier else {}
        news = _news(results, old, suffix, render)
        first = list(itertools.islice(news, 1))
        if earlier and not first:
            return Changes(kept=len(old))
        changes = Changes()
        with replacing(destination) as file, ZipFile(file, "w") as bundle:
            for entry, content in itertools.chain(first, news):
                bundle.writestr(entry, content)
                if old.pop(entry.filename, None):
                    changes.replaced += 1
                else:
                    changes.added += 1
            for entry in old.values():
                assert earlier
                with earlier.open(entry) as source, bundle.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)
                changes.kept += 1
        return changes


def _news(
    results: Results, old: dict[str, ZipInfo], suffix: str, render: Render
) -> Iterator[tuple[ZipInfo, bytes]]:
    """An entry's comment is the size and time of its JSON, so that is not even read again."""
    for path in results.paths():
        # Windows would unpack a backslash as a folder.
        name = shown(path.relative_to(results.folder).with_suffix(suffix)).replace("\\", "%5C")
        if not (stamp := stamp_of(path)):
            continue
        version = f"{stamp.size} {stamp.mtime_ns}".encode()
        if (name in old and old[name].comment == version) or not (result := results.load(path)):
            continue
        when = time.localtime(stamp.mtime_ns / 1e9)[:6]
        entry = ZipInfo(name, min(max(when, _EARLIEST), _LATEST))
        entry.comment, entry.compress_type, entry.external_attr = version, ZIP_DEFLATED, 0o644 << 16
        yield entry, render(result.markdown).encode()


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
