"""Small things to remember between runs."""

import json
from typing import Any

from pdfmill.store.database import Database


class Facts:
    """JSON values by name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> Any:
        value = self._database.value("SELECT value FROM facts WHERE name = ?", [name])
        return value and json.loads(value)

    def set(self, name: str, value: object) -> None:
        self._database.write("REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])
