"""Events that a hook has yet to accept."""

import json
from collections.abc import Mapping
from typing import Literal

from pdfmill.queue.database import Database

Hook = Literal["done", "failed"]


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def post(self, hook: Hook, event: Mapping[str, object], document_id: str | None = None) -> None:
        """Call it in the transaction that makes the event true, so that neither comes alone."""
        self._database.write(
            "INSERT INTO outbox (hook, document, event) VALUES (?, ?, ?)",
            [hook, document_id, json.dumps(event, ensure_ascii=False)],
        )
