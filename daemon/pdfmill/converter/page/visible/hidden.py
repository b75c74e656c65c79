"""Leaving out the text that a reader cannot see.

What is clipped away is known from the facts. For the rest, the facts only name the suspects, and
pictures of the page tell which of them show.
"""

from collections import defaultdict
from typing import NamedTuple

from pdfmill.converter.page.visible.clips import is_cut, within_clips
from pdfmill.converter.page.visible.pixels import on_blank_paper, without_effect
from pdfmill.converter.page.visible.suspects import Cause, Suspect, suspects_in
from pdfmill.converter.pdf.page import Reading
from pdfmill.model.facts import Facts, Word, text_of

_MOST_LAYERS = 6
"""Each costs a picture of the page, or two. Further layers share theirs."""


class Visibility(NamedTuple):
    facts: Facts
    """With only the words that show."""
    hidden: list[Word]

    def hidden_text(self) -> str:
        """A line that a printer driver paints twice, each time clipped to a band, is none."""
        if not self.hidden:
            return ""
        shown = self.facts.places
        text = text_of(
            word
            for word in self.hidden
            if not any(word.text in twin.text for twin in shown.meeting(self.facts.box_of(word)))
        )
        return text if any(map(str.isalnum, text)) else ""


def visibility_of(reading: Reading) -> Visibility:
    words, clipped = within_clips(reading.facts)
    facts = reading.facts.with_words(words)
    if not (suspects := suspects_in(facts)):
        return Visibility(facts, clipped)
    parts = {word: _parts(word, suspect, facts) for word, suspect in suspects.items()}
    layers = list(dict.fromkeys(word.look.layer for word in suspects))[:_MOST_LAYERS]
    groups: dict[tuple[Cause, str], list[Word]] = defaultdict(list)
    for word, suspect in suspects.items():
        groups[suspect.cause, word.look.layer if word.look.layer in layers else ""] += parts[word]
    unseen = {word for (cause, _), own in groups.items() for word in _unseen(cause, own, reading)}
    words = [part for word in words for part in parts.get(word, [word])]
    shown = [word for word in words if word not in unseen]
    return Visibility(facts.with_words(shown), clipped + [word for word in words if word in unseen])


def _parts(word: Word, suspect: Suspect, facts: Facts) -> list[Word]:
    """Each is looked for by itself: every word, and every letter at the edge of a cover."""
    if suspect.cause is Cause.WHITE_ON_PAPER:
        return [word]
    return facts.cut(
        word,
        lambda part: " " in part.text or any(is_cut(facts, box, part) for box in suspect.covers),
    )


def _unseen(cause: Cause, words: list[Word], reading: Reading) -> list[Word]:
    match cause:
        case Cause.WHITE_ON_PAPER:
            return words
        case Cause.UNDER_SCAN:
            return on_blank_paper(words, reading)
        case Cause.UNPAINTED:
            # They stand for writing that is there in another form, unless that is other text.
            with reading.without(word for word in reading.facts.words if word.look.painted):
                return on_blank_paper(words, reading)
        case Cause.LAYER:
            with reading.only(words):
                return on_blank_paper(words, reading, annotated=False)
        case _:
            return without_effect(words, reading)
