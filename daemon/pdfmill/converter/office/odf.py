"""The text of an OpenDocument file: a whole document, a shape on a slide, or a sheet's cell."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pdfmill.converter.members import Read
from pdfmill.converter.office.charts import format_odf_values
from pdfmill.converter.office.flow import (
    PARAGRAPH,
    Flow,
    add_comment,
    add_margins,
    joined,
)
from pdfmill.converter.office.formulas import add_formula
from pdfmill.converter.office.look import WHITE, Look
from pdfmill.converter.office.numbering import Count, Level
from pdfmill.converter.office.odf_styles import Styles, ground_of, in_styles, look_of
from pdfmill.converter.office.package import Element, Package, attribute, local_name
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.roles import form_of
from pdfmill.converter.office.tables import WIDEST, Slot, table_blocks
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record

DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_UNSHOWN = {
    "title", "desc", "binary-data", "tracked-changes", "change-info", "note-citation", "number",
    "forms", "page-number", "script", "notes", "index-title-template", "index-entry-span",
}  # fmt: skip
_OF_TEXT = {"p", "h", "span", "a", "ruby-base", "ruby-text", "meta", "meta-field"}
"""Those whose text goes on between their children."""
_TICKS = {"true": "☒", "checked": "☒"}
_MOST_REPEATS = 100
_DEEPEST_HEADING = 10


class At(NamedTuple):
    """Where the walk is."""

    flow: Flow
    look: Look
    form: Block = PARAGRAPH
    levels: dict[int, Level] | None = None
    """Those of the list that it is in."""
    counter: Count | None = None


def read_odt(package: Package, read: Read) -> None:
    content = package.xml("content.xml")
    text = Text(package, read, Styles(package, content.findall("{*}automatic-styles")), content)
    behind = (
        text.styles.of(attribute(e, "style-name"))
        for e in content.iter(f"{DRAW}frame", f"{DRAW}custom-shape", f"{DRAW}rect")
    )
    pages = in_styles(package, ".//{*}page-layout-properties")
    grounds = {ground_of({k.rpartition("}")[2]: v for k, v in e.items()}, WHITE) for e in pages}
    is_on_paper = grounds <= {WHITE} and all(e.get("run-through") != "background" for e in behind)
    look = Look(ground=WHITE if is_on_paper else None)
    blocks = [block for body in content.iterfind("{*}body") for block in text.blocks(body, look)]
    margins = Text(package, read, Styles(package, in_styles(package, "{*}automatic-styles")))
    for margin in in_styles(package, ".//{*}master-page/*"):
        is_header = local_name(margin).startswith("header")
        add_margins(read, margins.blocks(margin, Look()), is_header=is_header)
    read.pages.append([*blocks, *read.notes])


class Text:
    """Looks into each element that it does not know, since most of those only wrap text."""

    def __init__(
        self, package: Package, read: Read, styles: Styles, content: Element | None = None
    ) -> None:
        self.styles, self._package, self._read = styles, package, read
        regions = () if content is None else content.iter("{*}changed-region")
        self._changes = {attribute(region, "id"): region for region in regions}
        boxes = () if content is None else content.iter("{*}checkbox", "{*}radio", "{*}text")
        self._controls = {attribute(control, "id"): control for control in boxes}
        self._inserting: set[str] = set()
        self._items: dict[Element, Block] = {}
        """The paragraph that opens the list's item in hand."""
        self._counts = defaultdict[str, Count](Count)
        self._readers: dict[str, Callable[[Element, At], None]] = {
            "p": self._paragraph, "h": self._paragraph, "list": self._list, "table": self._table,
            "note": self._note, "annotation": self._comment, "image": self._picture,
            "object": self._object, "object-ole": self._picture, "a": self._link,
            "ruby-text": self._ruby, "change": self._deletion, "control": self._control,
            "change-start": self._insertion, "change-end": self._insertion,
            "fieldmark": self._form_field, "fieldmark-start": self._form_field,
            "math": lambda element, at: add_formula(at.flow, element, at.look),
        }  # fmt: skip

    def blocks(self, parent: Element, look: Look, form: Block = PARAGRAPH) -> list[Block]:
        self._walk(parent, At(flow := Flow(self._read), look, form))
        return flow.take()

    def _walk(self, parent: Element, at: At) -> None:
        is_text = local_name(parent) in _OF_TEXT
        if is_text or not len(parent):
            self._add(parent.text, at)
        for child in parent:
            name = local_name(child)
            if name in self._readers:
                self._readers[name](child, at)
            elif name in _SPACES:
                at.flow.add(_SPACES[name] * min(int(attribute(child, "c", "1")), WIDEST), at.look)
            elif str(child.tag).startswith(DRAW) and name not in ("text-box", "a"):
                self._shape(child, at)
            elif name not in _UNSHOWN:
                self._walk(child, self._styled(child, at))
            if is_text:
                self._add(child.tail, at)

    def _add(self, text: str | None, at: At) -> None:
        if text:
            look = at.look.styled(inserted=True) if self._inserting else at.look
            at.flow.add(text.replace("\n", " "), look)

    def _styled(self, element: Element, at: At) -> At:
        look = look_of(self.styles.of(attribute(element, "style-name")), at.look)
        is_hidden = attribute(element, "display") == "none" and local_name(element) == "section"
        is_hidden |= attribute(element, "is-hidden") == "true"
        return at._replace(look=look._replace(hidden=True) if is_hidden else look)

    def _paragraph(self, paragraph: Element, at: At) -> None:
        form = self._items.pop(paragraph, at.form)
        known_as = self.styles.of(attribute(paragraph, "style-name")).get("known-as")
        if local_name(paragraph) == "h" or known_as == "Title":
            level = min(int(attribute(paragraph, "outline-level") or 1), _DEEPEST_HEADING)
            is_counted = local_name(paragraph) == "h" and at.levels is None
            is_counted &= attribute(paragraph, "is-list-header") != "true"
            label = self._counts["h"].label(self.styles.outline, level - 1) if is_counted else ""
            form = Block("heading", level=level, marker=label or form.marker)
        elif known_as and form is PARAGRAPH:
            form = form_of(known_as, None, 0, None)
        at.flow.end()
        self._walk(paragraph, self._styled(paragraph, at))
        at.flow.end(form)

    def _list(self, items: Element, at: At) -> None:
        style, depth = attribute(items, "style-name"), at.form.within
        levels = self.styles.levels(style) if style else at.levels or {}
        goes_on = attribute(items, "continue-list")
        goes_on = goes_on or style * (attribute(items, "continue-numbering") == "true")
        count = at.counter or (self._counts[goes_on] if goes_on else Count())
        self._counts[style] = self._counts[attribute(items, "id")] = count
        is_title = at.form.kind == "heading"
        inner = at._replace(
            form=at.form if is_title else Block("paragraph", within=depth + 1),
            levels=levels,
            counter=count,
        )
        for item in items:
            own = item.find("{*}p") if item.find("{*}h") is None else item.find("{*}h")
            if own is not None and local_name(item) == "list-item" and not is_title:
                start = attribute(item, "start-value")
                label = count.label(levels, depth, int(start) if start else None)
                self._items[own] = Block("list_item", level=depth, marker=label)
            self._walk(item, inner)

    def _table(self, table: Element, at: At) -> None:
        at.flow.end()
        look = self._styled(table, at).look
        if attribute(table, "template-name"):  # A slide's table takes its colours from there.
            look = look._replace(ground=None)
        rows, heads = [], 0
        for row in _rows(table):
            rows.append(list(self._cells(row, self._styled(row, at._replace(look=look)))))
            heads += local_name(next(row.iterancestors())) == "table-header-rows"
        at.flow.aside(table_blocks(rows, heads or self._read.format == "odp"))
        at.flow.end()

    def _cells(self, row: Element, at: At) -> Iterator[Slot]:
        covered = 0
        for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            look, is_covered = self._styled(cell, at).look, local_name(cell) != "table-cell"
            blocks = self.blocks(cell, look._replace(hidden=look.hidden or is_covered))
            span = int(attribute(cell, "number-columns-spanned", "1"))
            repeats = int(attribute(cell, "number-columns-repeated", "1"))
            for _ in range(min(repeats, _MOST_REPEATS if blocks else WIDEST)):
                if covered and not blocks:
                    covered -= 1
                else:
                    covered = span - 1
                    yield Slot(blocks, span)

    def _shape(self, shape: Element, at: At) -> None:
        found = self.styles.of(attribute(shape, "style-name"))
        look = Look(hidden=at.look.hidden, ground=ground_of(found, None))
        if shape.find(f"{DRAW}object") is not None or shape.find("{*}math") is not None:
            self._walk(shape, at._replace(look=look))  # A formula stays in its sentence.
        else:
            at.flow.aside(self.blocks(shape, look))

    def _picture(self, picture: Element, at: At) -> None:
        """A frame's further children are only other forms of its first."""
        name = attribute(picture, "href").removeprefix("./")
        if picture.getprevious() is None and ("//" not in name):
            note_picture(self._read, self._package.head(name) if name in self._package else b"")
        self._walk(picture, at)

    def _object(self, embedded: Element, at: At) -> None:
        """Read a formula, or a chart's titles and table. Any other is as good as a picture."""
        name = f"{attribute(embedded, 'href').removeprefix('./').rstrip('/')}/content.xml"
        root = self._package.xml(name) if name in self._package else embedded
        if (formula := next(root.iter("{*}math"), None)) is not None:
            add_formula(at.flow, formula, at.look)
        elif (chart := root.find("{*}body/{*}chart")) is not None:
            format_odf_values(root)
            parts = chart.iter("{*}title", "{*}subtitle") if self._read.format == "ods" else [chart]
            titles = [] if self._read.format == "ods" else chart.findall(".//{*}title")
            blocks = [block for each in (*titles, *parts) for block in self.blocks(each, Look())]
            record(Reason.REPEATED, "", " ".join(block.all_text for block in blocks))
            at.flow.aside(replace(b, header_rows=1) if b.rows else b for b in blocks)
        else:
            note_picture(self._read)

    def _link(self, link: Element, at: At) -> None:
        self._walk(link, at._replace(look=at.look.styled(link=attribute(link, "href"))))

    def _ruby(self, reading: Element, at: At) -> None:
        self._add(f"({''.join(reading.itertext())})", at)

    def _note(self, note: Element, at: At) -> None:
        at.flow.cite(self.blocks(note, Look(ground=WHITE)), at.look)

    def _comment(self, comment: Element, at: At) -> None:
        add_comment(self._read, " ".join("".join(p.itertext()) for p in comment.iter("{*}p")))

    def _deletion(self, mark: Element, at: At) -> None:
        """Deleted text is kept apart from the body. It goes back in its place, struck."""
        if (region := self._changes.pop(attribute(mark, "change-id"), None)) is not None:
            self._read.revisions += 1
            text = joined(self.blocks(region, at.look), " ").text
            at.flow.add(text, Look().styled(struck=True))

    def _insertion(self, mark: Element, at: At) -> None:
        region = self._changes.get(name := attribute(mark, "change-id"))
        if local_name(mark) == "change-end":
            self._inserting.discard(name)
        elif region is not None and region.find("{*}insertion") is not None:
            self._read.revisions += 1
            self._inserting.add(name)

    def _control(self, shape: Element, at: At) -> None:
        if (control := self._controls.get(attribute(shape, "control"))) is not None:
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            tick = "" if local_name(control) == "text" else _TICKS.get(state, "☐")
            words = attribute(control, "current-value") or attribute(control, "label")
            at.flow.write(Reason.FIELD_CODE, "", f" {tick} {words} ", at.look)

    def _form_field(self, field: Element, at: At) -> None:
        """A field of one of Word's forms."""
        values = [(attribute(each, "name"), attribute(each, "value")) for each in field]
        entries = [value for name, value in values if name == "Dropdown_ListEntry"]
        shown = "".join(entries[int(dict(values).get("Dropdown_Selected", 0)) :][:1])
        if attribute(field, "type").endswith("FORMCHECKBOX"):
            shown = _TICKS.get(dict(values).get("Checkbox_Checked", ""), "☐")
        at.flow.write(Reason.FIELD_CODE, "", shown, at.look)


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if local_name(child) == "table-row" else _rows(child)
