"""What kind of filesystem a folder is on, and how full it is."""

import os
import shutil
from pathlib import Path

import psutil

_REMOTE = (
    "9p", "afs", "ceph", "cifs", "davfs", "fakeowner", "fuse.", "glusterfs", "lustre", "nfs",
    "smb", "vboxsf", "virtiofs",
)  # fmt: skip


def _nearest(path: Path) -> Path:
    path = Path(os.path.realpath(path))
    return next(place for place in (path, *path.parents) if os.path.exists(place))


def filesystem_of(path: Path) -> str:
    """The kind that `path`, which need not exist yet, lies on: `ext4`, `nfs4`…"""
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    path = _nearest(path)
    return next((kinds[place] for place in (path, *path.parents) if place in kinds), "unknown")


def is_remote(kind: str) -> bool:
    """Whether other machines can write to it, unseen by this kernel's events and locks."""
    return kind.startswith(_REMOTE)


def free_bytes(path: Path) -> int:
    return shutil.disk_usage(path if os.path.exists(path) else _nearest(path)).free


def is_low(path: Path, min_free: int, *, taking: int = 0) -> bool:
    """Less than `min_free` is left after `taking` bytes; on a small disk, less than a tenth."""
    usage = shutil.disk_usage(_nearest(path))
    return usage.free - taking < min(min_free, usage.total // 10)
