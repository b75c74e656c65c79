"""Every engine that is open: the box's own, and those that a folder or a redo asks for."""

import math
import threading
import time
from collections.abc import Iterable

from pdfmill.engines.protocol import fingerprint
from pdfmill.engines.registry import load_engine
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.scheduler.engine_slots import Engines, EngineSlots
from pdfmill.scheduler.monitor import MemoryGate, open_gate
from pdfmill.settings import Settings
from pdfmill.system.pauses import Pauses

_BUILT_WITH = ("ocr_lang", "ocr_engine", "docling_option", "describe_pictures", "max_inflight")
"""An engine is opened once for each set of these. The other settings come with each request."""


class EnginePool:
    """Any thread may use it."""

    def __init__(self, settings: Settings, pauses: Pauses) -> None:
        self._pauses = pauses
        self._lock = threading.RLock()
        self._opened: dict[str, EngineSlots] = {}
        self._gates: dict[bool, MemoryGate] = {}
        self.by_folder: dict[str, Engines] = {}
        try:
            self.use(settings)
        except BaseException:
            self.close()
            raise
        self.slots = tuple(self._opened.values())
        """Those in use. Replaced, never changed."""

    @property
    def usual(self) -> Engines:
        """Those of a document that has no settings of its own."""
        return self.by_folder[""]

    def use(self, settings: Settings) -> None:
        """Open the engines of every folder. After a ConfigError, the earlier ones stay in use."""
        with self._lock:
            by_folder = {}
            for folder, own in settings.by_folder().items():
                try:
                    by_folder[folder] = self.under(own)
                except ConfigError as error:
                    if not folder:
                        raise
                    raise ConfigError(f"In [folders.{printable(folder)}]: {error}") from error
            self.by_folder = by_folder
            self._wanted = {slots for engines in by_folder.values() for slots in engines.values()}

    def under(self, settings: Settings) -> Engines:
        with self._lock:
            known = (each for each in self.by_folder.values() if each.settings is settings)
            return next(known, None) or Engines(settings, self._open)

    def close_unused(self, in_hand: Iterable[Engines]) -> None:
        """Close those that no folder and no document needs, unless one is being asked just now."""
        with self._lock:
            needed = self._wanted.union(*(engines.values() for engines in in_hand))
            for key, slots in list(self._opened.items()):
                if slots not in needed and slots.probe_at < math.inf:
                    del self._opened[key]
                    self._pauses.end("engine", slots)
                    slots.engine.close()
            self.slots = tuple(self._opened.values())

    def require_ready(self) -> None:
        """For a run that should fail at once, not wait, if an engine is away."""
        for slots in self.slots:
            slots.mark_up(slots.engine.identify(), time.monotonic())

    def fingerprints(self) -> dict[str, str] | None:
        """By folder, what a result would get. None until every engine has been heard from."""
        if not all(slots.info for slots in self._wanted):
            return None
        return {folder: each.describe().fingerprint for folder, each in self.by_folder.items()}

    def close(self) -> None:
        for slots in list(self._opened.values()):
            slots.engine.close()
        for gate in self._gates.values():
            gate.close()

    def _open(self, name: str, settings: Settings) -> EngineSlots:
        key = fingerprint(name, settings.ocr == "off", [getattr(settings, s) for s in _BUILT_WITH])
        if key not in self._opened:
            engine = load_engine(name, settings)
            if engine.remote not in self._gates:
                self._gates[engine.remote] = open_gate(settings, remote=engine.remote)
            self._opened[key] = EngineSlots(name, engine, self._gates[engine.remote], self._pauses)
        return self._opened[key]
