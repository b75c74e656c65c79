"""`--s3-output`: a reader of the feed, which keeps the results and their originals in a bucket."""

import contextlib
import io
import json
import os
import re
from collections import deque
from collections.abc import Iterable
from itertools import islice
from pathlib import Path, PurePath

from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.service.publish.outputs import describes, image_folder, searchable_copy
from pdfmill.service.s3.bucket import Bucket, TakenError
from pdfmill.service.s3.faults import ObjectError
from pdfmill.service.s3.loop import LOOK_EVERY, BucketLoop
from pdfmill.service.s3.ownership import check_names
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.feed import Change, CursorError, Entry
from pdfmill.store.s3 import Copies, Copy
from pdfmill.system.disk.files import open_regular, sha256_of
from pdfmill.system.disk.folders import require_mounted
from pdfmill.system.pauses import Pauses

_BATCH = 500
_COMPLETED_FILE = re.compile(rb'(?<="completed_file": )"(?:[^"\\]|\\.)*"')
_TAKEN_AWAY = "it was taken away or changed before its upload"


class Mirror(BucketLoop):
    """Each step applies one change of the feed, and then saves its cursor."""

    cause = "s3_output"

    def __init__(self, bucket: Bucket, live: LiveSettings, queue: Queue, pauses: Pauses) -> None:
        super().__init__(bucket, pauses)
        self._live = live
        self._settings = live.now
        self._queue = queue
        self._copies = Copies(queue.database, str(bucket.location))
        self._fact = ""
        """Where the cursor is kept. Empty until the store has answered."""
        self._cursor: str | None = None
        self._changes: deque[Change] = deque()

    def is_done(self) -> bool:
        try:
            return bool(self._fact) and not any(self._queue.feed.after(self._cursor))
        except CursorError:
            return False

    def _work(self, now: float) -> float:
        if not self._fact:
            self._start()
        if not self._changes:
            try:
                self._changes += islice(self._queue.feed.after(self._cursor), _BATCH)
            except CursorError:
                self._queue.facts.set(self._fact, None)
                self._fact = ""
                return 0
        if self._changes:
            self._apply(self._changes[0]["key"])
            self._queue.facts.set(self._fact, cursor := self._changes[0]["cursor"])
            self._cursor = cursor
            self._changes.popleft()
        self._resume()
        return 0 if self._changes else LOOK_EVERY

    def _start(self) -> None:
        self._bucket.check(reads=False)
        fact = f"cursor of {self._bucket.location} at {self._bucket.endpoint}"
        self._cursor = self._queue.facts.get(fact)
        if not self._cursor:  # A new reader hears of no deletes, so these are looked for.
            for key in self._copies.start_anew():
                self._apply(key)
        self._fact = fact

    def _apply(self, key: str) -> None:
        """Make the bucket show what this key holds now, which may be newer than its change."""
        copies = self._copies.of(key)
        if entry := self._queue.feed.get(key):
            self._remove(each for each in copies if each.sha256 != entry.sha256)
            self._upload(entry, [each for each in copies if each.sha256 == entry.sha256])
        elif copies:
            self._remove(copies)
            self._queue.database.empty_log()  # These rows had the last of its name.

    def _upload(self, entry: Entry, earlier: list[Copy]) -> None:
        """Where another document has one of its names, it gets a folder of its own beside that.

        This happens when the queue does not know all that is in the bucket, as after its loss.
        """
        for root in (self._settings.output, self._settings.completed):
            require_mounted(root, self._queue.facts)  # Or every file would seem taken away.
            os.scandir(root).close()
        mark = f"~{entry.sha256[:16]}"
        if not any(f"/{mark}/" in each.name for each in earlier):
            with contextlib.suppress(TakenError):
                return self._upload_files(entry, earlier, "")
        return self._upload_files(entry, self._copies.of(entry.key), mark)

    def _upload_files(self, entry: Entry, earlier: list[Copy], mark: str) -> None:
        """The JSON comes last, so a reader that sees it may count on the rest."""
        settings = self._settings
        original, output = settings.completed / entry.completed, settings.output / entry.output
        folder = PurePath(entry.output).parent / mark
        completed = shown(folder / original.name)
        original_name, json_name = f"completed/{completed}", shown("outputs" / folder / output.name)
        files: dict[str, Path] = {}
        if not any(each.name == original_name and each.uploaded for each in earlier):
            if _has_hash(original, entry.sha256):
                files[original_name] = original
            else:
                self._warn(entry, original, _TAKEN_AWAY)
        if describes(output, entry.sha256):
            for file in (*self._beside(output, self._live.of(entry.path).formats), output):
                files[shown("outputs" / folder / file.relative_to(output.parent))] = file
        else:
            self._warn(entry, output, _TAKEN_AWAY)
        known = {each.name for each in earlier}
        is_ours = mark or json_name in known or settings.on_collision == "overwrite"
        unsure = set() if is_ours else check_names(self._bucket, files.keys() - known, entry.sha256)
        if json_name in files:
            outdated = (each for each in earlier if each.name not in (*files, original_name))
            self._remove(e for e in outdated if original_name in files or not e.is_original)
        # One that may turn out to be another's is entered only once it is ours to delete.
        self._copies.begin(entry, [name for name in files if name not in unsure])
        for name, file in files.items():
            moved_to = completed if mark and file == output else None
            if self._send(entry, name, file, moved_to, replace=name not in unsure):
                self._copies.mark_uploaded(entry, name)

    def _beside(self, output: Path, formats: tuple[str, ...]) -> list[Path]:
        images = image_folder(output)
        texts = {name: output.with_suffix(f".{name}") for name in ("md", "txt")}
        return [
            *(() if images.is_symlink() else sorted(images.glob("*.png"))),
            *(text for name, text in texts.items() if name in formats or text.exists()),
            *filter(None, [searchable_copy(output)]),
        ]

    def _send(
        self, entry: Entry, name: str, file: Path, moved_to: str | None, *, replace: bool
    ) -> bool:
        """Return whether it went up. A JSON whose original has `moved_to` a name is told so."""
        try:
            opened = open_regular(file)
        except (FileNotFoundError, PermissionError) as error:
            is_there = isinstance(error, PermissionError)
            self._warn(entry, file, "it cannot be read" if is_there else _TAKEN_AWAY)
            return False
        try:
            with opened:
                content = _with_completed_file(opened.read(), moved_to) if moved_to else opened
                self._bucket.upload(name, content, replace=replace)
        except ObjectError as error:
            self._warn(entry, file, f"the store refuses it ({error})")
            return False
        return True

    def _remove(self, copies: Iterable[Copy]) -> None:
        """The JSON goes first."""
        for copy in sorted(copies, key=lambda each: not each.name.endswith(".json")):
            self._bucket.delete(copy.name)
            self._copies.remove(copy.name)

    def _warn(self, entry: Entry, file: Path, reason: str) -> None:
        """Unless pdfmill itself is replacing the result, and the feed is about to say so."""
        writer = self._queue.documents.holding(entry.output)
        is_replaced = bool(writer and not writer.fresh) or self._queue.feed.get(entry.key) != entry
        if not is_replaced:
            log.warning("S3_NOT_UPLOADED", doc=shown(entry.path), file=file, reason=reason)


def _with_completed_file(result: bytes, name: str) -> io.BytesIO:
    return io.BytesIO(_COMPLETED_FILE.sub(lambda _: json.dumps(name).encode(), result, count=1))


def _has_hash(file: Path, sha256: str) -> bool:
    try:
        return sha256_of(file) == sha256
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False
