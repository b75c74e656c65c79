"""What the daemon last ran with, so that other commands need not be told it again."""

import contextlib
import hashlib
import json
from pathlib import Path

from pdfmill.settings.fields import FLAGS, FOLDERS, Settings
from pdfmill.system.disk.files import write_file

_FILE = "folders.json"
_PLACES = (*FOLDERS, "log")


def remember_folders(settings: Settings) -> None:
    places = {name: str(path.absolute()) for name in _PLACES if (path := getattr(settings, name))}
    with contextlib.suppress(OSError):  # A full disk has its own warning.
        write_file(settings.state / _FILE, json.dumps(places).encode())


def digests_of(settings: Settings) -> dict[str, str]:
    """Return enough of each setting to tell whether another is the same. A URL may hold a key."""
    values = {**vars(settings), "engine": settings.engine_name, "url": settings.server_url}
    values = {n: v.absolute() if isinstance(v, Path) else v for n, v in values.items()}
    return {
        name: hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
        for name, value in values.items()
        if name in FLAGS
    }


def with_last_folders(settings: Settings) -> Settings:
    """In place of those that were left at their defaults."""
    try:
        recorded = json.loads((settings.state / _FILE).read_bytes())
        places = {name: Path(recorded[name]) for name in _PLACES if name in recorded}
        # Otherwise it has been moved, or is seen from outside its container.
        is_current = places.pop("state").resolve() == settings.state.resolve()
    except (OSError, ValueError, LookupError, TypeError):
        return settings
    others = {
        name: path
        for name, path in places.items()
        if name not in settings.model_fields_set
        and not ((ours := getattr(settings, name)) and ours.absolute() == path)
    }
    return settings.model_copy(update=others) if is_current else settings
