"""May another chunk start? Judged by the memory of the server's containers, or of this host."""

from pdfmill.scheduler.monitor.pressure import MemoryGate
from pdfmill.settings import Settings

__all__ = ["MemoryGate", "open_gate"]


def open_gate(settings: Settings, *, remote: bool) -> MemoryGate:
    """Nothing is read, and no connection is made, before the gate's first `step`."""
    if remote:
        from pdfmill.scheduler.monitor.containers import Containers

        return MemoryGate(Containers(settings.container), settings.mem_high)
    from pdfmill.scheduler.monitor.host import Host

    return MemoryGate(Host(), settings.mem_high)
