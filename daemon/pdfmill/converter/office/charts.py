"""The values of a chart as tables, from the copy of them that the chart keeps."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pdfmill.converter.office.number_formats import formatted
from pdfmill.converter.office.package import TRUE, Element, attribute, local_name
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Cell

_VALUES = {
    "val": "", "yVal": "", "numDim": "", "bubbleSize": "size", "plus": "+", "minus": "−",
    "datalabelsRange": "label",
}  # fmt: skip
"""What each adds to the name of its series."""

_ONE_COLUMN = re.compile(r"\$([A-Z])\$\d+:\.\$\1\$")

Points = dict[int, str]
"""By their index, since a point with no value is not stored."""


class _Column(NamedTuple):
    head: str
    points: Points


def chart_tables(chart: Element, *, in_workbook: bool) -> Iterator[Block]:
    """Series that share their categories share a table. A workbook has the values in its cells."""
    from_1904 = any(each.get("val", "1") in TRUE for each in chart.iterfind("{*}date1904"))
    for title in chart.iterfind(".//{*}title/{*}tx"):
        if chart.find(".//{*}chartData") is None or title.find("../{*}txPr//{*}t") is None:
            yield Block("paragraph", _name(title))
        else:
            record(Reason.REPEATED, _name(title), "")
    tables: list[tuple[list[Points], list[_Column]]] = []
    for series, data in _series(chart):
        name = " ".join(map(_name, series.iterfind("{*}tx")))
        holders = data.iterchildren("{*}cat", "{*}xVal", "{*}strDim")
        labels = [level for each in holders for level in _levels(each, "", from_1904)][::-1]
        record(Reason.REPEATED, name, "")
        columns = [
            _Column(f"{name} {_VALUES[local_name(holder)]}".strip(), points)
            for holder in data.iter(*(f"{{*}}{each}" for each in _VALUES))
            for points in _levels(holder, _label_format(series), from_1904)
            if points
        ]
        record(Reason.REPEATED, "", "".join(column.head for column in columns))
        if tables and labels in ([], tables[-1][0]):
            record(Reason.REPEATED, "".join(t for level in labels for t in level.values()), "")
            tables[-1][1].extend(columns)
        else:
            tables.append((labels, columns))
    for labels, columns in tables:
        table = _table([*(_Column("", level) for level in labels), *columns])
        if in_workbook and chart.find(".//{*}numLit") is None:
            record(Reason.REPEATED, table.all_text, "")
        elif table.all_text:
            yield table


def _series(chart: Element) -> Iterator[tuple[Element, Element]]:
    """Yield each with what holds its values, which newer kinds of chart keep apart."""
    yield from ((each, each) for each in chart.iterfind("{*}chart/{*}plotArea/*/{*}ser"))
    data = {each.get("id"): each for each in chart.iterfind("{*}chartData/{*}data")}
    for series in chart.iter("{*}series"):
        for name in series.iterfind("{*}dataId"):
            yield series, data[name.get("val")]


def _name(holder: Element) -> str:
    return plain_line(" ".join(value.text or "" for value in holder.iter("{*}v")))


def _label_format(series: Element) -> str:
    """Return the format that the chart gives its values, if that is not their own."""
    own = "{*}numFmt[@sourceLinked='0']"
    labels = (*series.iterfind(f"{{*}}dLbls/{own}"), *series.iterfind(f"../{{*}}dLbls/{own}"))
    return labels[0].get("formatCode", "") if labels else ""


def _levels(holder: Element, format: str, from_1904: bool) -> Iterator[Points]:
    for level in holder.findall(".//{*}lvl") or [holder]:
        is_number = local_name(holder) == "numDim" or level.find("{*}numRef") is not None
        is_number |= level.find("{*}numLit") is not None
        usual = format or level.findtext(".//{*}formatCode") or level.get("formatCode", "General")
        points = {}
        for point in level.iter("{*}pt"):
            text = stored = point.findtext("{*}v") or point.text or ""
            if is_number and _is_finite(stored):
                code = format or point.get("formatCode", usual)
                text = formatted(float(stored), code, from_1904=from_1904)
                record(Reason.NUMBER_FORMAT, stored, text := text or formatted(float(stored), ""))
            points[int(point.get("idx", 0))] = plain_line(text)
        yield points


def _is_finite(text: str) -> bool:
    try:
        return abs(float(text)) < float("inf")
    except ValueError:
        return False


def _table(columns: list[_Column]) -> Block:
    indexes = sorted({index for column in columns for index in column.points})
    body = (tuple(Cell(column.points.get(at, "")) for column in columns) for at in indexes)
    return Block("table", rows=(tuple(Cell(each.head) for each in columns), *body), header_rows=1)


def format_odf_values(root: Element) -> None:
    """An OpenDocument chart has a table of bare numbers. Write its dates and percentages in it."""
    styles = {attribute(each, "name"): each for each in root.iterfind("{*}automatic-styles/*")}
    formats = {}
    for holder in root.iter("{*}axis", "{*}series"):
        style = styles.get(
            attribute(styles.get(attribute(holder, "style-name")), "data-style-name")
        )
        address = attribute(holder, "values-cell-range-address")
        column = _ONE_COLUMN.search(
            address or attribute(holder.find("{*}categories"), "cell-range-address")
        )
        if column and style is not None:
            decimals = int(attribute(style.find("{*}number"), "decimal-places", "0"))
            kinds = {
                "date-style": "y-m-d",
                "percentage-style": f"0.{'0' * min(decimals, 15)}".rstrip(".") + "%",
            }
            formats[ord(column[1]) - ord("A")] = kinds.get(local_name(style), "General")
    for row in root.iter("{*}table-row"):
        for at, cell in enumerate(row):
            for text in cell.iterfind("{*}p") if (value := attribute(cell, "value")) else ():
                text.text = (
                    formatted(float(value), formats.get(at, "General")) if _is_finite(value) else ""
                )
