"""Facts placed by hand, on 600 by 800 points. An em is 10 points, and a letter half of one."""

from pdfmill.model.facts import BLACK, Facts, Look, Rule, Rules, Shape, Word

BODY = Look(10)


def word(text, x=100, y=100, look=BODY, width=None, order=10, after=None):
    width = len(text) * look.size / 2 if width is None else width
    return Word(text, x, x + width, y, look, order, after)


def shape(x, y, width, height, fill=BLACK, order=20, segments=5, **more):
    return Shape((x, y, x + width, y + height), order, fill, segments=segments, **more)


def outline(x, y, width, height=None):
    return shape(x, y, width, height or width, None, stroked=True)


def grey(level, opacity=255):
    return level, level, level, opacity


def facts(*things, posts=(), **more):
    """Of words, horizontal rules and shapes."""
    words, rules, shapes = ([t for t in things if isinstance(t, k)] for k in (Word, Rule, Shape))
    return Facts(600, 800, words, _letters, Rules(rules, posts), shapes, **more)


def _letters(whole):
    pitch = (whole.right - whole.left) / len(whole.text)
    return [
        word(letter, whole.left + at * pitch, whole.baseline, whole.look, pitch, whole.order, "")
        for at, letter in enumerate(whole.text)
    ]
