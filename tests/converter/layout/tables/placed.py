"""Pages set by hand in 10 point type, whose letters are 5 points wide and whose spaces are 2.5."""

from pdfmill.converter.layout import lay_out
from pdfmill.converter.output.inline import plain
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.visible.lines import spans_of
from pdfmill.model.facts import Facts, Look, Rule, Rules, Shape, Word
from tests.support.blocks import rows_of

STOCK = ["Item|Count|Price", "Bolts|10|1.50", "Nuts|200|0.75", "Washers|35|0.10"]
PROSE = "the tide comes in twice a day along"


def width_of(text, size=10):
    return size * (len(text) / 2 - text.count(" ") / 4)


class Placed:
    """Text is painted in the order in which it is put."""

    def __init__(self):
        self.words, self.rules, self.shapes = [], Rules([], []), []

    def put(self, x, y, text, size=10, *, right=False, space=0.25, **look):
        """`y` is the first baseline, and `x` the right edge if `right`."""
        look = Look(size, **look)
        for at, line in enumerate(text.split("\n")):
            left, order = x - right * width_of(line, size), len(self.words)
            for word in line.split():
                end = left + width_of(word, size)
                self.words.append(Word(word, left, end, y + 1.2 * size * at, look, order, " "))
                left = end + space * size
            if line:
                self.words[-1].after = None
        return self

    def table(self, rows, xs=(100, 200, 300), y=200, gap=2, head=False, right=(), size=10):
        """Rows are cells parted by `|`. `gap` is the white space between them, in points."""
        for at, row in enumerate(rows):
            for c, (x, cell) in enumerate(zip(xs, row.split("|"), strict=False)):
                self.put(x, y, cell, size, right=c in right, bold=head and not at)
            y += 1.2 * size * max(cell.count("\n") for cell in row.split("|")) + size + gap
        return self

    def rule(self, *ys, left=95, right=400):
        self.rules.horizontal.extend(Rule(y, left, right) for y in ys)
        return self

    def grid(self, xs, ys):
        self.rules.vertical.extend(Rule(x, ys[0], ys[-1]) for x in xs)
        return self.rule(*ys, left=xs[0], right=xs[-1])

    def shape(self, *box, **fields):
        self.shapes.append(Shape(box, 0, **fields))
        return self

    def spans(self):
        return spans_of(Facts(600, 800, self.words, lambda word: [word]))

    def blocks(self):
        return lay_out(Sheet(600, 800, self.spans(), self.rules, self.shapes))

    def read(self):
        """Each block's words, and each table as a list of its rows."""
        return [
            ["|".join(row) for row in rows_of(block)] or plain(block) for block in self.blocks()
        ]

    def tables(self):
        return [block for block in self.read() if isinstance(block, list)]


def flat(rows):
    return [row.replace("\n", " ") for row in rows]


def lines(count, text=PROSE):
    return "\n".join([text] * count)
