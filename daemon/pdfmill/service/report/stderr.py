"""Events on stderr, where nobody may be reading."""

import contextlib
import io
import os
import select
import sys
from collections import deque

from pdfmill.service.report.output import Event, stamped, to_line

_PATIENCE = 0.5
_LAST_PATIENCE = 2.0
_MOST_UNREAD = 2**22
_SYSLOG_LEVELS = {"info": 6, "warning": 4, "error": 3, "critical": 2}


class Stderr:
    """Never waits long for a reader. Lines are kept for one that stalls, and at last dropped.

    The logging handler's lock lets one thread in at a time.
    """

    def __init__(self) -> None:
        self._unread: deque[str] = deque()
        """In pieces that a pipe with any room takes whole."""
        self._dropped = 0
        self._is_journal = _is_journal()

    def write(self, event: Event) -> None:
        is_stalled = bool(self._unread)
        if len(self._unread) * select.PIPE_BUF < _MOST_UNREAD:
            self._report_drops()
            self._append(event)
        else:
            self._dropped += 1
        self._flush(0 if is_stalled else _PATIENCE)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._report_drops()
            self._flush(_LAST_PATIENCE)

    def _report_drops(self) -> None:
        if self._dropped:
            self._append(stamped("warning", {"event": "EVENTS_DROPPED", "events": self._dropped}))
            self._dropped = 0

    def _append(self, event: Event) -> None:
        # journald takes the prefix off, and files the line under that level.
        prefix = f"<{_SYSLOG_LEVELS[event['level']]}>" if self._is_journal else ""
        line, size = f"{prefix}{to_line(event)}\n", select.PIPE_BUF
        if self._unread and len(self._unread[-1]) + len(line) <= size:
            self._unread[-1] += line
        else:
            self._unread.extend(line[at : at + size] for at in range(0, len(line), size))

    def _flush(self, patience: float) -> None:
        while self._unread and _has_room(patience):
            sys.stderr.write(self._unread.popleft())
            sys.stderr.flush()


def _has_room(patience: float) -> bool:
    poller = select.poll()
    try:
        poller.register(sys.stderr, select.POLLOUT)
    except io.UnsupportedOperation:  # It is no file, so it cannot fill.
        return True
    return bool(poller.poll(patience * 1000))


def _is_journal() -> bool:
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    status = os.fstat(sys.stderr.fileno())
    return journal == f"{status.st_dev}:{status.st_ino}"
