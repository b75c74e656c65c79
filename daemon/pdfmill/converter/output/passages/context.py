"""The one line that places a passage."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pdfmill.converter.output.passages.flow import Flow
from pdfmill.converter.output.plain import words_of

_LONGEST_STEP = 160
_NO_TITLE = re.compile(r"(?i)\.[a-z]{3,4}$|^(untitled|microsoft word|powerpoint presentation)")
"""What programs put in a file's title when its author gives none."""


def label_of(source_file: str, metadata: Mapping[str, Any]) -> str:
    """Return the file's name, with its title or else its running header."""
    name = source_file.rpartition("/")[2]
    titles = (metadata.get("title"), *metadata.get("headers", ())[:1])
    title = next((each for each in titles if each and not _NO_TITLE.search(each)), None)
    return f"{title[:_LONGEST_STEP]} ({name})" if title else name


def context_of(path: Iterable[str | None], flow: Flow, start: int, end: int) -> str:
    """After the `path` come what brings in a list that began earlier, and each table's caption."""
    first, last = flow.index(start), flow.index(end - 1)
    lead_in = flow.lead_ins.get(first)
    steps = (
        *path,
        lead_in and words_of(lead_in.content),
        *(flow.captions.get(index) for index in range(first, last + 1)),
    )
    lines = dict.fromkeys(" ".join(step.split()) for step in steps if step)
    label, *others = lines or [""]
    return " > ".join([label, *map(_shortened, others)])


def _shortened(step: str) -> str:
    """It ends with a whole word if it can, so that no number is cut."""
    if len(step) <= _LONGEST_STEP:
        return step
    return step[:_LONGEST_STEP].rsplit(" ", 1)[0] + "…"
