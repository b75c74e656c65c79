"""An invitation, which a mail program shows as a card above the text."""

import re
from collections.abc import Iterator

from pdfmill.converter.text.lines import plain_line

_LABELS = {
    "SUMMARY": "Event", "DTSTART": "Start", "DTEND": "End", "RRULE": "Repeats", "LOCATION": "Place",
    "ORGANIZER": "Organiser", "STATUS": "Status", "DESCRIPTION": "Description",
}  # fmt: skip
_EVENT = re.compile(r"(?ms)^BEGIN:VEVENT(.*?)(?:^BEGIN:VALARM|^END:VEVENT|\Z)")
_LINE = re.compile(r'(?m)^([A-Z]+)((?:;(?:"[^"\n]*"|[^:"\n])*+)?):(.*)')
_MOMENT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?")
_ZONE = re.compile(r'TZID="?([^;"]+)')


def event_fields(calendar: str) -> Iterator[tuple[str, str]]:
    """Yield labels and values, from the lines of RFC 5545."""
    unfolded = re.sub(r"\n[ \t]", "", "\n".join(calendar.splitlines()))
    for event in _EVENT.findall(unfolded):
        lines = {name: (options, value) for name, options, value in _LINE.findall(event)}
        for name in (each for each in _LABELS if each in lines):
            options, value = lines[name]
            if name.startswith("DT") and (at := _MOMENT.fullmatch(value.strip())):
                zone = "UTC" if at[6] else "".join(_ZONE.findall(options))
                value = f"{at[1]}-{at[2]}-{at[3]}" + f" {at[4]}:{at[5]} {zone}" * bool(at[4])
            value = re.sub(r"\\(.)", lambda sign: " " if sign[1] in "nN" else sign[1], value)
            yield _LABELS[name], plain_line(re.sub("(?i)^mailto:", "", value))
