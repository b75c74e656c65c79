"""The warnings about writing that a page shows, and that was not read or may be misread."""

from collections import Counter
from collections.abc import Sequence

from pdfmill.converter.text.languages import how_to_install
from pdfmill.model import Box, Notice

_MOST_PLACES = 3


def unread_words(number: int, boxes: Sequence[Box]) -> tuple[Notice, ...]:
    message = f"The page shows writing that could not be read{at_places(boxes)}."
    return (Notice(number, "missing_text", message),) if boxes else ()


def foreign_lines(number: int, lines: Sequence[tuple[Box, str]]) -> tuple[Notice, ...]:
    """Say which lines no installed model reads. Each comes with its script, if that is known."""
    if not lines:
        return ()
    scripts = Counter(script for _, script in lines if script)
    where = at_places([box for box, _ in lines])
    count = f"{len(lines)} lines" if lines[1:] else "one line"
    if 4 * scripts.total() >= len(lines):
        [(script, _)] = scripts.most_common(1)
        what, fix = f"They seem to be {script}.", f"Install its data ({how_to_install(script)})"
    else:
        what = "They are in another script, or handwritten."
        fix = f"Install the language's data (for Russian, {how_to_install('rus')})"
    message = (
        f"OCR could not read words in {count}{where}, and left them out. {what} "
        f"{fix}, restart pdfmill, and redo the document."
    )
    return (Notice(number, "missing_text", message),)


def unsure_lines(number: int, boxes: Sequence[Box]) -> tuple[Notice, ...]:
    message = f"OCR may have misread handwriting or poor print{at_places(boxes)}."
    return (Notice(number, "low_confidence", message),) if boxes else ()


def at_places(boxes: Sequence[Box]) -> str:
    """Name where the first few stand, as the end of a sentence. A warning quotes no text."""
    corners = " and ".join(f"({box[0]:.0f}, {box[1]:.0f})" for box in boxes[:_MOST_PLACES])
    more = ", and elsewhere" * (len(boxes) > _MOST_PLACES)
    return f", at {corners} points from the top left{more}" if boxes else ""
