"""With no key set, each local user is served only what that user could reach on disk."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from starlette.types import Scope

from pdfmill.service.report.status import Status
from pdfmill.settings import Settings
from pdfmill.store.document import Document
from pdfmill.system.disk.permissions import READ, SEARCH, WRITE, Permissions, User
from pdfmill.system.peers import user_of
from pdfmill.web.refusals import RefusalError

_CHANGE = WRITE | SEARCH


class Guest:
    """A user other than root and the daemon's own. It serves one request, off the event loop."""

    def __init__(self, uid: int, settings: Settings) -> None:
        """Raises RefusalError for one who may neither read results nor drop files."""
        self._user = User.of(uid)
        self._settings = settings
        self._folders: dict[Path, bool] = {}
        self._input, self._output = settings.input.resolve(), settings.output.resolve()
        if not self._may(self._output, READ | SEARCH) and not self._may(self._input, _CHANGE):
            raise _forbidden("read the output folder or write to the input folder")

    def sees(self, document: Document) -> bool:
        return self._may(self._file_of(document), READ)

    def sees_result(self, output: str) -> bool:
        return self._may(self._output / output, READ)

    def sees_arrival(self, path: str) -> bool:
        return self._may(self._input / path, READ)

    def require_read(self, file: Path) -> None:
        if not self._may(file.resolve(), READ):
            raise _forbidden("read this file")

    def require_drop(self, folder: str = "") -> None:
        if not self._may(self._input / folder, _CHANGE):
            raise _forbidden("write to the input folder")

    def require_change(self, document: Document) -> None:
        self.require_drop()
        if not self.sees(document) or not self._may(self._file_of(document).parent, _CHANGE):
            raise _forbidden("read this file and move it")

    def _file_of(self, document: Document) -> Path:
        if document.has_result:
            return self._output / str(document.output)
        if document.set_aside and self._settings.failed:
            return self._settings.failed.resolve() / document.set_aside
        return self._input / document.path

    def _may(self, path: Path, wanted: int) -> bool:
        for folder in reversed(path.parents):
            if folder not in self._folders:
                self._folders[folder] = self._allows(folder, SEARCH)
            if not self._folders[folder]:
                return False
        return self._allows(path, wanted)

    def _allows(self, path: Path, wanted: int) -> bool:
        try:
            return Permissions.of(path).allow(self._user, wanted)
        except OSError:
            return False


def guest_id(scope: Scope) -> int | None:
    """None for root and the daemon's own user, who may do everything."""
    client, server = scope.get("client"), scope.get("server")
    uid = user_of(client, server) if client and server else None
    if uid is None:
        raise RefusalError(
            "forbidden", "The kernel does not say which user you are. Set PDFMILL_HTTP_KEY."
        )
    return None if uid in (0, os.geteuid()) else uid


def status_for(guest: Guest, status: Status, find: Callable[[str], Document | None]) -> Status:
    """The counts stay, and the names of files that the guest cannot read go."""

    def seen(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(each for each in entries if (found := find(each.id)) and guest.sees(found))

    waiting = tuple(each for each in status.not_taken.files if guest.sees_arrival(each.file))
    return replace(
        without_reasons(status),
        converting=seen(status.converting),
        queued=replace(status.queued, documents=seen(status.queued.documents)),
        not_taken=replace(status.not_taken, files=waiting),
        doubtful=replace(status.doubtful, documents=seen(status.doubtful.documents)),
        failed=replace(status.failed, documents=seen(status.failed.documents)),
    )


def without_reasons(status: Status) -> Status:
    """The reason for a pause may name anyone's file."""
    pauses = (replace(each, reason=f"Work waits for: {each.cause}.") for each in status.pauses)
    return replace(status, pauses=tuple(pauses))


def _forbidden(what: str) -> RefusalError:
    return RefusalError(
        "forbidden",
        f"Your user may not {what} on disk, so pdfmill does not do it for you. Ask to join the "
        "folder's group, or to have PDFMILL_HTTP_KEY set.",
    )
