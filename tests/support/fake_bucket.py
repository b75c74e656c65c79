"""S3 in memory, in place of `Bucket`. `tests/real/test_s3.py` has the real client and server."""

import hashlib
from itertools import count

from pdfmill.service.s3.bucket import Version
from pdfmill.service.s3.faults import ReplacedError


class Store:
    """One bucket that keeps no earlier versions. Replace `before` to raise, or to interfere."""

    def __init__(self):
        self.objects = {}
        self.calls = []
        self.before = lambda call, key: None
        self._modified = {}
        self._clock = count()

    def put(self, key, content):
        self.objects[key], self._modified[key] = content, next(self._clock)

    def under(self, prefix):
        return {k.removeprefix(prefix): v for k, v in self.objects.items() if k.startswith(prefix)}

    def keys_of(self, call):
        return [key for each, key in self.calls if each == call]

    def bucket(self, location):
        return _Bucket(self, location)


class _Bucket:
    endpoint = "memory"

    def __init__(self, store, location):
        self.location = location
        self._store = store

    def check(self, *, reads):
        self._call("check", "")

    def versions(self):
        self._call("list", "")
        for name, content in sorted(self._store.under(self.location.prefix).items()):
            modified = self._store._modified[self.location.prefix + name]
            digest = hashlib.sha256(f"{modified}".encode()).hexdigest()
            yield Version(modified, name, 0, len(content), "", None, digest)

    def download(self, version):
        key = self._call("download", version.name)
        if self._store._modified[key] != version.modified:
            raise ReplacedError
        yield self._store.objects[key]

    def exists(self, name):
        return self._call("exists", name) in self._store.objects

    def read(self, name):
        yield self._store.objects[self._call("read", name)]

    def upload(self, name, file, *, replace):
        self._store.put(self._call("upload", name), file.read())

    def delete(self, name):
        self._store.objects.pop(self._call("delete", name), None)

    def _call(self, call, name):
        key = self.location.prefix + name
        self._store.before(call, key)
        self._store.calls.append((call, key))
        return key
