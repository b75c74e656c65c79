"""May another chunk start? Judged by the memory of the server's containers, or of this host."""

from pdfmill.monitor.gate import Gate
from pdfmill.monitor.pressure import MemoryGate
from pdfmill.settings import Settings

__all__ = ["Gate", "open_gate"]


def open_gate(settings: Settings, *, remote: bool) -> Gate:
    """Nothing is read, and no connection is made, before the gate's first `step`."""
    if remote:
        from pdfmill.monitor.containers import Containers

        return MemoryGate(Containers(settings.container), settings.mem_high)
    from pdfmill.monitor.host import Host

    return MemoryGate(Host(), settings.mem_high)
