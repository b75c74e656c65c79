"""An index that follows the feed, as a user's program would."""

import json

from tests.support.command import pdfmill


def changes(cursor=None):
    done = pdfmill("changes", *(("--after", cursor) if cursor else ()))
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


class Index:
    def __init__(self):
        self.cursor = None
        self._puts = {}

    def catch_up(self, read=changes):
        """What it then holds: the output and hash of each result, sorted."""
        for change in read(self.cursor):
            self.cursor = change["cursor"]
            if change["op"] == "put":
                self._puts[change["key"]] = change["output"], change["sha256"]
            else:
                self._puts.pop(change["key"], None)
        return sorted(self._puts.values())


def results(folders):
    """The same, from the output folder."""
    names = (name for name in folders.files("outputs") if name.endswith(".json"))
    return [(name, folders.result(name.removesuffix(".json"))["sha256"]) for name in names]
