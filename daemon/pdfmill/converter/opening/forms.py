"""The values that were typed into a PDF's form. Runs in a child."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from pypdf import PageObject, PdfReader
from pypdf.generic import (
    DictionaryObject,
    NameObject,
    StreamObject,
    create_string_object,
)

from pdfmill.converter.opening.pdf_objects import value_of
from pdfmill.model import Box, FormValue, Notice

T = TypeVar("T")

_LONG, _MOST_REPEATED = 200, 2**18
"""Once this many characters of long texts have been repeated, a field names the first instead."""
_HIDDEN = 1 << 1
_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_XFA_ONLY = Notice(
    None,
    "xfa_form",
    "This is an XFA form, whose fields and values cannot be read. "
    "Open it in Adobe Reader, print it to a PDF, and convert that.",
)


def read_form(reader: PdfReader) -> tuple[tuple[FormValue, ...], tuple[Notice, ...]]:
    """The filled fields, from the top of each page down, and warnings of what cannot be read."""
    form = value_of(reader.root_object, "/AcroForm")
    dynamic = getattr(value_of(reader.root_object, "/NeedsRendering"), "value", False)
    fields = value_of(form, "/Fields")
    notices = [_XFA_ONLY] if dynamic or (value_of(form, "/XFA") and not fields) else []
    values: list[FormValue] = []
    if fields or _has_stray_fields(reader):
        filled = _Fields()
        for number, page in enumerate(reader.pages, 1):
            found, damaged = filled.on_page(page, number)
            values += found
            if damaged:
                message = "A form field is damaged, so its value may be missing."
                notices.append(Notice(number, "damaged_form", message))
    return tuple(values), tuple(notices)


def _has_stray_fields(reader: PdfReader) -> bool:
    """Tools that merge PDFs often keep the fields but drop the form.

    Only a few annotations are looked at: reading every link would take longer than converting.
    """
    annotations = (value_of(page, "/Annots") for page in islice(reader.pages, 20))
    return any(
        isinstance(found, list)
        and found
        and value_of(found[-1].get_object(), "/Subtype") == "/Widget"
        for found in annotations
    )


class _Fields:
    """Reads one file's fields. Thousands can share a value, a label or a list of options, so each
    object is decoded once, and long texts are repeated only so often."""

    def __init__(self) -> None:
        self._decoded: dict[tuple[object, int], tuple[object, Any]] = {}
        self._first_use: dict[str, str] = {}
        self._spare = _MOST_REPEATED

    def on_page(self, page: PageObject, number: int) -> tuple[list[FormValue], bool]:
        """The values, and whether any field is damaged."""
        values, damaged = [], False
        annotations = value_of(page, "/Annots")
        for index, reference in enumerate(annotations if isinstance(annotations, list) else ()):
            try:
                widget = reference.get_object()
                if value_of(widget, "/Subtype") == "/Widget" and (value := self._value(widget)):
                    ticked = _inherited(widget, "/FT") == "/Btn"
                    label, box = self._label(widget), _box(widget, page)
                    values.append(FormValue(number, label, value, box, ticked, index=index))
            except Exception:  # pypdf raises all kinds, and one field must not cost the others.
                damaged = True
        values.sort(key=lambda value: (value.box[1] // 8, value.box[0]) if value.box else (0, 0))
        return list(map(self._without_repeats, values)), damaged

    def _value(self, widget: DictionaryObject) -> str:
        flags, value = _inherited(widget, "/Ff") or 0, _inherited(widget, "/V")
        if (value_of(widget, "/F") or 0) & _HIDDEN or flags & (_PASSWORD | _PUSH_BUTTON):
            return ""
        match _inherited(widget, "/FT"):
            case "/Tx":
                return self._once(_stripped, value)
            case "/Ch":
                return self._once(self._once(_chooser, _inherited(widget, "/Opt")), value)
            case "/Btn":
                return _tick(widget, value, radio=bool(flags & _RADIO)).strip()
        return ""

    def _label(self, widget: DictionaryObject) -> str:
        """The text that a screen reader would speak, or else the field's name."""
        spoken = self._once(_stripped, _inherited(widget, "/TU"))
        return spoken or self._once(_name, _inherited(widget, "/T"))

    def _once(self, decode: Callable[[Any], T], source: object) -> T:
        if (key := (decode, id(source))) not in self._decoded:
            self._decoded[key] = source, decode(source)  # Kept alive, so its id stays its own.
        decoded: T = self._decoded[key][1]
        return decoded

    def _without_repeats(self, field: FormValue) -> FormValue:
        label, value = field.label or "", field.value
        brief = label if len(label) <= _LONG else f"{label[:_LONG]}…"
        place = f'"{brief}" on page {field.page}'
        return replace(
            field,
            label=label if self._may_repeat(label, place) else brief,
            value=value if self._may_repeat(value, place) else f"(as in {self._first_use[value]})",
        )

    def _may_repeat(self, text: str, place: str) -> bool:
        if len(text) <= _LONG or self._first_use.setdefault(text, place) is place:
            return True
        self._spare -= len(text)
        return self._spare >= 0


def _chooser(options: Any) -> Callable[[Any], str]:
    """From what a list or combo box stores to what it shows."""
    pairs = (pair for option in options or () if isinstance(pair := option.get_object(), list))
    shown = {_text(pair[0]): _text(pair[-1]) for pair in pairs if pair}

    def choose(value: Any) -> str:
        chosen = map(_text, value if isinstance(value, list) else [value])
        return ", ".join(shown.get(choice, choice) for choice in chosen).strip()

    return choose


def _tick(widget: DictionaryObject, value: object, *, radio: bool) -> str:
    """Every button of a group shares the value. Its own state tells whether it is the one."""
    state = _text(value_of(widget, "/AS") or value)
    if state in ("", "Off"):
        return ""
    options = _inherited(widget, "/Opt") or ()
    if state.isdecimal() and int(state) < len(options):
        state = _text(options[int(state)])
    shared = radio or (
        len(value_of(value_of(widget, "/Parent"), "/Kids") or ()) > 1 and "/T" not in widget
    )
    return f"{state} (selected)" if shared or state not in ("Yes", "On", "1") else "checked"


def _name(name: Any) -> str:
    """Less its counter."""
    return re.sub(r"\[\d+\]$|(?<=[a-z]{2})_\d$", "", _text(name))


def _stripped(value: Any) -> str:
    return _text(value).strip()


def _box(widget: DictionaryObject, page: PageObject) -> Box | None:
    rectangle = value_of(widget, "/Rect")
    if not isinstance(rectangle, list) or len(rectangle) != 4:
        return None
    x0, y0, x1, y1 = (float(number.get_object()) for number in rectangle)
    crop = page.cropbox
    width, height = float(crop.width), float(crop.height)
    left, right = sorted((x0 - float(crop.left), x1 - float(crop.left)))
    top, bottom = sorted((float(crop.top) - y0, float(crop.top) - y1))
    for _ in range(page.rotation // 90 % 4):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom


def _text(value: Any) -> str:
    value = value.get_object() if hasattr(value, "get_object") else value
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, NameObject):
        return value[1:]
    return str(value) if isinstance(value, str | int | float) else ""


def _inherited(field: object, key: str) -> Any:
    for _ in range(32):  # Parents can form a loop.
        if (value := value_of(field, key)) is not None or field is None:
            return value
        field = value_of(field, "/Parent")
    return None
