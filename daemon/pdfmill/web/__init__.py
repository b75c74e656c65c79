"""The page and the HTTP API, for `--listen`. `serve.py` starts them, and `routes/` lists them."""

from contextlib import AbstractContextManager
from typing import Any

from pdfmill.service.pipeline import Pipeline


def serving(service: Pipeline, intake: Any) -> AbstractContextManager[None]:
    from pdfmill.web.serve import serve

    return serve(
        service.settings,
        service.queue,
        intake=intake,
        dispatcher=service.dispatcher,
        health=service.health,
        snapshot=service.snapshot,
        memory=service.lanes.main.gate.memory,
        loops=service.loops,
    )
