"""What runs inside a child: call the functions that the parent sends, one at a time."""

import contextlib
import errno
import fcntl
import gc
import os
import resource
import sys
from multiprocessing.connection import Connection
from pathlib import Path

from pdfmill.errors import AttemptError, ConfigError, PdfmillError, StorageError


def serve(fd: int) -> None:
    _die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold the document.
    with contextlib.suppress(OSError):  # If the kernel must kill for memory, let it take us.
        Path("/proc/self/oom_score_adj").write_text("1000")
    gc.set_threshold(20_000)  # A page is thousands of small objects, with hardly a cycle.
    parent = Connection(fd)
    parent.send("ready")
    while True:
        try:
            target, arguments = parent.recv()
        except EOFError:
            return
        try:
            module, _, name = target.partition(":")
            __import__(module)
            parent.send((getattr(sys.modules[module], name)(*arguments), None))
        except BaseException as error:  # A Rust panic is no Exception.
            parent.send((None, _classify(error)))


def _die_with_parent() -> None:
    """Have the kernel signal our process group when the parent's end of stdin closes.

    SIGIO's default action ends a process even while it hangs in native code. Unlike
    PR_SET_PDEATHSIG, this follows the parent process, not the thread that started us.
    """
    fcntl.fcntl(0, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)


def _classify(error: BaseException) -> PdfmillError:
    if isinstance(error, PdfmillError):
        return error
    if isinstance(error, MemoryError):
        return AttemptError("out_of_memory")
    if isinstance(error, ImportError):
        return ConfigError(f"The installation is broken: {error}. Install pdfmill again.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StorageError("The disk is full.")
    return AttemptError("engine_error", f"{type(error).__name__}: {str(error)[:200]}")
