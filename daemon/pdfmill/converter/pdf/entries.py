"""What was entered on a page with a viewer: the values of fields, typed notes and stamps.

None of it is in the text layer. A field stores a value, and has an appearance that shows it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pypdfium2 import raw

from pdfmill.converter.pdf.annotations import Annotations, each_annotation, entry
from pdfmill.converter.pdf.native import string
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Box
from pdfmill.model.facts import ENTERED, MIDDLE, Facts, Look, Word, text_of
from pdfmill.model.geometry import area, frame, moved, overlap
from pdfmill.model.places import Places

_USUAL_SIZE = 10
"""Points, for a value that has no appearance to go by."""
_PITCH, _LEADING = 0.5, 1.15
"""Ems from one of its letters to the next, and from one of its lines to the next."""
_SMALLEST = 4
"""Points. A value whose lines would have to be smaller is set in one line."""
_MOST_DENSE = 0.5
"""Characters to the square point. No field can show more."""
_PASSWORD, _MULTILINE, _COMB = 1 << 13, 1 << 12, 1 << 24
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass(frozen=True, slots=True)
class Entry:
    index: int
    """Its place among the page's annotations."""
    kind: Literal["tick", "line", "lines", "comb", "choice", "note", "stamp"]
    """A comb has a square for each letter. The text of a tick is empty unless it is ticked."""
    box: Box
    text: str = ""
    words: Sequence[Word] = ()
    """Where the text stands. It has none if it cannot be placed."""


def stored_entries(view: View, notes: Annotations) -> list[Entry]:
    """Return the entries with the text that the file stores for them, which a stamp lacks."""
    entries = [Entry(at, "note", box, text) for at, (text, box) in notes.typed.items()]
    entries += [Entry(at, "stamp", box) for at, box in notes.stamps.items()]
    if notes.fields.keys() - notes.stamps.keys() and view.form:
        # The filler turns off a box that has a value and no state.
        states = {at: entry(note, b"AS") for at, note in each_annotation(view, notes.fields)}
        with view.form.on(view.page.raw) as form:
            for at, widget in each_annotation(view, notes.fields):
                entries += _field(form, widget, Entry(at, "line", notes.fields[at]), states[at])
    return entries


def _field(form: Any, widget: Any, blank: Entry, state: str) -> Iterator[Entry]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    flags = raw.FPDFAnnot_GetFormFieldFlags(form, widget)
    # The filler finds a field by its name, which the forms of a merged file may share.
    shared = string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    value = entry(widget, b"V") or shared
    if len(value) > _MOST_DENSE * max(area(blank.box), _USUAL_SIZE):
        return  # Thousands of fields can share one long value.
    if kind in _TICKED:
        yield replace(blank, kind="tick", text="" if (state or value) in ("", "Off") else "x")
    elif kind in _CHOSEN:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget) if value == shared else 0)
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        labels = [string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen]
        yield replace(blank, kind="choice", text=(", ".join(labels) or value).strip())
    elif kind == raw.FPDF_FORMFIELD_TEXTFIELD and not flags & _PASSWORD:
        field = replace(blank, text=value.strip())
        if flags & _COMB:
            yield replace(field, kind="comb")
        elif value != shared:
            yield replace(field, kind="choice")
        else:
            yield replace(field, kind="lines") if flags & _MULTILINE else field


def with_words(entries: list[Entry], shown: Facts, angle: int) -> list[Entry]:
    """Give each entry its words. `shown` are the appearances, and `angle` is the page's text's."""
    words = [part for word in shown.words for part in shown.split(word)]
    places = {
        turn: Places([word for word in words if word.look.angle == turn])
        for turn in {word.look.angle for word in words}
    }
    filled = []
    for each in entries:
        own = [
            word
            for turn, among in places.items()
            for word in among.within(moved(each.box, frame(turn, shown.width, shown.height)))
        ]
        own.sort(key=lambda word: word.start)
        if each.kind == "stamp" or _shows(own, each):
            each = replace(each, text=text_of(own), words=_as_entered(own))
        elif each.text and each.kind != "tick":
            turn = own[0].look.angle if own else angle
            box = moved(
                overlap(each.box, (0, 0, shown.width, shown.height)),
                frame(turn, shown.width, shown.height),
            )
            size = own[0].look.size if own else _USUAL_SIZE
            each = replace(each, words=_set_in(box, each, size, turn) if area(box) else ())
        filled.append(each)
    return filled


def _shows(words: list[Word], stored: Entry) -> bool:
    """Tell whether the appearance can be trusted. It may be cut short, or lack a font's letters.

    A number may be shown in any format, as 0.15 is shown as 15%.
    """
    if not words or stored.kind in ("tick", "comb"):
        return False
    shown, value = "".join(text_of(words).split()), "".join(stored.text.split())
    is_number = stored.kind == "line" and value.lstrip("-").replace(".", "", 1).isdecimal()
    is_formatted = is_number and any(map(str.isdecimal, shown)) and not value.startswith(shown)
    return shown == value or is_formatted


def _as_entered(words: list[Word]) -> list[Word]:
    """Return the words in plain type, with no ties to the reading that they came from."""
    looks = {(w.look.size, w.look.angle): w.look for w in words}
    looks = {key: Look(look.size, angle=look.angle, font=ENTERED) for key, look in looks.items()}
    return [
        Word(w.text, w.left, w.right, w.baseline, looks[w.look.size, w.look.angle], after=w.after)
        for w in words
    ]


def _set_in(box: Box, stored: Entry, size: float, angle: int) -> list[Word]:
    """Return a word for each line of the text, in type that is small enough for the box."""
    left, top, right, bottom = box
    size, lines = min(size, bottom - top), [stored.text]
    if stored.kind in ("lines", "note"):
        lines = stored.text.splitlines()
        size = min(size, (bottom - top) / len(lines) / _LEADING)
    if size < _SMALLEST:
        size, lines = _SMALLEST, [stored.text]
    look = Look(size, angle=angle, font=ENTERED)
    first = (
        top + size * _LEADING / 2
        if len(lines) > 1 or stored.kind == "lines"
        else (top + bottom) / 2
    )
    return [
        Word(
            text,
            left + 1,
            min(right, left + 1 + len(text) * _PITCH * size),
            first + (MIDDLE + at * _LEADING) * size,
            look,
            after=" ",
        )
        for at, line in enumerate(lines)
        if (text := " ".join(plain_line(line).split()))
    ]
