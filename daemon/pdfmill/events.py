"""The one channel for events. It is silent until `service.report` gives it somewhere to go."""

import functools
import logging
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from structlog.stdlib import BoundLogger

logging.getLogger("pdfmill").addHandler(logging.NullHandler())


@functools.cache
def _logger() -> Any:
    import structlog

    # Wrapped here, not configured globally, so that a program which imports us keeps its set-up.
    return structlog.wrap_logger(
        logging.getLogger("pdfmill"),
        wrapper_class=structlog.stdlib.BoundLogger,
        processors=[
            structlog.stdlib.filter_by_level,
            structlog.processors.format_exc_info,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        cache_logger_on_first_use=True,
    )


class _OnFirstUse:
    """structlog is slow to load, and a command such as `status` logs nothing."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_logger(), name)


log = cast("BoundLogger", _OnFirstUse())
