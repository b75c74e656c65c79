"""The snapshot as far as the queue records it, which is all there is with the daemon stopped."""

import heapq
import math
from collections.abc import Mapping, Sequence

from pdfmill.errors import FAILURES
from pdfmill.model import shown, timestamp
from pdfmill.service.report.disks import disks
from pdfmill.service.report.pace import Pace, pace_of
from pdfmill.service.report.status import (
    LISTED,
    Amount,
    Backlog,
    Converting,
    Daemon,
    Doubtful,
    Doubts,
    Failed,
    Failures,
    NotTaken,
    Queued,
    Status,
    Throughput,
    WaitingFile,
)
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import URGENT, Document
from pdfmill.store.overview import Overview

_HOUR, _DAY = 3600, 86400
_PACE_FROM = 200


def recorded(
    queue: Queue,
    settings: Settings,
    daemon: Daemon,
    now: float,
    *,
    ready: bool = False,
    converting: Sequence[Converting] = (),
    waiting: Mapping[str, str] | None = None,
) -> Status:
    """`now` is a Unix time. The keywords are what only a running daemon knows."""
    overview, waiting = Overview(queue.database), waiting or {}
    started = now - (daemon.uptime_secs or 0)
    # One that spans the restart would count the time for which the daemon was down.
    latest = overview.latest_conversions(_PACE_FROM)
    pace = pace_of([each for each in latest if not each.started_at < started < each.finished_at])
    failures = tuple(failure_of(each, settings) for each in overview.latest_failures(LISTED))
    doubtful = (Doubtful(d.id, d.name, d.open_doubts) for d in overview.latest_doubtful(LISTED))
    files = (WaitingFile(shown(path), waiting[path]) for path in heapq.nsmallest(LISTED, waiting))
    return Status(
        timestamp=timestamp(now),
        daemon=daemon,
        ready=ready,
        engines=(),
        pauses=(),
        converting=tuple(converting),
        queued=_backlog(overview, converting, pace if ready else None, now),
        not_taken=NotTaken(len(waiting), tuple(files)),
        failed=Failures(overview.failures(), failures),
        doubtful=Doubts(overview.doubtful(), tuple(doubtful)),
        done=queue.documents.count("done"),
        throughput=_throughput(overview, pace, now),
        disks=disks(settings),
        last_finished_at=timestamp(last) if (last := overview.last_finish()) else None,
    )


def failure_of(document: Document, settings: Settings) -> Failed:
    code = document.code or ""
    return Failed(
        id=document.id,
        doc=document.name,
        code=code,
        reason=document.reason or "",
        cure=FAILURES[code].cure if code in FAILURES else "",
        failed_at=timestamp(document.redone_at or document.finished_at or document.received_at),
        file=shown(document.file(settings).absolute()),
        redo=document.redo_failed,
    )


def _backlog(
    overview: Overview, converting: Sequence[Converting], pace: Pace | None, now: float
) -> Backlog:
    running = {each.id for each in converting}
    pages, uncounted = sum(each.pages - each.pages_done for each in converting), 0
    listed = []
    for document in overview.next_in_line(LISTED + len(running)):
        if document.id in running:
            continue
        pages += (document.pages or 0) - document.pages_done
        uncounted += document.pages is None
        listed.append(
            Queued(
                id=document.id,
                doc=document.name,
                size=document.size,
                pages=document.pages,
                pages_done=document.pages_done,
                urgent=document.priority == URGENT,
                waited_secs=_age(document.received_at, now),
                estimate_secs=pace.secs_for(pages, uncounted) if pace else None,
            )
        )
    left = overview.unfinished()
    return Backlog(
        total=max(len(listed), left.documents - len(running)),
        documents=tuple(listed[:LISTED]),
        oldest_secs=None if left.oldest_arrival is None else _age(left.oldest_arrival, now),
        estimate_secs=pace.secs_for(left.pages_left, left.uncounted) if pace else None,
    )


def _throughput(overview: Overview, pace: Pace | None, now: float) -> Throughput:
    documents, pages = overview.done_between(now - _HOUR, math.inf)
    earlier_documents, earlier_pages = overview.done_between(now - _DAY, now - _HOUR)
    return Throughput(
        last_hour=Amount(documents, pages),
        last_day=Amount(documents + earlier_documents, pages + earlier_pages),
        pages_per_minute=round(60 / pace.secs_per_page, 1) if pace else None,
    )


def _age(since: float, now: float) -> float:
    return round(max(0, now - since), 1)
