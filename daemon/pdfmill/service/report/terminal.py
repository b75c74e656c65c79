"""Events for a person at a terminal: readable lines, and a bar for each running document."""

from collections.abc import Callable, Sequence
from datetime import datetime

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from pdfmill.errors import FAILURES
from pdfmill.model import printable
from pdfmill.service.report.output import Event
from pdfmill.service.report.quantities import counted, warned

Bars = Callable[[], Sequence[tuple[str, int, int]]]
"""For each running document: its name, the pages done, and its pages."""

_SHOWN_AS_BARS = {"SUBMIT", "CHUNK_DONE", "PROGRESS"}
_STYLES = {"warning": "yellow", "error": "red", "critical": "red"}
_MOST_BARS = 8


class Terminal:
    """Any thread may `show` an event. Rich redraws the bars on a thread of its own."""

    def __init__(self) -> None:
        self.bars: Bars = list
        self._console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=self._console,
            get_renderable=self._render,
            refresh_per_second=4,
            transient=True,
            redirect_stdout=False,
        )

    def __enter__(self) -> "Terminal":
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, event: Event) -> None:
        if event["event"] in _SHOWN_AS_BARS:
            return
        when = datetime.fromisoformat(event["timestamp"]).astimezone().strftime("%H:%M:%S")
        style = _STYLES.get(event["level"], "green" if event["event"] == "DOC_DONE" else "")
        for line in describe(event):
            self._console.print(
                Text.assemble((when, "dim"), "  ", (printable(line), style)), soft_wrap=True
            )
            when = " " * len(when)

    def _render(self) -> RenderableType:
        table = Table.grid(padding=(0, 2))
        for name, done, pages in self.bars()[:_MOST_BARS]:
            label = Text(printable(name), overflow="ellipsis", no_wrap=True)
            label.truncate(40, overflow="ellipsis")
            table.add_row(label, ProgressBar(pages, done, width=24), f"{done}/{pages} pages")
        return table


def describe(event: Event) -> list[str]:
    match event:
        case {"event": "RUN_START", "version": version, "engine": engine}:
            return [f"pdfmill {version}, with the {engine} engine.", *_where(event)]
        case {"event": "RUN_FAILED", "reason": reason}:
            return list(reason.split("\n"))
        case {"event": "LISTENING", "url": url}:
            return [f"The status page is at {url}"]
        case {"event": "DOC_QUEUED", "doc": doc}:
            return [f"Queued {doc}"]
        case {"event": "DOC_DONE", "doc": doc, "pages": pages, "output": output}:
            how = " from the cache" if event["cached"] else f" in {event['secs']:.1f} s"
            how += f", {counted(event['warnings'], 'warning')}" * bool(event["warnings"])
            how += ", with pages missing" * (event["status"] == "partial")
            line = f"Converted {doc} ({counted(pages, 'page')}{how})"
            warnings = warned(event.get("warned_pages", {}))
            return [line + f" → {output}" * bool(output), *filter(None, [warnings])]
        case {"event": "DOC_FAILED", "doc": doc, "reason": reason, "code": code}:
            return [
                f"Failed {doc}. {reason}",
                f"{FAILURES[code].cure} The file is at {event['file']}",
            ]
        case {"event": "RUN_END", "ok": ok, "failed": failed, "pages": pages, "secs": secs}:
            return [
                f"{ok:,} converted ({counted(pages, 'page')}), {failed:,} failed, in {secs:.1f} s."
            ]
    fields = {k: v for k, v in event.items() if k not in ("timestamp", "level", "event")}
    title = event["event"].replace("_", " ").capitalize()
    subject = fields.pop("doc", None) or fields.pop("file", None)
    reason, trace = fields.pop("reason", None), fields.pop("exception", "")
    rest = ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in fields.items())
    line = title + f" {subject}" * bool(subject) + f" ({rest})" * bool(rest)
    return [line + f": {reason}" * bool(reason), *trace.splitlines()]


def _where(event: Event) -> list[str]:
    if "input" not in event:
        return []
    lead = "Converting the PDFs in" if event["once"] else "Drop PDFs into"
    return [
        f"{lead} {event['input']}",
        f"Results are written to {event['output']}",
        f"Each converted PDF is moved to {event['completed']}",
    ]
