"""Whether the daemon is alive, and whether it would convert a file that was dropped now."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_OUTAGE_PATIENCE = 600
_BESIDE_THE_WORK = ("disk_low", "s3_input", "s3_output")


@dataclass(frozen=True)
class Health:
    """What the probes, the watchdog and `status` go by. Any thread may ask; no disk is read."""

    loops: Loops
    pauses: Pauses
    engines: EnginePool

    def stuck(self, now: float) -> list[str]:
        """The loops that make no progress, and give no cause. Empty while all is well."""
        return self.loops.stuck(now)

    def waits_for(self) -> list[str]:
        """The causes that hold work up."""
        causes: list[str] = [pause.cause for pause in self.pauses.current() if pause.blocks]
        return causes or ["engine"] * any(not each.ready for each in self.engines.slots)

    def is_ready(self, now: float) -> bool:
        return not self.stuck(now) and not self.waits_for()


@dataclass
class OutageLimit:
    """For a run that has an end, which must not wait for ever as the daemon may."""

    loops: Loops
    pauses: Pauses
    progress: Callable[[], object]
    """Gives another value whenever work has moved on."""
    _seen: object = field(init=False)
    _moved_at: float = 0.0

    def __post_init__(self) -> None:
        self._seen = self.progress()

    def check(self, now: float) -> None:
        """Raise what has long kept everything from moving."""
        if (progress := self.progress()) != self._seen:
            self._seen, self._moved_at = progress, now
        for pause in self.pauses.current():
            waited = now - max(pause.since, self._moved_at)
            is_lasting = isinstance(pause.error, ConfigError) or waited > _OUTAGE_PATIENCE
            if is_lasting and pause.cause not in _BESIDE_THE_WORK:
                raise pause.error
        if stuck := self.loops.stuck(now - _OUTAGE_PATIENCE):
            raise PdfmillError(f"pdfmill is stuck in: {', '.join(stuck)}. Check the mounts.")
