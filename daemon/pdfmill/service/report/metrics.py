"""Prometheus metrics. Counters come from events, and gauges from the status snapshot."""

from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from pdfmill.errors import FAILURES
from pdfmill.service.report.output import Event
from pdfmill.service.report.status import Status, Workers
from pdfmill.system.pauses import Cause

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SECONDS = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3600)

disable_created_metrics()  # type: ignore[no-untyped-call]


class Metrics:
    """Counts events on whichever thread logs them. Gauges are read anew at each scrape."""

    def __init__(self, snapshot: Callable[[], Status]) -> None:
        self._registry = registry = CollectorRegistry(auto_describe=False)
        registry.register(_Gauges(snapshot))
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, **labels: list[str]) -> Counter:
            metric = Counter(f"pdfmill_{name}", meaning, list(labels), registry=registry)
            # Each starts at zero, or `increase()` would miss the first of its kind.
            for value in next(iter(labels.values()), ()):
                metric.labels(value)
            return metric

        def histogram(name: str, meaning: str) -> Histogram:
            return Histogram(f"pdfmill_{name}", meaning, buckets=_SECONDS, registry=registry)

        self._done = counter("documents", "Documents completed.", status=["success", "partial"])
        self._cached = counter("cache_hits", "Documents completed from the cache.")
        self._failures = counter("failures", "Documents failed.", code=list(FAILURES))
        self._pages = counter("pages", "Pages that an engine has read.")
        self._setbacks = counter("chunk_failures", "Attempts at a chunk that failed.")
        self._throttles = counter("throttles", "Times that memory made work slow down.")
        self._restarts = counter("container_restarts", "Restarts of the server's container.")
        self._document_secs = histogram("document_seconds", "Time to convert a document.")
        self._chunk_secs = histogram("chunk_seconds", "Time to convert a chunk.")

    def count(self, event: Event) -> None:
        match event["event"]:
            case "DOC_DONE":
                self._done.labels(event["status"]).inc()
                if event["cached"]:
                    self._cached.inc()
                else:
                    self._document_secs.observe(event["secs"])
            case "DOC_FAILED":
                self._failures.labels(event["code"]).inc()
            case "CHUNK_DONE":
                self._pages.inc(event["pages"])
                self._chunk_secs.observe(event["secs"])
            case "CHUNK_FAILED":
                self._setbacks.inc()
            case "THROTTLE" if event["state"] == "on":
                self._throttles.inc()
            case "CONTAINER_RESTART":
                self._restarts.inc()

    def text(self) -> bytes:
        return generate_latest(self._registry)


def gauges_text(snapshot: Callable[[], Status]) -> bytes:
    """Return the metrics without the counters, which are of every folder together."""
    return generate_latest(_Gauges(snapshot))


class _Gauges(Collector):
    def __init__(self, snapshot: Callable[[], Status]) -> None:
        self._snapshot = snapshot

    def collect(self) -> Iterator[Metric]:
        status = self._snapshot()
        causes = {pause.cause for pause in status.pauses}
        engines = {engine.name: engine for engine in status.engines}
        memory = {name: engine.memory for name, engine in engines.items() if engine.memory}
        chunks = sum(len(document.chunks) for document in status.converting)

        yield _gauge("ready", "1 if a file dropped now would be converted.", status.ready)
        yield _gauge("queued_documents", "Documents waiting their turn.", status.queued.total)
        yield _gauge("converting_documents", "Documents being read.", len(status.converting))
        yield _gauge("failed_documents", "Failed, and not retried.", status.failed.total)
        yield _gauge("doubtful_documents", "With a warning, not accepted.", status.doubtful.total)
        yield _gauge("untaken_files", "In the input folder, not queued.", status.not_taken.total)
        yield _gauge("running_chunks", "Chunks in flight.", chunks)
        yield _gauge(
            "oldest_waiting_seconds",
            "Age of the oldest unfinished document.",
            status.queued.oldest_secs or 0,
        )
        workers = status.workers or Workers(total=0, refused=0, slots=0, busy=0, machines=())
        counts = {"ready": workers.total - workers.refused, "refused": workers.refused}
        yield _gauges("workers", "Workers that are present.", "state", counts)
        yield _gauge("worker_slots", "Chunks that they may read at once.", workers.slots)
        yield _gauges(
            "paused", "1 while it lasts.", "cause", {c: c in causes for c in get_args(Cause)}
        )
        yield _gauges(
            "throttled",
            "1 while memory holds work to one chunk at a time.",
            "engine",
            {name: engine.throttled for name, engine in engines.items()},
        )
        yield _gauges(
            "memory_used_bytes",
            "Memory in use, of the server's container or else of this machine.",
            "engine",
            {name: each.used for name, each in memory.items()},
        )
        yield _gauges(
            "memory_limit_bytes",
            "The limit of that memory.",
            "engine",
            {name: each.limit for name, each in memory.items()},
        )
        yield _gauges(
            "disk_free_bytes",
            "Free space on the folder's disk.",
            "folder",
            {disk.folder: disk.free for disk in status.disks if disk.free is not None},
        )


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"pdfmill_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"pdfmill_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
