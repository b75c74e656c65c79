"""The status page and the HTTP API, for `--listen`."""

import contextlib
from collections.abc import Iterator

from pdfmill.events import log
from pdfmill.service.intake.intake import Intake
from pdfmill.service.pipeline import Pipeline
from pdfmill.service.report.output import listening
from pdfmill.web.guard import Guard, key_of
from pdfmill.web.routes import Routes
from pdfmill.web.server import bind, running, url_of


@contextlib.contextmanager
def serving(pipeline: Pipeline, intake: Intake) -> Iterator[None]:
    """Raises ConfigError if the address cannot be used, or needs a key that is not set."""
    assert pipeline.settings.listen
    key = key_of(pipeline.settings)
    routes = Routes(pipeline, intake)
    with (
        bind(pipeline.settings.listen, loopback_only=not key) as listener,
        listening(routes.metrics.count),
        listening(routes.waiting.notice),
        running(Guard(routes.app(), pipeline.settings.listen, key), listener, pipeline.crew),
    ):
        pipeline.crew.start("trends", routes.trends.step)
        log.info("LISTENING", url=url_of(listener))
        try:
            yield
        finally:
            routes.waiting.dismiss()
