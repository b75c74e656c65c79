"""Writing CSV in which no cell can become a formula."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO

_FORMULA = re.compile(r"\s*(?:[=@＝＠＋－]|[-+](?![$€£¥]?[\d., ]*%?\Z))")
"""A number with its sign, or a dash alone, is no formula."""


def write_csv(rows: Iterable[Iterable[object]], file: BinaryIO) -> None:
    """It starts with a byte order mark, without which Excel does not read UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
