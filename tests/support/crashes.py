"""Cutting the publisher short at a chosen step, as `kill -9` would.

A step is any call that changes the disk or the queue. From the fatal one on, every step raises,
so no `finally` can tidy up after the crash.
"""

import contextlib
import errno
import os
import threading
import time
from unittest import mock

from pdfmill.service.publish import complete, reject
from pdfmill.store.database import Database
from pdfmill.system.disk import files, share


class Killed(BaseException):
    pass


class _Steps:
    def __init__(self, fatal, meanwhile):
        self.publishing = False
        self._left = fatal
        self._meanwhile = meanwhile
        self._thread = threading.current_thread()

    def counting(self, original):
        def step(*arguments, **keywords):
            if self.publishing and threading.current_thread() is self._thread:
                self._left -= 1
                if self._left <= 0 and not self._meanwhile:
                    raise Killed
                if self._left == 0:
                    self._meanwhile()
            return original(*arguments, **keywords)

        return step


def _rename_within_a_folder(source, target, rename_new=files.rename_new):
    if source.parent != target.parent:
        raise OSError(errno.EXDEV, "Invalid cross-device link")
    rename_new(source, target)


def run_until_step(mill, fatal, *, across_filesystems=False, meanwhile=None, **settings):
    """Drain the folder, or die just before step number `fatal`. Returns whether it died.

    With `meanwhile`, it does not die there: that is called instead, as another process would act.
    """
    steps = _Steps(fatal, meanwhile)
    rename = steps.counting(_rename_within_a_folder if across_filesystems else files.rename_new)
    with mill.open(once=True, **settings) as service, contextlib.ExitStack() as stack:
        for name in ("fsync", "replace", "unlink", "mkdir", "rmdir", "utime"):
            stack.enter_context(mock.patch.object(os, name, steps.counting(getattr(os, name))))
        for module in (files, share, complete, reject):
            stack.enter_context(mock.patch.object(module, "rename_new", rename))
        stack.enter_context(mock.patch.object(Database, "write", steps.counting(Database.write)))
        stack.callback(service.dispatcher.close)
        try:
            _drain(service, steps)
        except Killed:
            return True
    return False


def _drain(service, steps):
    """Turn each part by hand, so that the steps come in the same order every time."""
    dispatcher = service.dispatcher
    while True:
        service.intake.look(time.monotonic())
        if not service.queue.documents.any_unfinished():
            return
        dispatcher.step(time.monotonic())
        if not dispatcher.runs:  # So that documents are published together.
            steps.publishing = True
            try:
                service.publisher.step(time.monotonic())
            finally:
                steps.publishing = False
        dispatcher.wake.wait(0.005)
        dispatcher.wake.clear()
