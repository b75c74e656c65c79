"""Which files `convert --output` takes, and what their results are called."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from pdfmill.commands.convert.batch import Item, require_file
from pdfmill.errors import ConfigError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.service.intake.scan import scan
from pdfmill.service.publish.outputs import describes, files_of
from pdfmill.service.publish.result_names import names_for
from pdfmill.settings import Settings
from pdfmill.system.disk.files import free_names, sha256_of
from pdfmill.system.names import with_kinds_of


def select(paths: Sequence[Path], folder: Path, settings: Settings) -> list[Item]:
    items: dict[str, Item] = {}
    outputs: set[Path] = set()
    found = {file: name for path in paths for file, name in _files(path, settings, len(paths) == 1)}
    for file, name in found.items():
        above, base = os.path.split(name)
        name = next(n for each in free_names(base) if (n := os.path.join(above, each)) not in items)
        for number in count(1):
            output = folder / names_for(above, base, number).output
            if output not in outputs and _may_write(output, file, settings):
                break
        outputs.add(output)
        items[name] = Item(file, name, output)
    return list(items.values())


def _files(path: Path, settings: Settings, is_only_path: bool) -> Iterator[tuple[Path, str]]:
    if not path.is_dir():
        require_file(path)
        yield path, path.name
        return
    try:
        listing = scan(path, settings.ignore, accept=lambda _: settings.accept)
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    for name, reason in sorted(listing.skipped.items()):
        log.info("FILE_SKIPPED", file=name, reason=reason)
    accept = with_kinds_of(listing.skipped, settings.accept)
    if is_only_path and not listing.files and set(accept) != set(settings.accept):
        raise ConfigError(
            f"{shown(path)} holds only other kinds of file. Add --accept {','.join(accept)}."
        )
    yield from ((path / name, name) for name in sorted(listing.files))


def _may_write(output: Path, file: Path, settings: Settings) -> bool:
    """As in the daemon: only a document's own result is replaced, unless asked."""
    if settings.on_collision == "overwrite" or not any(map(os.path.lexists, files_of(output))):
        return True
    try:
        return describes(output, sha256_of(file.resolve()))
    except OSError:
        return False
