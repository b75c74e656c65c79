"""A pdfmill command run inside the test's process, which is far quicker than starting one."""

import functools
import io
import signal
import sys
from pathlib import Path
from subprocess import CompletedProcess
from unittest import mock

import typer.main

from pdfmill.cli import main
from pdfmill.scheduler import prepare
from pdfmill.settings import load
from tests.support.mill import _NoChildren

_built_once = functools.cache(typer.main.get_command)


def pdfmill(*arguments, stdin=""):
    """In the current folder, whose layout is that of `mill`. It converts with `--engine stub`."""
    argv, out, err = ["pdfmill", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=argv, stdin=io.StringIO(stdin), stdout=out, stderr=err),
        mock.patch.object(typer.main, "get_command", _built_once),
        mock.patch.object(signal, "signal"),
        mock.patch.object(load, "SYSTEM_CONFIG", Path("not-installed/pdfmill.toml")),
        mock.patch.object(prepare, "ChildPool", _NoChildren),
    ):
        try:
            main()
        except SystemExit as exit:
            code = exit.code
    return CompletedProcess(argv, code, out.getvalue(), err.getvalue())
