"""Keeping what is made from a file from anyone who could not read that file."""

import contextlib
import os
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from pdfmill.system.disk.permissions import ACL, DEFAULT_ACL, READ, SEARCH, Permissions, has


@dataclass(frozen=True, slots=True)
class Audience:
    """Who may read a file, besides its owner. With no field set, it is everyone."""

    nobody: bool = False
    groups: frozenset[int] = frozenset()
    """A reader must be in each of these."""
    folders_readers: bool = False
    """Whether a reader must be one of those that the file's new folder names."""

    @classmethod
    def of(cls, path: Path | str, wanted: int) -> "Audience":
        """Where an ACL says more than a mode can, the answer errs towards fewer readers."""
        try:
            rights = Permissions.of(path)
        except OSError:
            return NOBODY
        named = [each for user, each in rights.users.items() if user != rights.owner]
        if not all(has(each, wanted) for each in (*named, rights.groups[rights.group])):
            return NOBODY
        if all(has(each, wanted) for each in (*rights.groups.values(), rights.others)):
            return EVERYONE
        return cls(groups=frozenset([rights.group]))

    def __and__(self, other: "Audience") -> "Audience":
        if other is EVERYONE:
            return self
        return Audience(
            self.nobody or other.nobody,
            self.groups | other.groups,
            self.folders_readers or other.folders_readers,
        )

    def includes(self, other: "Audience") -> bool:
        is_named = bool(other.groups) or not self.folders_readers
        return other.nobody or (not self.nobody and self.groups <= other.groups and is_named)

    def limit(self, mode: int) -> int:
        """The mode to create a file with. One for a group starts closed, until `admit_group`."""
        if self.nobody or self.groups:
            return mode & ~0o077
        return mode & ~0o007 if self.folders_readers else mode

    def admit_group(self, path: Path, mode: int) -> None:
        """Open a new file to its group. It stays closed if we are no member, or there are two."""
        if self.nobody or len(self.groups) != 1:
            return
        with contextlib.suppress(OSError):
            os.chown(path, -1, *self.groups)
            with contextlib.suppress(OSError):  # The folder's default ACL may name other readers.
                os.removexattr(path, ACL)
            _set_mode(path, mode & 0o770 & ~umask() | path.stat().st_mode & stat.S_ISGID)

    def close_to_others(self, folder: Path) -> None:
        """For a folder that is there already, as from before its counterpart was closed."""
        if self == EVERYONE:
            return
        with contextlib.suppress(OSError):  # It is someone else's. Each file in it is closed too.
            if (mode := folder.stat().st_mode) & (closed := 0o077 if self.nobody else 0o007):
                _set_mode(folder, mode & ~closed)


EVERYONE, NOBODY = Audience(), Audience(nobody=True)


class Crossing:
    """From one tree of folders to another, such as the input folder to the output folder.

    Those above both guard both alike, and so are left out of account. Make one for each use, since
    it reads the permissions of the roots only once. Its paths are strings, which are far quicker.
    """

    def __init__(self, source: Path, target: Path) -> None:
        self._source, self._target = os.path.realpath(source), os.path.realpath(target)
        self._root = _way_to(self._source, self._target)
        self._replaced: frozenset[int] = frozenset()
        # A target that names its readers takes the place of the group that the source is for.
        if self._target != self._source and _names_readers(self._target):
            self._replaced = self._root.groups
            with contextlib.suppress(OSError):
                if (status := os.stat(self._source)).st_mode & stat.S_ISGID:
                    self._replaced |= {status.st_gid}

    def audience(self, path: str) -> Audience:
        """For what is made from the file at `path` under the source."""
        return self.audiences(path)[-1]

    def audiences(self, path: str) -> list[Audience]:
        """One for each folder of `path`, and then one for the file."""
        return [
            Audience(each.nobody, each.groups - self._replaced, bool(each.groups & self._replaced))
            for each in _along(self._root, self._source, path)
        ]

    def may_rename(self, before: Audience, path: str, new_path: str) -> bool:
        """Whether the file, which would keep its mode, would gain no reader at its new place.

        `before` is its `audience`.
        """
        if before == EVERYONE:
            return True
        root = _way_to(self._target, self._source)
        *_, folder, _ = root, *_along(root, self._target, new_path)
        return before.includes(folder & Audience.of(f"{self._source}/{path}", READ))


def umask() -> int:
    """`os.umask` tells it only by changing it, under the feet of other threads."""
    found = re.search(rb"^Umask:\s*(\d+)", Path("/proc/self/status").read_bytes(), re.MULTILINE)
    return int(found[1], 8) if found else 0o077


def _set_mode(path: Path, mode: int) -> None:
    try:
        path.chmod(mode)
    except PermissionError:  # systemd's `RestrictSUIDSGID=` refuses even to keep the setgid bit.
        path.chmod(mode & ~stat.S_ISGID)


def _way_to(root: str, other: str) -> Audience:
    """Return who can read `root`, coming from the last folder that it shares with `other`."""
    audience = EVERYONE
    folder, wanted = root, READ | SEARCH
    while not f"{other}/".startswith(f"{folder.rstrip('/')}/"):
        audience &= Audience.of(folder, wanted)
        folder, wanted = os.path.dirname(folder), SEARCH
    return audience


def _along(audience: Audience, top: str, path: str) -> list[Audience]:
    *folders, name = path.split("/")
    found = []
    for folder in folders:
        top += f"/{folder}"
        found.append(audience := audience & Audience.of(top, READ | SEARCH))
    return [*found, audience & Audience.of(f"{top}/{name}", READ)]


def _names_readers(folder: str) -> bool:
    try:
        return bool(os.stat(folder).st_mode & stat.S_ISGID) or DEFAULT_ACL in os.listxattr(folder)
    except OSError:
        return False
