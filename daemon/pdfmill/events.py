"""The one channel for events. It is silent until `report.output` gives it somewhere to go."""

import logging

import structlog

logging.getLogger("pdfmill").addHandler(logging.NullHandler())

# Wrapped here, not configured globally, so that a program which imports us keeps its own set-up.
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("pdfmill"),
    wrapper_class=structlog.stdlib.BoundLogger,
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.processors.format_exc_info,
        structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
    ],
    cache_logger_on_first_use=True,
)
