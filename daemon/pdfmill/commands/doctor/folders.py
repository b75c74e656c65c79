"""Folders: their layout, permissions, filesystems and free space, and the kernel's watches."""

import contextlib
import errno
import os
import pwd
from collections.abc import Iterator
from pathlib import Path

from pdfmill.commands.doctor.finding import Finding
from pdfmill.errors import ConfigError
from pdfmill.service.report.quantities import counted, size
from pdfmill.settings import Settings
from pdfmill.settings.layout import check_layout
from pdfmill.system.disk.folders import require_writable
from pdfmill.system.disk.mounts import filesystem_of, free_bytes, is_low, is_remote
from pdfmill.system.disk.tree import walk

_INOTIFY = Path("/proc/sys/fs/inotify")
_MOST_NAMED = 5


def folders_of(settings: Settings) -> dict[str, Path]:
    """All that the daemon writes to, by the name of the setting."""
    folders = {name: path.absolute() for name, path in settings.roots.items()}
    return folders | {"log": settings.log.absolute().parent}


def check_folders(settings: Settings) -> Iterator[Finding]:
    try:
        check_layout(settings)
    except ConfigError as error:
        yield Finding("fault", "layout", str(error))
    except OSError:
        pass  # The folder's own check names it.
    for name, folder in folders_of(settings).items():
        try:
            yield _check_folder(name, folder, settings)
        except OSError as error:
            text = f"Cannot write to {folder}: {error.strerror}."
            yield Finding("fault", name, text, _fix(name, error))
    yield from _check_subfolders(settings.input)
    for name in sorted({*settings.folders, *settings.key_folders}):
        if not os.path.isdir(folder := settings.input / name):
            fix = "Create it, or spell the name as the folder does. Letter case counts."
            yield Finding("warning", "folders", f"There is no folder {folder}.", fix)


def check_watches(folder: Path, limits: Path = _INOTIFY) -> Iterator[Finding]:
    """The daemon takes one inotify instance, and a watch for each folder under the input."""
    try:
        instances, watches = (
            int((limits / f"max_user_{what}").read_text()) for what in ("instances", "watches")
        )
    except OSError:
        yield Finding("ok", "inotify", "Its limits are not shown here. The scan finds all files.")
        return
    needs = {
        "watches": (max(1, sum(1 for _ in walk(folder))), watches),
        "instances": (_instances_in_use() + 1, instances),
    }
    short = {what: pair for what, pair in needs.items() if pair[0] > pair[1]}
    for what, (needed, allowed) in short.items():
        yield Finding(
            "warning",
            "inotify",
            f"{needed:,} {what} are needed and {allowed:,} allowed, so new files wait for a scan.",
            f"Run `sudo sysctl fs.inotify.max_user_{what}={needed * 2}`, "
            "and add that to /etc/sysctl.d/ to keep it.",
        )
    if not short:
        watched = counted(needs["watches"][0], "folder")
        yield Finding("ok", "inotify", f"{watched} to watch, of {watches:,} allowed")


def _check_folder(name: str, folder: Path, settings: Settings) -> Finding:
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir():
        raise OSError(errno.ENOTDIR, f"{nearest} is a file")
    require_writable(nearest)
    if nearest == folder:
        os.scandir(folder).close()
    kind, free = filesystem_of(folder), size(free_bytes(folder))
    if is_low(folder, settings.min_free):
        fix = "Free some space. On a full disk, work waits."
        return Finding("warning", name, f"Only {free} is free for {folder}.", fix)
    if name == "state" and is_remote(kind):
        text = f"{folder} is on {kind}, where SQLite can be damaged."
        return Finding("fault", name, text, "Give --state a folder on a local disk.")
    if name != "log" and kind in ("tmpfs", "ramfs"):
        text = f"{folder} is on {kind}, which a reboot empties."
        return Finding("warning", name, text, f"Give --{name} a folder on a disk.")
    notes = [kind, f"{free} free"]
    notes += ["to be created"] * (nearest != folder)
    if name == "input" and is_remote(kind):
        notes.append(f"new files are found by a scan every {settings.scan_interval:g} s")
    return Finding("ok", name, f"{folder} ({', '.join(notes)})")


def _check_subfolders(root: Path) -> Iterator[Finding]:
    """A PDF in a folder that we may not write to is converted, and then cannot be taken away."""
    closed = [
        path
        for above, names, _ in walk(root)
        for name in names
        if not name.startswith(".")
        and not os.path.islink(path := os.path.join(above, name))
        and not os.access(path, os.R_OK | os.W_OK | os.X_OK, effective_ids=True)
    ]
    for path in closed[:_MOST_NAMED]:
        fix = f"Let the user {_user()} read and write it, or name it in --ignore."
        yield Finding("warning", "input", f"PDFs cannot be taken from {path}.", fix)


def _fix(name: str, error: OSError) -> str:
    fixes = {
        errno.EACCES: f"Let the user {_user()} read and write there",
        errno.EROFS: "Mount it read-write",
        errno.ENOTDIR: "Move the file away",
    }
    return f"{fixes.get(error.errno or 0, 'Mount or restore it')}, or give another --{name}."


def _user() -> str:
    with contextlib.suppress(KeyError):
        return pwd.getpwuid(os.geteuid()).pw_name
    return str(os.geteuid())


def _instances_in_use() -> int:
    count = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # It has ended, or is not ours to look into.
            if process.stat().st_uid == os.geteuid():
                count += sum(os.readlink(fd) == "anon_inode:inotify" for fd in process.glob("fd/*"))
    return count
