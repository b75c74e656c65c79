"""HTML as blocks. It is parsed as a browser does, and nothing is loaded."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import PARAGRAPH, Flow
from pdfmill.converter.office.look import WHITE, Colour, Look, colour_of
from pdfmill.converter.office.mail.css import Declarations, StyleSheet, hides_all, is_tiny, paint
from pdfmill.converter.office.mail.text import text_blocks
from pdfmill.converter.office.numbering import Count, Level
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.tables import Slot, table_blocks
from pdfmill.model import Block
from pdfmill.model.changes import Reason

UNSHOWN = {"script", "style", "title", "template", "xml", "iframe", "noembed", "noframes"}

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOXES = {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li",
    "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "ul", *_HEADINGS,
}  # fmt: skip
_STYLES = {
    "b": "bold", "strong": "bold", "i": "italic", "em": "italic", "s": "struck", "del": "struck",
    "strike": "struck", "code": "code", "kbd": "code", "tt": "code",
}  # fmt: skip
_SHIFTS = {"sup": 1, "super": 1, "sub": -1}


class _At(NamedTuple):
    """What an element inherits."""

    flow: Flow
    look: Look = Look(colour=0, ground=WHITE)
    form: Block = PARAGRAPH
    unseen: frozenset[str] = frozenset()
    """The properties that hide its text. A descendant may undo each but `all`."""
    keeps_lines: bool = False
    label: Callable[[int | None], str] = lambda _: ""
    """Counts an item of the list that it is in."""


Step = tuple[LexborNode, _At] | Callable[[], object]


def html_blocks(html: str, read: Read) -> list[Block]:
    page = LexborHTMLParser(html)
    return _Reader(page, read).blocks(page.root) if page.root else []


class _Reader:
    """Keeps a list of steps and does not recurse, since tags that are never closed nest deeply."""

    def __init__(self, page: LexborHTMLParser, read: Read) -> None:
        self._sheet, self._read = StyleSheet(page), read
        self._item: Block | None = None
        """The list's item that waits for its first text."""

    def blocks(self, root: LexborNode) -> list[Block]:
        due: list[Step] = [(root, _At(flow := Flow(self._read)))]
        while due:
            if callable(step := due.pop()):
                step()
            else:
                due += reversed(list(self._steps(*step)))
        return flow.take()

    def _steps(self, node: LexborNode, outer: _At) -> Iterator[Step]:
        if node.is_text_node:
            text = node.text_content or ""
            outer.flow.add(text if outer.keeps_lines else text.replace("\n", " "), outer.look)
        if not node.is_element_node or (tag := node.tag or "") in UNSHOWN:
            return
        found = self._sheet.of(node)
        at = _formed(node, _inherited(node, found, outer))
        if tag == "pre" or found.get("white-space", "").startswith("pre"):
            at = at._replace(keeps_lines=True)
        is_box = tag in _BOXES or found.get("display") == "block"
        if is_box and "all" not in at.unseen:
            self._end(outer)
        if tag == "li":
            label = at.label(_integer(node, "value"))
            self._item = Block(
                "list_item", level=max(at.form.within - 1, 0), marker=label, quoted=at.form.quoted
            )
        if tag == "table":
            yield from self._table(node, at)
        elif not self._leaf(node, at):
            yield from ((child, at) for child in node.iter(include_text=True))
        if is_box and "all" not in at.unseen:
            yield partial(self._end, at)

    def _end(self, at: _At) -> None:
        if at.flow.end(self._item if self._item and at.form.kind != "heading" else at.form):
            self._item = None

    def _leaf(self, node: LexborNode, at: _At) -> bool:
        """Read an element that has no children to walk, and return whether it is one."""
        if node.tag == "br":
            at.flow.add("\n", at.look)
        elif node.tag == "img":
            with suppress(ValueError):
                if (source := node.attributes.get("src") or "").startswith("data:"):
                    note_picture(self._read, base64.b64decode(source.partition(",")[2]))
        elif node.tag == "input":
            at.flow.write(Reason.FIELD_CODE, "", _value(node), at.look)
        elif node.tag == "pre" and next(node.iter(), None) is None and not at.look.is_unseen:
            at.flow.aside(
                replace(b, quoted=b.quoted + at.form.quoted) for b in text_blocks(node.text())
            )
        else:
            return False
        return True

    def _table(self, table: LexborNode, at: _At) -> Iterator[Step]:
        rows: list[list[tuple[Flow, int, int]]] = []
        heads = 0
        for part in table.iter():
            outer = _inherited(part, self._sheet.of(part), at)
            if part.tag == "caption":
                yield part, at
            for row in (each for each in part.iter() if each.tag == "tr"):
                inner = _inherited(row, self._sheet.of(row), outer)._replace(form=PARAGRAPH)
                cells = [each for each in row.iter() if each.tag in ("td", "th")]
                heads += heads == len(rows) and (
                    part.tag == "thead" or all(c.tag == "th" for c in cells)
                )
                rows.append([])
                for cell in cells:
                    flow = Flow(self._read)
                    rows[-1].append(
                        (flow, _integer(cell, "colspan") or 1, _integer(cell, "rowspan") or 1)
                    )
                    yield cell, inner._replace(flow=flow)

        def finish() -> None:
            blocks = table_blocks(_slots(rows), heads, layout=("table", "heading"))
            at.flow.aside(replace(b, quoted=b.quoted + at.form.quoted) for b in blocks)
            at.flow.end(at.form)

        yield finish


def _slots(rows: list[list[tuple[Flow, int, int]]]) -> list[list[Slot]]:
    """Leave room in later rows for the cells that reach down into them."""
    slots: list[list[Slot]] = []
    reaching: dict[int, tuple[int, int]] = {}
    for number, row in enumerate(rows):
        slots.append([])
        column = 0
        for flow, across, down in row:
            while (above := reaching.get(column)) and above[1] > number:
                slots[-1].append(Slot(span=above[0]))
                column += above[0]
            slots[-1].append(Slot(flow.take(), across))
            reaching[column] = across, number + down
            column += across
    return slots


def _inherited(node: LexborNode, found: Declarations, at: _At) -> _At:
    tag, attributes, look, unseen = node.tag or "", node.attributes, at.look, set(at.unseen)
    if not (found or attributes or tag in _STYLES or tag in _SHIFTS):
        return at
    if tag == "a" and (address := attributes.get("href")):
        look = look.styled(link=address.strip())._replace(colour=None)
    if colour := found.get("color") or attributes.get(
        {"font": "color", "body": "text"}.get(tag, "")
    ):
        own, is_clear = (look.colour, "color" in unseen) if colour == "inherit" else _paint(colour)
        look = look._replace(colour=own)
        unseen = unseen | {"color"} if is_clear else unseen - {"color"}
    hiding = {
        "all": "all" in unseen
        or hides_all(found)
        or ("hidden" in attributes and "display" not in found),
        "size": is_tiny(
            found.get("font-size", "16" if "size" in attributes else "inherit"), "size" in unseen
        ),
        "visibility": found.get("visibility", "hidden" * ("visibility" in unseen))
        in ("hidden", "collapse"),
        "color": "color" in unseen,
    }
    unseen = {name for name, hides in hiding.items() if hides}
    family = found.get("font-family") or attributes.get("face") or look.font
    look = _emphasised(look, tag, found)._replace(
        hidden=bool(unseen),
        shift=_SHIFTS.get(found.get("vertical-align", tag), _SHIFTS.get(tag, look.shift)),
        font=family.partition(",")[0],
        ground=_ground(node, found, look.ground),
    )
    return at._replace(look=look, unseen=frozenset(unseen))


def _emphasised(look: Look, tag: str, found: Declarations) -> Look:
    changes = {_STYLES[tag]: True} if tag in _STYLES else {}
    if "font-weight" in found:
        changes["bold"] = found["font-weight"] in ("bold", "bolder", "600", "700", "800", "900")
    if "font-style" in found:
        changes["italic"] = found["font-style"] == "italic"
    if "line-through" in found.get("text-decoration", ""):
        changes["struck"] = True
    return look.styled(**changes)


def _paint(value: str) -> tuple[Colour, bool]:
    """An attribute may leave out the `#`."""
    return (
        (colour_of(value), False)
        if len(value) == 6 and colour_of(value) is not None
        else paint(value)
    )


def _ground(node: LexborNode, found: Declarations, ground: Colour) -> Colour:
    values = [
        found.get(name, "") for name in ("background-color", "background", "background-image")
    ]
    has_picture = node.attributes.get("background") or any(
        "url(" in v or "gradient(" in v for v in values
    )
    if (
        has_picture
        or found.get("position") == "absolute"
        or found.get("text-shadow", "none") != "none"
    ):
        return None
    value = values[0] or values[1] or node.attributes.get("bgcolor")
    if not value or value in ("none", "inherit"):
        return ground
    own, is_clear = _paint(value)
    return ground if is_clear else own


def _formed(node: LexborNode, at: _At) -> _At:
    form = at.form
    if node.tag in _HEADINGS:
        return at._replace(form=Block("heading", level=_HEADINGS[node.tag]))
    if node.tag == "blockquote":
        return at._replace(form=replace(form, quoted=form.quoted + 1))
    if node.tag in ("ul", "ol"):
        start = _integer(node, "start")
        level = Level(
            "%1." * (node.tag == "ol"),
            node.attributes.get("type") or "1",
            1 if start is None else start,
        )
        label = partial(Count().label, {0: level}, 0)
        return at._replace(form=replace(form, within=form.within + 1), label=label)
    return at


def _value(field: LexborNode) -> str:
    kind = (field.attributes.get("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒ " if "checked" in field.attributes else "☐ "
    return "" if kind in ("hidden", "password") else f" {field.attributes.get('value') or ''} "


def _integer(node: LexborNode, name: str) -> int | None:
    value = (node.attributes.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else None
