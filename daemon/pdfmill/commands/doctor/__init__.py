"""Checking a set-up. It changes nothing, and so is safe beside a running daemon."""

from collections.abc import Iterator

from pdfmill.commands.doctor.engines import check_engines
from pdfmill.commands.doctor.finding import Finding
from pdfmill.commands.doctor.folders import check_folders, check_watches
from pdfmill.commands.doctor.s3 import check_s3
from pdfmill.commands.doctor.service import (
    Unit,
    check_confinement,
    check_daemon,
    check_hooks,
    check_listen,
    check_sandbox,
)
from pdfmill.settings import Settings


def examine(settings: Settings, unit: Unit | None) -> Iterator[Finding]:
    """The quick checks first."""
    yield from check_folders(settings)
    yield from check_watches(settings.input)
    if unit:
        yield from check_sandbox(settings, unit)
    yield check_confinement()
    yield from check_listen(settings)
    yield from check_hooks(settings)
    yield from check_daemon(settings, unit)
    yield from check_s3(settings)
    yield from check_engines(settings)
