"""The daemon itself: whether it runs, whether it could listen, and what systemd lets it do."""

import contextlib
import errno
import grp
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pdfmill.commands.doctor.engines import check_worker
from pdfmill.commands.doctor.finding import Finding
from pdfmill.commands.doctor.folders import folders_of
from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.service.report.quantities import counted
from pdfmill.service.report.status import Workers
from pdfmill.service.report.status_socket import read_status
from pdfmill.settings import Settings
from pdfmill.settings.load import SYSTEM_CONFIG
from pdfmill.settings.values import is_webhook
from pdfmill.store import Queue
from pdfmill.store.database import NoQueueError
from pdfmill.system.children.sandbox import missing_protections
from pdfmill.system.disk.locks import is_in_use

_STATE, _LOGS = Path("/var/lib/pdfmill"), Path("/var/log/pdfmill")


@dataclass(frozen=True, slots=True)
class Unit:
    """What the installed service has that a command run from a shell cannot see for itself."""

    writable: tuple[Path, ...]
    groups: tuple[int, ...]


def unit_of(settings: Settings) -> Unit | None:
    """None unless these are the installed service's settings."""
    if settings.state != _STATE or not SYSTEM_CONFIG.exists():
        return None
    wanted = "--property=LoadState,ReadWritePaths,BindPaths,SupplementaryGroups"
    try:
        answer = subprocess.check_output(
            ["systemctl", "show", "pdfmill", wanted], text=True, stderr=subprocess.DEVNULL
        )
        return read_unit(answer)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None


def read_unit(answer: str) -> Unit | None:
    values = dict(line.partition("=")[::2] for line in answer.splitlines())
    if values.get("LoadState") != "loaded":
        return None
    paths = [path.lstrip("-+") for path in shlex.split(values.get("ReadWritePaths", ""))]
    # Each is SOURCE:TARGET:rbind, with any spaces unquoted.
    paths += re.findall(r":(/[^:]*):", values.get("BindPaths", ""))
    groups = []
    for name in values.get("SupplementaryGroups", "").split():
        with contextlib.suppress(KeyError):
            groups.append(grp.getgrnam(name).gr_gid)
    return Unit((_STATE, _LOGS, *map(Path, paths)), tuple(groups))


def check_sandbox(settings: Settings, unit: Unit) -> Iterator[Finding]:
    closed = [
        folder
        for folder in folders_of(settings).values()
        if not any(folder.is_relative_to(path) for path in unit.writable)
    ]
    for folder in closed:
        path = f'"{folder}"' if " " in str(folder) else folder
        yield Finding(
            "fault",
            "sandbox",
            f"The service may not write to {folder}.",
            f"Run `sudo systemctl edit pdfmill`, and add BindPaths={path} under [Service].",
        )
    if not closed:
        yield Finding("ok", "sandbox", "The service may write to all its folders")


def check_listen(settings: Settings) -> Iterator[Finding]:
    if not settings.listen:
        return
    from pdfmill.web.keys import keys_of
    from pdfmill.web.server import bind  # Only now, as they are slow to load.

    try:
        bind(settings.listen, loopback_only=not keys_of(settings)).close()
    except ConfigError as error:
        is_taken = getattr(error.__cause__, "errno", None) == errno.EADDRINUSE
        if not (is_taken and is_in_use(settings.state)):  # Then by the daemon itself.
            yield Finding("fault", "listen", str(error))
            return
    yield Finding(
        "ok", "listen", f"{settings.listen}, with {counted(len(keys_of(settings)), 'key')}"
    )


def check_hooks(settings: Settings) -> Iterator[Finding]:
    hooks: dict[tuple[str, str | None], str] = {}
    for folder, own in settings.by_folder().items():
        hooks.setdefault(("on-done", own.on_done), folder)
        hooks.setdefault(("on-failed", own.on_failed), folder)
    for (topic, hook), folder in hooks.items():
        if hook and not is_webhook(hook) and not shutil.which(shlex.split(hook)[0]):
            text = f"In {folder}/: " * bool(folder) + "Its command cannot be found."
            fix = "Give the program's full path, and make it executable."
            yield Finding("warning", topic, text, fix)


def check_daemon(settings: Settings, unit: Unit | None) -> Iterator[Finding]:
    try:
        with contextlib.closing(Queue(settings.state)) as queue:
            status = read_status(queue, settings)
    except NoQueueError:
        status = None
    except (PdfmillError, OSError) as error:
        yield Finding("fault", "queue", str(error))
        return
    if not status or status.daemon.state == "stopped":
        if unit:
            fix = "Run `sudo systemctl start pdfmill`."
            yield Finding("warning", "daemon", "It is not running.", fix)
        else:
            yield Finding("ok", "daemon", "not running; `pdfmill run` starts it")
    elif status.daemon.state == "running":
        yield Finding("ok", "daemon", f"running, as process {status.daemon.pid}")
        # Only a warning, so that a fix which needs a restart does not fail `doctor && restart`.
        for pause in status.pauses:
            if pause.blocks:
                yield Finding("warning", "daemon", f"It has paused. {pause.reason}")
        if status.workers and not settings.workers:  # With the address, the engine's check asks.
            yield from _check_listed_workers(status.workers)
    else:
        fix = "Unless it is just starting, look for a mount that hangs, and restart it."
        yield Finding("warning", "daemon", f"It is {status.daemon.state}.", fix)


def _check_listed_workers(workers: Workers) -> Iterator[Finding]:
    yield from map(check_worker, workers.machines)
    ready = workers.total - workers.refused
    text = (
        f"The daemon lists {counted(ready, 'worker')} as ready. PDFMILL_WORKERS is not set here, "
        "so Redis was not checked, and no page was sent to a worker."
    )
    fix = "Start `pdfmill worker` on a machine, or see why it cannot reach Redis."
    yield Finding("ok", "workers", text) if ready else Finding("warning", "workers", text, fix)


def check_confinement() -> Finding:
    if missing := missing_protections():
        return Finding(
            "warning",
            "parsers",
            f"There is no {' or '.join(missing)} here, so a file that took over a parser could "
            "reach what the daemon can.",
            "Use Linux 5.13 or later with `landlock` among its security modules. A container's "
            "seccomp profile must allow the landlock calls and `seccomp`.",
        )
    return Finding("ok", "parsers", "confined by Landlock and seccomp")
