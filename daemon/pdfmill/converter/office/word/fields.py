"""Word's fields, which DOCX, DOC and RTF all store as a code and then its last result."""

import re
from dataclasses import dataclass, field

from pdfmill.converter.office.flow import Flow
from pdfmill.converter.office.look import Look
from pdfmill.model.changes import Reason, record

TICKS = "☐☒"

_LINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)"?(?:\s+\\l\s+"([^"]+)")?')
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*\\f\s+"([^"]+)")?')
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)")
_RUBY = re.compile(r"\s*EQ\s.*\\up ?\d+\((.*)\)[,;](.*)\)")
_EQUATION = re.compile(r"(?i)\s*EQ\s(.*)")


@dataclass
class _Field:
    code: list[str] = field(default_factory=list)
    in_result: bool = False
    has_result: bool = False
    value: str = ""
    link: str = ""


class FieldFlow(Flow):
    """A flow in which text between `begin` and `separate` is a field's code, and is not shown."""

    _fields: tuple[_Field, ...] = ()
    _coding: _Field | None = None

    def add(self, text: str, look: Look) -> None:
        if self._coding:
            self._coding.code.append(text)
            return
        for each in self._fields:
            each.has_result |= bool(text.strip())
            look = look.styled(link=each.link) if each.link else look
        super().add(text, look)

    def code(self, text: str) -> None:
        """Add what can only be code, even if no field is open."""
        if self._coding:
            self._coding.code.append(text)
        else:
            record(Reason.FIELD_CODE, text, "")

    def begin(self) -> None:
        self._open((*self._fields[-20:], _Field()))

    def value(self, text: str) -> None:
        """Say what the open field of a form shows: a tick, or the choice from its list."""
        for each in self._fields[-1:]:
            each.value = text

    def separate(self) -> None:
        if self._fields and not (last := self._fields[-1]).in_result:
            record(Reason.FIELD_CODE, code := "".join(last.code), "")
            link = _LINK.match(code)
            last.link, last.in_result = "#".join(filter(None, link.groups())) if link else "", True
            self._open(self._fields)

    def finish(self, look: Look) -> None:
        self.separate()
        for last in self._fields[-1:]:
            self._open(self._fields[:-1])
            if not last.has_result:
                text, font = (last.value, "") if last.value else _shown("".join(last.code))
                self.write(Reason.FIELD_CODE, "", text, look._replace(font=font))

    def _open(self, fields: tuple[_Field, ...]) -> None:
        self._fields = fields
        self._coding = next((each for each in reversed(fields) if not each.in_result), None)


def _shown(code: str) -> tuple[str, str]:
    """Return the text and the font of a field whose code is all that it has."""
    if found := _SYMBOL.match(code):
        return chr(int(found[1])), found[2] or ""
    if found := _RUBY.match(code):
        return f"{found[2]}({found[1]})", ""
    found = _BUTTON.match(code) or _EQUATION.match(code)
    return found[1] if found else "", ""
