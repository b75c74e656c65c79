"""The snapshot and a document's history, as lines for a person to read."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import typer

from pdfmill.model import printable
from pdfmill.service.report.history import Arrival
from pdfmill.service.report.quantities import counted, duration, share_of, size, warned
from pdfmill.service.report.status import Backlog, Converting, Doubts, Failures, NotTaken, Status

_MOST_SHOWN = 10
_COLOURS = {"running": "green", "done": "green", "failed": "red", "withdrawn": "yellow"}


class Line(NamedTuple):
    label: str
    text: str
    colour: str | None = None
    """Of the label."""


def render(lines: Sequence[Line]) -> str:
    """With colour codes, which `typer.echo` drops unless it writes to a terminal."""
    width = max((len(line.label) for line in lines), default=0) + 2
    return "\n".join(
        typer.style(label.ljust(width), fg=colour, bold=True) + printable(text) if text else ""
        for label, text, colour in lines
    )


def status_lines(status: Status) -> list[Line]:
    sections = (
        [*_daemon(status), *_engines(status), *_workers(status), *_pauses(status)],
        [*_converting(status.converting), *_queued(status.queued), *_not_taken(status.not_taken)],
        [*_failed(status.failed), *_doubtful(status.doubtful)],
        [*_done(status), *_disks(status)],
    )
    return [line for section in sections if section for line in (Line("", ""), *section)][1:]


def history_lines(arrivals: Sequence[Arrival]) -> list[Line]:
    return [line for arrival in arrivals for line in (Line("", ""), *_arrival(arrival))][1:]


def _daemon(status: Status) -> Iterator[Line]:
    daemon = status.daemon
    about = f"pdfmill {daemon.version}, pid {daemon.pid}"
    text = {
        "running": f"running for {duration(daemon.uptime_secs or 0)} ({about})",
        "stalled": f"stalled: stuck in {', '.join(daemon.stuck)} ({about}). Check the mounts.",
        "unresponsive": "not answering: it is starting, stopping or frozen",
        "stopped": "stopped",
    }[daemon.state]
    yield Line("Daemon", text, _COLOURS.get(daemon.state, "red"))


def _engines(status: Status) -> Iterator[Line]:
    for engine in status.engines:
        parts = [f"{engine.name} {engine.version or ''}".strip()]
        parts.append(f"{counted(engine.slots, 'chunk')} at once" if engine.ready else "not ready")
        if engine.memory:
            parts.append(f"memory {share_of(engine.memory)}")
        elif engine.remote:
            parts.append("memory not watched")
        parts += ["throttled for memory"] * engine.throttled
        yield Line("Engine", " · ".join(parts), None if engine.ready else "red")


def _workers(status: Status) -> Iterator[Line]:
    if not (workers := status.workers):
        return
    ready = workers.total - workers.refused
    parts = [f"{ready:,} ready", f"{workers.busy} of {counted(workers.slots, 'slot')} busy"]
    parts += [f"{workers.refused:,} refused"] * bool(workers.refused)
    yield Line("Workers", " · ".join(parts), "yellow" if workers.refused else None)
    for each in (listed := workers.machines[:_MOST_SHOWN]):
        state = f"refused. {each.refused}" if each.refused else f"{each.busy} of {each.slots} busy"
        yield Line("", f"  {each.name}: {state}")
    yield from _more(workers.total - len(listed))


def _pauses(status: Status) -> Iterator[Line]:
    for pause in status.pauses:
        if pause.blocks:
            yield Line("Paused", f"for {duration(pause.secs)}: {pause.reason}", "red")
        else:
            yield Line("Warning", pause.reason, "yellow")


def _converting(documents: Sequence[Converting]) -> Iterator[Line]:
    for document in documents:
        yield Line("Converting", f"{document.doc}  {document.pages_done}/{document.pages} pages")
        for chunk in document.chunks:
            first, last = chunk.first_page, chunk.last_page
            pages = f"page {first}" if first == last else f"pages {first}–{last}"
            again = f", attempt {chunk.attempt}" * (chunk.attempt > 1)
            yield Line("", f"  {pages} on {chunk.engine} for {duration(chunk.secs)}{again}")


def _queued(backlog: Backlog) -> Iterator[Line]:
    if not backlog.total:
        yield Line("Queued", "nothing")
        return
    parts = [f"{backlog.total:,}"]
    if backlog.oldest_secs is not None:
        parts.append(f"the oldest came {duration(backlog.oldest_secs)} ago")
    if backlog.estimate_secs is not None:
        parts.append(f"all done in about {duration(backlog.estimate_secs)}")
    yield Line("Queued", " · ".join(parts))
    for place, document in enumerate(listed := backlog.documents[:_MOST_SHOWN], 1):
        notes = [counted(document.pages, "page") if document.pages else size(document.size)]
        notes += ["urgent"] * document.urgent
        if document.estimate_secs is not None:
            notes.append(f"done in about {duration(document.estimate_secs)}")
        yield Line("", f"{place:>3}. {document.doc}  ({', '.join(notes)})")
    yield from _more(backlog.total - len(listed))


def _not_taken(not_taken: NotTaken) -> Iterator[Line]:
    if not_taken.total:
        yield Line("Not taken", f"{not_taken.total:,}", "yellow")
    for each in (listed := not_taken.files[:_MOST_SHOWN]):
        yield Line("", f"  {each.file}: {each.reason}")
    yield from _more(not_taken.total - len(listed))


def _failed(failures: Failures) -> Iterator[Line]:
    if failures.total:
        yield Line("Failed", f"{failures.total:,} · `pdfmill retry NAME` tries one again", "red")
    for failure in (listed := failures.documents[:_MOST_SHOWN]):
        kept = ", in a redo; its earlier result is kept" * failure.redo
        yield Line("", f"  {failure.doc}  ({_local(failure.failed_at)}{kept})")
        yield Line("", f"    {failure.reason} {failure.cure}")
    yield from _more(failures.total - len(listed))


def _doubtful(doubts: Doubts) -> Iterator[Line]:
    if doubts.total:
        yield Line("Doubtful", f"{doubts.total:,} · `pdfmill dismiss NAME` accepts one", "yellow")
    for each in (listed := doubts.documents[:_MOST_SHOWN]):
        yield Line("", f"  {each.doc}  ({', '.join(each.doubts)})")
    yield from _more(doubts.total - len(listed))


def _more(count: int) -> Iterator[Line]:
    if count > 0:
        yield Line("", f"  and {count:,} more")


def _done(status: Status) -> Iterator[Line]:
    hour, day = status.throughput.last_hour, status.throughput.last_day
    yield Line(
        "Done",
        f"{status.done:,} · last hour {hour.documents:,} ({counted(hour.pages, 'page')})"
        f" · last 24 h {day.documents:,} ({counted(day.pages, 'page')})",
    )
    if pace := status.throughput.pages_per_minute:
        yield Line("Speed", f"{pace:,.{int(pace < 10)}f} pages a minute while working")


def _disks(status: Status) -> Iterator[Line]:
    folders: dict[str, list[str]] = {}
    for disk in status.disks:
        free = "no answer" if disk.free is None else size(disk.free)
        folders.setdefault(free, []).append(disk.folder)
    yield Line("Free disk", " · ".join(f"{f} ({', '.join(names)})" for f, names in folders.items()))


def _arrival(arrival: Arrival) -> Iterator[Line]:
    yield Line(arrival.state.capitalize(), arrival.doc, _COLOURS.get(arrival.state))
    facts = [size(arrival.size)]
    if arrival.pages:
        whole = arrival.pages_done == arrival.pages
        facts.append(f"{arrival.pages_done} of " * (not whole) + counted(arrival.pages, "page"))
    if arrival.state == "done" and arrival.secs is not None:
        facts.append("from the cache" if arrival.cached else f"{arrival.secs:.1f} s")
    facts += [counted(arrival.warnings, "warning")] * bool(arrival.warnings)
    left = "It changed, or left the folder." if arrival.state == "withdrawn" else None
    redo = "redo failed" if arrival.code else "redone"
    details = {
        "id": " · ".join([arrival.id, *facts]),
        "received": _local(arrival.received_at),
        "started": arrival.started_at and _local(arrival.started_at),
        "finished": arrival.finished_at and _local(arrival.finished_at),
        redo: arrival.redone_at and _local(arrival.redone_at),
        "warnings": warned(arrival.warned_pages),
        "reason": arrival.reason or left,
        "cure": arrival.cure,
        "settings": " · ".join(
            f"{name} = {json.dumps(value, ensure_ascii=False)}"
            for name, value in arrival.settings.items()
        ),
        "result": arrival.output,
        "PDF": arrival.file,
    }
    yield from (Line(f"  {label}", text) for label, text in details.items() if text)


def _local(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M:%S")
