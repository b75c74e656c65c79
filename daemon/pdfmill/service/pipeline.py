"""The former names of the service's parts, until their last users have moved."""

from typing import Any, Protocol

from pdfmill.scheduler.engine_slots import Engines
from pdfmill.store import Queue


class Pipeline(Protocol):
    queue: Queue
    lanes: Engines

    def __getattr__(self, name: str) -> Any: ...
