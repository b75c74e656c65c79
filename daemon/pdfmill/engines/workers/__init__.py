"""The built-in engine on other machines, through RQ and Redis."""

import importlib.util
from typing import TYPE_CHECKING

from pdfmill.errors import MissingExtraError

if TYPE_CHECKING:
    from pdfmill.engines.protocol import Engine
    from pdfmill.settings import Settings


def require_extra() -> None:
    if not importlib.util.find_spec("rq"):
        raise MissingExtraError("PDFMILL_WORKERS", "workers")


def open_workers(settings: "Settings") -> "Engine":
    require_extra()
    from pdfmill.engines.workers.engine import Workers

    return Workers(settings)
