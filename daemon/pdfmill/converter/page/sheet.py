"""A page's contents before they are laid out, and their mirror image for right-to-left pages."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from pdfmill.converter.page.spans import Span
from pdfmill.model import Box
from pdfmill.model.facts import Rule, Rules, Shape


@dataclass(frozen=True, slots=True)
class Sheet:
    width: float
    height: float
    spans: list[Span]
    rules: Rules = field(default_factory=Rules)
    shapes: Sequence[Shape] = ()

    def without(self, spans: Container[Span]) -> "Sheet":
        return replace(self, spans=[span for span in self.spans if span not in spans])

    def mirrored(self) -> "Sheet":
        horizontal = [
            Rule(r.at, self.width - r.end, self.width - r.start) for r in self.rules.horizontal
        ]
        vertical = [Rule(self.width - r.at, r.start, r.end) for r in self.rules.vertical]
        shapes = [shape.at(self.mirror(shape.box)) for shape in self.shapes]
        return replace(
            self,
            spans=[self._mirrored(span) for span in self.spans],
            rules=Rules(horizontal, vertical),
            shapes=shapes,
        )

    def mirror(self, box: Box) -> Box:
        return self.width - box[2], box[1], self.width - box[0], box[3]

    def _mirrored(self, span: Span) -> Span:
        return structs.replace(
            span, left=self.width - span.right, right=self.width - span.left, words=None
        )
