"""What a command does with its own process: how it stops, and which user it runs as."""

import contextlib
import os
import pwd
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from pdfmill.settings import Settings

if TYPE_CHECKING:
    from pdfmill.store import Queue

INTERRUPTED = 130
"""The exit code of a single run that was stopped before its end."""
_STOP_SECS = 25
"""If stopping takes longer, something hangs. Then the process ends, and is taken up as a crash."""


def stop_signal() -> threading.Event:
    """Set by SIGTERM, Ctrl-C, or the closing of the terminal."""
    stop = threading.Event()

    def stop_or_exit() -> None:
        stop.set()
        time.sleep(_STOP_SECS)
        os._exit(1)

    def handle(*_: object) -> None:
        # On a thread, since the handler may interrupt a `wait` that holds the event's lock.
        threading.Thread(target=stop_or_exit, daemon=True).start()

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, handle)
    return stop


def on_hangup(act: Callable[[], None]) -> None:
    """Have SIGHUP call `act`, on a thread of its own, and no longer stop the process."""
    signal.signal(signal.SIGHUP, lambda *_: threading.Thread(target=act, daemon=True).start())


def unwind_on_sigterm() -> None:
    """As on Ctrl-C, so that children are ended and half-written files removed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def act_as_owner_of(folder: os.PathLike[str], also_groups: Sequence[int] = ()) -> None:
    """Under sudo, become the daemon's user, so that all we create stays usable by it."""
    with contextlib.suppress(FileNotFoundError):
        status = os.stat(folder)
        if os.geteuid() == 0 and status.st_uid != 0:
            groups = [status.st_gid]
            with contextlib.suppress(KeyError):
                user = pwd.getpwuid(status.st_uid)
                groups = os.getgrouplist(user.pw_name, user.pw_gid)
            os.setgroups([*groups, *also_groups])
            os.setgid(status.st_gid)
            os.setuid(status.st_uid)


@contextlib.contextmanager
def daemons_queue(settings: Settings) -> Iterator["Queue"]:
    """Opened as the daemon's user. The daemon may be running."""
    from pdfmill.store import Queue

    act_as_owner_of(settings.state)
    with contextlib.closing(Queue(settings.state)) as queue:
        yield queue
