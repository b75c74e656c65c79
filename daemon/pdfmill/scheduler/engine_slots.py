"""An engine with its slots and its readiness, and the engines that a document goes through."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pdfmill.engines.protocol import Engine, Machine, fingerprint
from pdfmill.engines.registry import HYBRID
from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.model import Chunk, EngineInfo, Step
from pdfmill.scheduler.monitor import MemoryGate
from pdfmill.scheduler.planner import Route
from pdfmill.settings import Settings
from pdfmill.system.backoff import backoff
from pdfmill.system.pauses import Pauses
from pdfmill.version import __version__

BUILTIN = "builtin"
_LONGEST_PROBE_WAIT = 10
_LEAST_PAGES_PER_TIMEOUT = 10

_digest = functools.lru_cache(fingerprint)


@dataclass(eq=False)
class EngineSlots:
    """One engine, and how many chunks it can take. Only the dispatcher's thread changes it."""

    name: str
    engine: Engine
    gate: MemoryGate
    pauses: Pauses
    info: EngineInfo | None = None
    """What it last said it is. This outlasts an outage, so that its cache stays in use."""
    ready: bool = False
    probe_at: float = 0.0
    """When to ask again whether it is ready. Infinite while it is being asked."""
    up_since: float = 0.0
    _failures: int = 0
    _failing_since: float | None = None

    @property
    def slots(self) -> int:
        return self.gate.slots(slots) if self.ready and (slots := self.engine.slots) > 0 else 0

    @property
    def machines(self) -> Sequence[Machine] | None:
        """Its workers, or None if it is not an engine that has any."""
        return getattr(self.engine, "machines", None)

    def mark_up(self, info: EngineInfo, now: float) -> None:
        self.up_since = now
        if self.info is None:
            self.worked()
        self.info, self.ready = info, True
        self.pauses.end("engine", self)

    def mark_down(self, error: PdfmillError, now: float) -> None:
        self.ready = False
        self._failures += 1
        if self._failing_since is None:
            self._failing_since = now
        if self.probe_at < math.inf:
            self.probe_at = now + backoff(self._failures, longest=_LONGEST_PROBE_WAIT, jitter=True)
        self.pauses.begin("engine", error, self, self._failing_since)

    def worked(self) -> None:
        """An outage ends only here: a server can say that it is ready and take no work."""
        if self.ready or self.info is None:
            self._failures, self._failing_since = 0, None


class Engines(dict[str, EngineSlots]):
    """Those of one set of settings by name, with the route that pages take through them."""

    def __init__(
        self, settings: Settings, slots_of: Callable[[str, Settings], EngineSlots]
    ) -> None:
        super().__init__()
        self.settings = settings
        self._slots_of = slots_of
        hybrid = settings.engine_name == HYBRID
        if hybrid and settings.hard_engine in (HYBRID, BUILTIN):
            raise ConfigError(f"--hard-engine must be another engine than {settings.hard_engine}.")
        self.main = self._open(settings.hard_engine if hybrid else settings.engine_name, settings)
        if hybrid:
            self._open(BUILTIN, settings.model_copy(update={"max_inflight": None}))
        self.route = self._choose_route(hybrid)

    @property
    def describes_pictures(self) -> bool:
        return bool(getattr(self.main.engine, "describes_pictures", False))  # Optional in plug-ins.

    def chunk_pages(self, step: Step) -> int:
        """0 never splits."""
        chosen = self.settings.chunk_pages
        return self._usual_pages(step) if chosen is None else chosen

    def timeout(self, chunk: Chunk) -> float:
        """A chunk that is larger than usual gets more time in proportion."""
        usual = max(_LEAST_PAGES_PER_TIMEOUT, self._usual_pages(chunk.step))
        return self.settings.chunk_timeout * max(1, len(chunk.pages) / usual)

    def key(self, step: Step) -> str | None:
        """What a step's pages are stored under. None until its engine has been heard from."""
        info, settings = self[step.engine].info, self.settings
        reading = step.ocr, settings.ocr_lang, settings.images, settings.hidden_text
        return _digest(__version__, info.name, info.fingerprint, *reading) if info else None

    def describe(self) -> EngineInfo:
        """The whole route, as it is named in a result."""
        name = self.settings.engine_name
        versions = {slots.name: slots.info.version for slots in self.values() if slots.info}
        each = ", ".join(f"{engine} {version}" for engine, version in sorted(versions.items()))
        version = each if name == HYBRID else versions.get(name, "")
        assembly = self.settings.page_markers, self.settings.join_pages, self.settings.styles
        return EngineInfo(name, version, _digest(tuple(map(self.key, self.route.steps)), assembly))

    def _usual_pages(self, step: Step) -> int:
        # OCR takes seconds for a page, so even a short scan is worth sharing among the cores.
        by_ocr = step.engine == BUILTIN and step.ocr != "off"
        return 1 if by_ocr else self[step.engine].engine.chunk_pages

    def _open(self, name: str, settings: Settings) -> EngineSlots:
        if name not in self:
            self[name] = self._slots_of(name, settings)
        return self[name]

    def _choose_route(self, hybrid: bool) -> Route:
        main, ocr = self.main.name, self.settings.ocr
        can_ocr = self.main.engine.can_ocr
        if self.settings.describe_pictures and not self.describes_pictures:
            raise ConfigError(
                f"The engine {main} cannot describe pictures. Use --engine docling-serve or hybrid."
            )
        if ocr == "off":
            step = Step(main, "off")
            return Route(Step(BUILTIN, "off"), hard=step) if hybrid else Route(step)
        if ocr == "force":
            if not can_ocr:
                raise ConfigError(f"The engine {main} has no OCR to force. Use --engine builtin.")
            return Route(Step(main, "force"))
        # An engine with no OCR borrows the built-in one, and `page_map` says so.
        reader = main if can_ocr else self._open(BUILTIN, self.settings).name
        step, repair = Step(main, "auto" if can_ocr else "off"), Step(reader, "force")
        if hybrid:
            return Route(Step(BUILTIN, "off"), step, Step(reader, "auto"), repair)
        if main == BUILTIN:  # The text layers first, in large chunks, which finds the scans.
            return Route(Step(main, "off"), scan=step, repair=repair)
        return Route(step, repair=repair)
