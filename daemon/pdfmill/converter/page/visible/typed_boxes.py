"""Boxes to tick that are characters of the text."""

import re
from collections import defaultdict

from pdfmill.converter.page.visible.signs import TICKED, UNTICKED
from pdfmill.model.facts import Word, text_of

_EMPTY, _FULL = "☐□", "☑☒🗹🗷⊠■"
_BOX = re.compile(f"([{_EMPTY}{_FULL}]) ?")
_SURE = re.compile("([☐☑☒🗹🗷]) ?")
"""The other three are also bullets, operators, and the ends of proofs."""
_ANSWER = re.compile(rf"[{_EMPTY}{_FULL}] ?[^\W\d_]{{2}}|[^\W\d_]{{2}} [{_EMPTY}{_FULL}]")


def spell_boxes(words: list[Word]) -> None:
    boxes = [at for at, w in enumerate(words) if not w.text.isascii() and _BOX.search(w.text)]
    choices = _choices([words[at] for at in boxes if _has_label(at, words)])
    for word in (words[at] for at in boxes):
        text = (_BOX if word in choices else _SURE).sub(_spelled, word.text)
        if text != word.text:
            word.respell(text.strip())
            word.after = " "


def _spelled(box: re.Match[str]) -> str:
    return f"{UNTICKED if box[1] in _EMPTY else TICKED} "


def _has_label(at: int, words: list[Word]) -> bool:
    near = words[max(0, at - 1) : at + 2]
    return bool(_ANSWER.search(text_of(w for w in near if _is_level(w, words[at]))))


def _is_level(a: Word, b: Word) -> bool:
    return abs(a.baseline - b.baseline) < a.look.size / 2


def _choices(boxes: list[Word]) -> set[Word]:
    """Those in a row of several with an empty one, or in a column of both empty and full ones."""
    rows: dict[int, list[Word]] = defaultdict(list)
    columns: dict[int, list[Word]] = defaultdict(list)
    for box in boxes:
        rows[round(box.baseline)].append(box)
        columns[round(box.left)].append(box)
    groups = [row for row in rows.values() if len(signs := _signs(row)) > 1 and UNTICKED in signs]
    groups += [column for column in columns.values() if len(set(_signs(column))) > 1]
    return {box for group in groups for box in group}


def _signs(boxes: list[Word]) -> list[str]:
    return [_spelled(found).strip() for box in boxes for found in _BOX.finditer(box.text)]
