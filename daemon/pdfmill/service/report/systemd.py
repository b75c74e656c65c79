"""Telling systemd that we are ready, that we are alive, and what we are doing: sd_notify(3)."""

import contextlib
import os
import socket

from pdfmill.model import printable
from pdfmill.service.report.quantities import duration, share_of
from pdfmill.service.report.status import Status

_LONGEST_NAME, _LONGEST_REASON = 60, 200


def is_supervised() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def watchdog_secs() -> float | None:
    """How long systemd waits to hear from us before it restarts us."""
    is_ours = os.environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return int(microseconds) / 1e6 if is_ours and microseconds.isdecimal() else None


def notify(message: str) -> None:
    address = os.environ["NOTIFY_SOCKET"]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
        line.settimeout(5)
        line.sendto(message.encode(), f"\0{address[1:]}" if address[0] == "@" else address)


def status_line(status: Status) -> str:
    """As in `converting a.pdf 30/45 pages · 12 queued · 1 failed · docling 8.4/13 GiB`."""
    parts = ["stalled"] * (status.daemon.state == "stalled")
    for pause in status.pauses:
        reason = f"paused for {duration(pause.secs)}: {_cut(pause.reason, _LONGEST_REASON)}"
        parts.append("disk low" if pause.cause == "disk_low" else reason)
    if status.converting:
        first, *others = status.converting
        name, more = _cut(first.doc, _LONGEST_NAME), f" and {len(others)} more" * bool(others)
        parts.append(f"converting {name} {first.pages_done}/{first.pages} pages{more}")
    elif status.ready and not status.queued.total:
        parts.append("idle")
    counts = {
        "queued": status.queued.total,
        "not taken": status.not_taken.total,
        "failed": status.failed.total,
    }
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    for engine in status.engines:
        if engine.remote and engine.memory:
            parts.append(f"{engine.name.removesuffix('-serve')} {share_of(engine.memory)}")
    parts += ["throttled"] * any(engine.throttled for engine in status.engines)
    # A line break in a name would start another message.
    return printable(" · ".join(parts) or "starting")


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
