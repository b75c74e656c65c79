"""The whole daemon inside the test's process, on the engine `stub`. The `mill` fixture gives one.

It costs milliseconds where `Box` costs a second, and lets a test script the engine.
"""

import contextlib
import importlib
import pkgutil
import threading
from unittest import mock

from pdfmill.commands.reload import Reloads
from pdfmill.commands.run import open_service
from pdfmill.scheduler import prepare
from pdfmill.service import indexer
from pdfmill.settings import Settings
from pdfmill.settings.load import load_settings
from tests.support.box import Folders
from tests.support.waiting import wait_for


class Script:
    """Replace `on_convert` or `on_identify` to block, to raise, or to return other pages."""

    pdfium = threading.Lock()
    """pdfium is not thread-safe, which matters only here: the daemon keeps it in children."""

    def __init__(self):
        self.version = "1"
        self.requests = []
        self.on_identify = lambda: None
        self.on_convert = lambda job, pages: None


class _NoChildren:
    def __init__(self, *_):
        pass

    def call(self, target, *arguments, **_):
        with Script.pdfium:
            return pkgutil.resolve_name(target)(*arguments)

    def close(self):
        pass


class Mill(Folders):
    def __init__(self, root, events):
        super().__init__(root)
        self.events = events
        self.engine = Script()
        self.service = None
        self._running = contextlib.ExitStack()

    def settings(self, **overrides):
        folders = {"input": self.input, "output": self.outputs, "completed": self.completed}
        quick = {"engine": "stub", "settle": 0, "scan_interval": 0.05, "min_free": 0}
        flags = folders | {"state": self.root / ".pdfmill"} | quick | overrides
        if not (config := self.root / "mill.toml").exists():
            return Settings(**flags)
        return load_settings(flags, config)

    def configure(self, toml):
        """Write the config file, which is read at the next start or reload."""
        (self.root / "mill.toml").write_text(toml)

    @contextlib.contextmanager
    def open(self, *, once=False, **overrides):
        """The service, built but not running: its `step`s are the test's to call."""
        importlib.import_module("stub").Stub.script = self.engine
        with (
            mock.patch.object(prepare, "ChildPool", _NoChildren),
            mock.patch.object(indexer, "ChildPool", _NoChildren),
            mock.patch.object(indexer, "_CHECK_SECS", 0.01),
            open_service(self.settings(**overrides), once=once) as self.service,
        ):
            yield self.service

    def once(self, **overrides):
        """As `run --once`. Returns the run's tally."""
        with self.open(once=True, **overrides) as service:
            service.run(threading.Event())
        return service.tally

    def start(self, **overrides):
        """Run the daemon until `stop`, or the end of the test."""
        service = self._running.enter_context(self.open(**overrides))
        stop = threading.Event()
        self.reloads = Reloads(lambda: self.settings(**overrides))
        thread = threading.Thread(target=service.run, args=(stop, self.reloads), daemon=True)
        self._running.callback(thread.join)
        self._running.callback(stop.set)
        thread.start()
        return service

    def reload(self, toml):
        """As SIGHUP, with this config file. Returns the event that tells how it went."""
        self.configure(toml)
        earlier = len(self.events)
        self.reloads.ask()
        return wait_for(lambda: [e for e in self.events[earlier:] if "RELOAD" in e["event"]])[0]

    def stop(self):
        self._running.close()

    def wait_for(self, name, count=1):
        """The events of that name, once there are so many."""
        wait_for(lambda: len(self.events.named(name)) >= count, f"{count} × {name}")
        return self.events.named(name)

    def hold(self):
        """Make conversions wait until the returned event is set, or they are cancelled."""
        go = threading.Event()

        def wait(job, pages):
            wait_for(lambda: go.is_set() or job.cancel.is_set())

        self.engine.on_convert = wait
        return go
