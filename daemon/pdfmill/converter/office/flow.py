"""Runs into paragraphs and notes, in the same way for every format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from pdfmill.converter.members import Read
from pdfmill.converter.office.look import Look
from pdfmill.converter.text.lines import styled_line
from pdfmill.converter.text.raised import RAISE
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Run, Style, Text, concatenated

Runs = Sequence[tuple[str, Look]]

PARAGRAPH = Block("paragraph")
_LEAST_RISE = 1.5  # Points.
_LONGEST_INDEX, _LONGEST_LISTING = 5, 100_000  # Characters.
_INVISIBLE = " \u200b\u200c\u200d\u2060"


class Flow:
    """Is given the runs of one paragraph after another. A newline in a run breaks the line."""

    def __init__(self, read: Read) -> None:
        self.read = read
        self._blocks: list[Block] = []
        self._runs: list[tuple[str, Look]] = []
        self._asides: list[Block] = []

    def add(self, text: str, look: Look) -> None:
        if text:
            self._runs.append((text, look))

    def write(self, reason: Reason, stored: str, text: str, look: Look) -> None:
        """Add text that the file stores in another form."""
        record(reason, stored, text)
        self.add(text, look)

    def cite(self, note: Iterable[Block], look: Look) -> None:
        """Add the mark of a footnote, which then goes to the end of the text."""
        if look.is_unseen and self.read.hides():
            leave_out(note)
        elif (text := joined(note, " ")).text:
            name = str(len(self.read.notes) + 1)
            self.read.notes.append(Block("footnote", *text, marker=name))
            self.write(Reason.LIST_MARKER, "", name.translate(RAISE), Look(Style(note=name)))

    def aside(self, blocks: Iterable[Block]) -> None:
        """Add what follows the open paragraph, such as a text box that is anchored in it."""
        self._asides += blocks

    def end(self, form: Block = PARAGRAPH) -> bool:
        """End the paragraph as a block like `form`, and return whether it had any text."""
        if form.kind == "code":
            form = self._end_listing()
        lines = lines_of(self._runs, self.read) if self._runs else []
        if lines and form.kind == "heading":
            record(Reason.LIST_MARKER, "", form.marker)
            self._blocks.append(
                replace(form, marker="").with_text(concatenated([Text(form.marker), *lines]))
            )
        elif lines:
            within = form.level + 1 if form.kind == "list_item" else form.within
            self._blocks.append(_block(form, lines[0]))
            rest = Block("paragraph", within=within, quoted=form.quoted)
            self._blocks += (_block(rest, line) for line in lines[1:])
        self._blocks += self._asides
        self._runs, self._asides = [], []
        return bool(lines)

    def _end_listing(self) -> Block:
        """A listing keeps its spaces. One with marks that a fence cannot hold is left as prose."""
        styles = (look.style for _, look in self._runs)
        if not any(style.struck or style.inserted or style.note for style in styles):
            text = "".join(look.applied(text, self.read) for text, look in self._runs)
            extend(self._blocks, [Block("code", text)] * bool(text.strip()))
            self._runs = []
        return PARAGRAPH

    def take(self) -> list[Block]:
        """Return the blocks so far, and start afresh."""
        self.end()
        blocks, self._blocks = self._blocks, []
        return blocks


def extend(blocks: list[Block], more: Iterable[Block]) -> None:
    """Add blocks. Each line of a listing is a paragraph in the file, and they become one block."""
    for block in more:
        if (
            block.kind == "code"
            and blocks
            and blocks[-1].kind == "code"
            and len(blocks[-1].text) < _LONGEST_LISTING
        ):
            block = Block("code", f"{blocks.pop().text}\n{block.text}")
        blocks.append(block)


def lines_of(runs: Runs, read: Read) -> list[Text]:
    """Return the lines that a reader sees. Writers cut runs anywhere, so like ones are joined."""
    lines: list[list[Run]] = [[]]
    whole = [
        ("".join(map(itemgetter(0), same)), look) for look, same in groupby(runs, itemgetter(1))
    ]
    for text, look in _with_rises_as_shifts(whole):
        first, *others = look.applied(text, read).split("\n")
        lines[-1].append((first, look.style))
        lines += ([(line, look.style)] for line in others)
    return [line for line in map(styled_line, lines) if line.text.strip(_INVISIBLE)]


def _with_rises_as_shifts(runs: Runs) -> Runs:
    """A few characters off the line of the rest are an exponent or an index."""
    if not any(look.rise for _, look in runs):
        return runs
    lengths = Counter[float]()
    for text, look in runs:
        lengths[look.rise] += len(text)
    [(line, _)] = lengths.most_common(1)
    return [
        (text, look._replace(shift=look.shift or look.rise - line))
        if abs(look.rise - line) >= _LEAST_RISE and len(text.strip()) <= _LONGEST_INDEX
        else (text, look)
        for text, look in runs
    ]


def _block(form: Block, line: Text) -> Block:
    if form.kind == "paragraph" and [style for _, style in line.runs] == [Style(math=True)]:
        return replace(form, kind="formula", text=line.text)
    return form.with_text(line)


def joined(blocks: Iterable[Block], gap: str) -> Text:
    """Return blocks as one text, for a cell or a footnote."""
    lines = []
    for block in blocks:
        record(Reason.LIST_MARKER, "", block.marker)
        is_formula = block.kind == "formula"
        text = Text(block.text, ((block.text, Style(math=True)),)) if is_formula else block
        lines.append(concatenated([Text(block.marker), text]))
        lines += (concatenated(row, "; ") for row in block.rows)
    return concatenated(lines, gap)


def leave_out(blocks: Iterable[Block], reason: Reason = Reason.HIDDEN) -> None:
    record(reason, " ".join(block.all_text for block in blocks), "")


def unless_hidden(blocks: list[Block], read: Read, *, hidden: bool) -> list[Block]:
    if hidden and blocks and read.hides():
        leave_out(blocks)
        return []
    return blocks


def add_margins(read: Read, blocks: Iterable[Block], *, is_header: bool) -> None:
    """As in a PDF, running text is kept out of the body. What is struck in it is left out."""
    for block in blocks:
        leave_out([block], Reason.RUNNING_TEXT)
        for texts in block.rows or [[block]]:
            line = concatenated(texts)
            standing = "".join(text for text, style in line.runs if not style.struck)
            read.add_margin(
                "headers" if is_header else "footers", standing if line.runs else line.text
            )


def add_comment(read: Read, text: str) -> None:
    read.comments += 1
    record(Reason.COMMENT, text, "")
