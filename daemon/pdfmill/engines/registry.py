"""Finding an engine by name."""

from importlib.metadata import entry_points

from pdfmill.engines.protocol import Engine
from pdfmill.engines.workers import open_workers
from pdfmill.errors import ConfigError, UnknownEngineError
from pdfmill.settings import Settings

HYBRID = "hybrid"
"""Named like an engine, but a way of routing pages between two: see `scheduler.engine_slots`."""


def load_engine(name: str, settings: Settings) -> Engine:
    if name == "builtin" and settings.workers:
        return open_workers(settings)
    known = entry_points(group="pdfmill.engines")
    if name not in known.names:
        names = ", ".join(sorted({*known.names, HYBRID} - {name}))
        raise UnknownEngineError(f"Unknown engine {name!r}. The known ones are: {names}.")
    try:
        build = known[name].load()
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"The engine {name} cannot be loaded: {error}.") from error
    engine: Engine = build(settings)
    return engine
