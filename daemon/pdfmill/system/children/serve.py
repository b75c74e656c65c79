"""What runs inside a child: call the functions that the parent sends, one at a time."""

import contextlib
import ctypes
import errno
import fcntl
import gc
import os
import pkgutil
import resource
import signal
import socket
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from pdfmill.errors import AttemptError, ConfigError, DocumentError, PdfmillError, StorageError
from pdfmill.system.children.messages import Raised, receive_request, send_reply
from pdfmill.system.children.plain_data import encode
from pdfmill.system.children.sandbox import confine

_UPGRADE_SECS = 600
"""For so long after a module was rewritten, a failure is put down to that."""
_LONG_CALL_SECS = 1
"""Of CPU time. After such a call, giving memory back and taking it again costs next to nothing."""
_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # Only glibc has it.


class BrokenInstallError(ConfigError):
    """Modules are missing or half written, as during an upgrade. No document is to blame."""


def serve(fd: int, since: float) -> None:
    """The first request is the sandbox. Each later one is a `module:function` and its arguments.

    With None for the arguments, the function is only loaded.
    """
    _die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # So that the parent sees who ended us.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold the document.
    with contextlib.suppress(OSError):  # If the kernel must kill for memory, let it take us.
        Path("/proc/self/oom_score_adj").write_text("1000")
    gc.set_threshold(20_000)  # A page is thousands of small objects, with hardly a cycle.
    parent, started = socket.socket(fileno=fd), time.time()
    parent.set_inheritable(False)
    confine(*receive_request(parent, lambda file: file))
    while True:
        try:
            with contextlib.ExitStack() as files:
                value = _answer(parent, files)
            send_reply(parent, encode(value), raised=False)
            del value  # Or it would count against the next document's memory.
        except BaseException as error:  # A Rust panic is no Exception.
            # Modules that were rewritten after this child loaded them may always be at fault.
            suspect_after = min(started, max(since, time.time() - _UPGRADE_SECS))
            send_reply(parent, encode(Raised.of(_classify(error, suspect_after))), raised=True)


def _answer(parent: socket.socket, files: contextlib.ExitStack) -> Any:
    try:
        target, arguments = receive_request(parent, files.enter_context)
        function = pkgutil.resolve_name(target)
    except EOFError:
        os._exit(0)
    except (PdfmillError, MemoryError):
        raise
    except Exception as error:
        raise _broken(error) from None
    if arguments is None:
        return None
    started, value = time.process_time(), function(*arguments)
    # The C library would keep the tens of megabytes that OCR's pictures have just freed.
    if _malloc_trim and time.process_time() - started > _LONG_CALL_SECS:
        _malloc_trim(0)
    return value


def _die_with_parent() -> None:
    """Have the kernel signal our process group when the parent's end of stdin closes.

    SIGIO's default action ends a process even while it hangs in native code. Unlike
    PR_SET_PDEATHSIG, this follows the parent process, not the thread that started us.
    """
    fcntl.fcntl(0, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)


def _classify(error: BaseException, suspect_after: float) -> PdfmillError:
    if isinstance(error, MemoryError):
        return AttemptError("out_of_memory")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return StorageError("The disk is full.")
    if isinstance(error, PdfmillError) and not isinstance(error, AttemptError | DocumentError):
        return error
    if module := _rewritten_module(suspect_after):
        return BrokenInstallError(
            f"The module {module} was changed while pdfmill ran. "
            "Let the installation finish, and restart pdfmill."
        )
    if isinstance(error, PdfmillError):
        return error
    if _came_from_an_import(error):
        return _broken(error)
    return AttemptError("engine_error", _describe(error))


def _came_from_an_import(error: BaseException) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    is_source = isinstance(error, SyntaxError) and str(error.filename).endswith(".py")
    in_module = any(
        frame.f_code.co_name == "<module>" and frame.f_code.co_filename.endswith(".py")
        for frame, _ in frames
    )
    return isinstance(error, ImportError) or is_source or in_module


def _rewritten_module(after: float) -> str | None:
    """A module that was cut off between two statements imports well, and fails only later."""
    for name, module in list(sys.modules.items()):
        with contextlib.suppress(AttributeError, KeyError, OSError, TypeError):
            if after < os.stat(module.__dict__["__file__"]).st_mtime <= time.time():
                return name
    return None


def _broken(error: BaseException) -> BrokenInstallError:
    return BrokenInstallError(
        f"The installation is broken: {_describe(error)}. Install pdfmill again."
    )


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:200]}"
