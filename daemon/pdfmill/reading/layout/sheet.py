"""A page's contents before they are laid out, and turning them so that they read from the left."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pdfmill.model import Box
from pdfmill.reading.layout.spans import Rule, Rules, Span


@dataclass(frozen=True, slots=True)
class Sheet:
    width: float
    height: float
    spans: list[Span]
    rules: Rules = field(default_factory=Rules)

    def turned_back(self, turns: int) -> "Sheet":
        """The sheet turned anticlockwise by this many quarters."""
        if not turns:
            return self
        width = self.width
        spans = _moved(self.spans, lambda b: (b[1], width - b[2], b[3], width - b[0]))
        flat = [Rule(width - r.at, r.start, r.end) for r in self.rules.standing]
        standing = [Rule(r.at, width - r.end, width - r.start) for r in self.rules.flat]
        return Sheet(self.height, width, spans, Rules(flat, standing)).turned_back(turns - 1)

    def mirrored(self) -> "Sheet":
        flat = [Rule(r.at, self.width - r.end, self.width - r.start) for r in self.rules.flat]
        standing = [Rule(self.width - r.at, r.start, r.end) for r in self.rules.standing]
        return replace(self, spans=_moved(self.spans, self.mirror), rules=Rules(flat, standing))

    def mirror(self, box: Box) -> Box:
        return self.width - box[2], box[1], self.width - box[0], box[3]


def _moved(spans: list[Span], move: Callable[[Box], Box]) -> list[Span]:
    return [
        Span(
            s.text, *move((s.left, s.top, s.right, s.bottom)), s.size, s.bold, s.mono, None, s.block
        )
        for s in spans
    ]
