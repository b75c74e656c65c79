"""The memory that local engines draw on: the host's, or a cgroup's if that is fuller."""

import contextlib
from pathlib import Path

import psutil

from pdfmill.events import log
from pdfmill.model import Memory
from pdfmill.scheduler.monitor.pressure import Reading, fullest

_FILES = (  # Limit, usage and the key of reclaimable cache, in cgroup v2 and v1.
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


class Host:
    """Read by the monitor's loop."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._groups = _own_groups(root)
        self._kills = self._count_kills()

    def read(self) -> Reading:
        host = psutil.virtual_memory()
        limited = (_limited(group, host.total) for group in self._groups)
        memory = fullest([Memory(host.total - host.available, host.total), *limited])
        before, self._kills = self._kills, self._count_kills()
        if killed := self._kills > before:
            log.warning("OUT_OF_MEMORY")
        return Reading(memory, killed)

    def close(self) -> None:
        pass

    def _count_kills(self) -> int:
        return sum(
            _counters(group / name).get("oom_kill", 0)
            for group in self._groups[:1]
            for name in ("memory.events", "memory.oom_control")
        )


def _own_groups(root: Path) -> list[Path]:
    """Our memory cgroup and those above it, since a limit on any of them binds us."""
    try:
        lines = [
            line.split(":", 2) for line in (root / "proc/self/cgroup").read_text().splitlines()
        ]
    except OSError:
        return []
    paths = {name: path for _, names, path in lines for name in names.split(",")}
    controller = "memory" if "memory" in paths else ""
    own = Path(paths.get(controller, "").lstrip("/"))
    groups = (root / "sys/fs/cgroup" / controller / path for path in (own, *own.parents))
    # A container may be told its path on the host, yet have only its own group, as the root.
    return [group for group in groups if (group / "memory.stat").exists()]


def _limited(group: Path, host_total: int) -> Memory | None:
    for limit_file, usage_file, cache in _FILES:
        with contextlib.suppress(OSError, ValueError):  # The other version's files, or "max".
            limit = int((group / limit_file).read_text())
            if 0 < limit < host_total:
                usage = int((group / usage_file).read_text())
                return Memory(max(0, usage - _counters(group / "memory.stat").get(cache, 0)), limit)
    return None


def _counters(path: Path) -> dict[str, int]:
    try:
        return {key: int(count) for key, count in map(str.split, path.read_text().splitlines())}
    except (OSError, ValueError):
        return {}
