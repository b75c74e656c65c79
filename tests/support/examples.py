"""The examples of docs/integrations.md, as they stand there."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/integrations.md"


def examples():
    """The blocks of code under each heading that has any."""
    _, *parts = re.split(r"^##+ (.+)\n", PAGE.read_text(), flags=re.MULTILINE)
    blocks = (re.findall(r"```\w+\n(.*?)```", text, re.DOTALL) for text in parts[1::2])
    return {heading: code for heading, code in zip(parts[::2], blocks, strict=True) if code}
