"""What a check has to say."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warning", "fault"]
    """With a warning PDFs are still converted. With a fault they are not."""
    topic: str
    text: str
    fix: str = ""
    """Empty if the text is an error's message, which holds its own."""
