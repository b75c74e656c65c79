"""Which files `convert --output` takes, and what their results are called."""

import os
import stat
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.events import log
from pdfmill.model import SplitFrom, shown
from pdfmill.service.intake.scan import scan
from pdfmill.service.publish.outputs import describes, files_of, searchable_copy
from pdfmill.service.publish.result_names import names_for
from pdfmill.settings import Settings
from pdfmill.system.disk.files import free_names, sha256_of
from pdfmill.system.names import with_kinds_of


@dataclass(frozen=True, slots=True)
class Item:
    """One file to convert."""

    file: Path
    name: str
    """Its `source_file`. No two items of a run have the same."""
    output: Path | None = None
    """Where to write its JSON, if anywhere."""
    split_from: SplitFrom | None = None
    batch: Path | None = None
    """The file that it was cut from."""

    @property
    def original(self) -> Path:
        return self.batch or self.file


def select(paths: Sequence[Path], folder: Path, settings: Settings) -> list[Item]:
    items: dict[str, Item] = {}
    outputs: set[Path] = set()
    found = {file: name for path in paths for file, name in _files(path, settings, len(paths) == 1)}
    for file, name in found.items():
        above, base = os.path.split(name)
        name = next(n for each in free_names(base) if (n := os.path.join(above, each)) not in items)
        outputs.add(output := output_for(file, base, folder / above, outputs, settings))
        items[name] = Item(file, name, output)
    return list(items.values())


def output_for(
    file: Path, name: str, folder: Path, taken: Container[Path | None], settings: Settings
) -> Path:
    outputs = (folder / names_for("", name, number).output for number in count(1))
    return next(each for each in outputs if each not in taken and _may_write(each, file, settings))


def _files(path: Path, settings: Settings, is_only_path: bool) -> Iterator[tuple[Path, str]]:
    if not path.is_dir():
        require_file(path)
        yield path, path.name
        return
    try:
        listing = scan(path, settings.ignore, accept=lambda _: settings.kinds)
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    for name, reason in sorted(listing.skipped.items()):
        log.info("FILE_SKIPPED", file=name, reason=reason)
    accept = with_kinds_of(listing.skipped, settings.kinds)
    if is_only_path and not listing.files and set(accept) != set(settings.kinds):
        raise ConfigError(
            f"{shown(path)} holds only other kinds of file. Add --accept {','.join(accept)}."
        )
    yield from ((path / name, name) for name in sorted(listing.files))


def _may_write(output: Path, file: Path, settings: Settings) -> bool:
    """As in the daemon: only a document's own result is replaced, unless asked."""
    pdf = output.with_suffix(".pdf")
    if "pdf" in settings.formats and os.path.lexists(pdf):
        is_original = pdf.resolve() == file.resolve()
        if is_original or not searchable_copy(output):
            return False
    if settings.on_collision == "overwrite" or not any(map(os.path.lexists, files_of(output))):
        return True
    try:
        return describes(output, sha256_of(file.resolve()))
    except OSError:
        return False


def require_file(path: Path) -> None:
    try:
        is_regular = stat.S_ISREG(os.stat(path).st_mode)
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    if not is_regular:
        raise ConfigError(f"{shown(path)} is not a file. Give the path of a PDF.")
