"""Reading the settings again while the daemon runs: at SIGHUP, or for `pdfmill reload`."""

import contextlib
import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from pdfmill.errors import PdfmillError, StorageError
from pdfmill.events import log
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.settings import Settings
from pdfmill.settings.fields import RELOADED
from pdfmill.settings.last_run import digests_of
from pdfmill.settings.live import LiveSettings
from pdfmill.settings.passwords import check_password_files
from pdfmill.store import Queue

_LOOK_EVERY = 1.0


@dataclass
class Reloads:
    """What asks for a reload. A signal's thread may call `ask`, even before the daemon runs."""

    read: Callable[[], Settings]
    wake: threading.Event = field(default_factory=threading.Event)
    is_asked: bool = False

    def ask(self) -> None:
        self.is_asked = True
        self.wake.set()


@dataclass
class Reloader:
    """The steps of the reload loop. `pdfmill reload` asks, and is answered, through the queue."""

    reloads: Reloads
    live: LiveSettings
    queue: Queue
    engines: EnginePool
    on_change: Callable[[], None]

    def __post_init__(self) -> None:
        self._answered = (self.queue.facts.get("reload answer") or {}).get("asked", 0)

    def step(self, _: float) -> float:
        asked = self.queue.facts.get("reload asked") or 0
        if self.reloads.is_asked or asked != self._answered:
            self.reloads.is_asked, self._answered = False, asked
            answer = {"asked": asked, **self._reload()}
            with contextlib.suppress(StorageError):  # A key can be revoked on a full disk too.
                self.queue.facts.set("settings", digests_of(self.live.now))
                self.queue.facts.set("reload answer", answer)
        return _LOOK_EVERY

    def _reload(self) -> dict[str, object]:
        before = self.live.now
        try:
            differing = {n: v for n, v in self.reloads.read() if v != getattr(before, n)}
            changed = {name: value for name, value in differing.items() if name in RELOADED}
            self._take_up(before.model_copy(update=changed))
        except PdfmillError as error:
            log.error("RELOAD_FAILED", reason=str(error))
            return {"reason": str(error)}
        needs_restart = sorted(differing.keys() - changed.keys())
        level = logging.WARNING if needs_restart else logging.INFO
        log.log(level, "RELOADED", changed=sorted(changed), needs_restart=needs_restart)
        return {"needs_restart": needs_restart}

    def _take_up(self, settings: Settings) -> None:
        """All that can refuse them comes before anything changes."""
        if settings.listen:
            from pdfmill.web.keys import keys_of  # Only now, as it is slow to load.

            keys_of(settings)
        check_password_files(settings)
        self.queue.feed.note_key_folders(settings.key_folders)
        self.engines.use(settings)
        self.live.now = settings
        self.on_change()
