"""Handing one event to a command or a webhook. Either may hold a secret, so neither is quoted."""

import contextlib
import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pdfmill.model import shown
from pdfmill.settings.fields import SECRETS
from pdfmill.settings.load import PREFIX
from pdfmill.settings.values import is_webhook
from pdfmill.store.outbox import Hook
from pdfmill.system.disk.files import write_file
from pdfmill.system.loops import still_working
from pdfmill.version import __version__

Send = Callable[[str], None]
"""Takes an event as JSON. Raises RefusedError unless it was accepted."""

TRANSCRIPTS = "on-*.log"
"""In the state folder: what each command printed when it last failed."""

_STOP_GRACE = 2.0
_LOOK_EVERY = 0.01
_BLOCK = 2**16
# Some programs, rclone for one, would speak to systemd in the daemon's name.
_NOT_INHERITED = (
    "NOTIFY_SOCKET",
    "JOURNAL_STREAM",
    "CREDENTIALS_DIRECTORY",
    *(PREFIX + name.upper() for name in (*SECRETS, "on_done", "on_failed")),
)


class RefusedError(Exception):
    """The hook has not accepted the event, for this reason."""


def open_target(hook: Hook, setting: str, state: Path, stopping: threading.Event) -> Send:
    if is_webhook(setting):
        return Webhook(setting, stopping).send
    return Command(shlex.split(setting), state / TRANSCRIPTS.replace("*", hook), stopping).send


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    transcript: Path
    stopping: threading.Event
    timeout: float = 300

    def send(self, event: str) -> None:
        printed = bytearray()
        with self._start(event) as process:
            try:
                _wait(lambda: _has_ended(process, printed), self.timeout, self.stopping)
            except RefusedError as error:
                os.killpg(process.pid, signal.SIGKILL)
                raise RefusedError(f"{error}{self._keep(printed)}") from None
        if code := process.returncode:
            how = f"exited with code {code}" if code > 0 else f"was killed by signal {-code}"
            raise RefusedError(f"The command {how}.{self._keep(printed)}")

    def _start(self, event: str) -> subprocess.Popen[bytes]:
        try:
            # In memory, since the disk may be full; not a pipe, since the command may never read.
            with open(os.memfd_create("event"), "w+") as stdin:
                print(event, file=stdin)
                stdin.seek(0)
                return subprocess.Popen(
                    self.arguments,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    env={k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)},
                    start_new_session=True,
                )
        except OSError as error:
            raise RefusedError(f"The command cannot be started: {error.strerror}.") from None

    def _keep(self, printed: bytearray) -> str:
        """What it printed may hold secrets too, so it goes to the private state folder."""
        with contextlib.suppress(OSError):
            if printed:
                write_file(self.transcript, bytes(printed))
                return f" What it printed is in {shown(self.transcript)}."
        return ""


def _has_ended(process: subprocess.Popen[bytes], printed: bytearray) -> bool:
    """Meanwhile, keep the end of its output in `printed`."""
    assert process.stdout
    ended = process.poll() is not None
    os.set_blocking(process.stdout.fileno(), False)
    with contextlib.suppress(BlockingIOError):
        printed += os.read(process.stdout.fileno(), _BLOCK)
        del printed[:-_BLOCK]
    return ended


@dataclass(frozen=True)
class Webhook:
    url: str
    stopping: threading.Event
    timeout: float = 30

    def send(self, event: str) -> None:
        # On a thread, since a socket's timeout bounds neither a name lookup nor a slow answer.
        faults: list[str | None] = []
        threading.Thread(target=lambda: faults.append(self._post(event)), daemon=True).start()
        _wait(lambda: bool(faults), self.timeout, self.stopping)
        if faults[0]:
            raise RefusedError(faults[0])

    def _post(self, event: str) -> str | None:
        import requests  # Only now, as it is slow to load.

        from pdfmill.system.network import proxies_for, why_unreachable

        headers = {"Content-Type": "application/json", "User-Agent": f"pdfmill/{__version__}"}
        try:
            with requests.post(
                self.url,
                event.encode(),
                headers=headers,
                proxies=proxies_for(self.url),
                timeout=self.timeout + 1,
                allow_redirects=False,  # Following one would turn it into a GET, with no event.
                stream=True,
            ) as answer:
                status = answer.status_code
        except (OSError, ValueError) as error:
            return f"The webhook cannot be reached: {why_unreachable(error)}."
        return None if 200 <= status < 300 else f"The webhook answered {status}."


def _wait(has_ended: Callable[[], bool], timeout: float, stopping: threading.Event) -> None:
    deadline = time.monotonic() + timeout
    while not has_ended():
        still_working()
        now = time.monotonic()
        if stopping.is_set():
            deadline = min(deadline, now + _STOP_GRACE)
        if now >= deadline:
            late = f"It took longer than {timeout:g} s."
            raise RefusedError("pdfmill stopped first." if stopping.is_set() else late)
        time.sleep(_LOOK_EVERY)
