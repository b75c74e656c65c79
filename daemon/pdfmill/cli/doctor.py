"""`pdfmill doctor`"""

from collections import Counter

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import act_as_owner_of
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@with_settings(*FOLDERS, "engine", "url", "container", find_service=True, as_last_run=False)
def doctor(settings: Settings) -> None:
    """Check the set-up, and say how to fix each fault."""
    from pdfmill.commands.doctor import examine
    from pdfmill.commands.doctor.service import unit_of
    from pdfmill.service.report.quantities import counted

    unit = unit_of(settings)
    act_as_owner_of(settings.state, unit.groups if unit else ())
    found: Counter[str] = Counter()
    for level, topic, text, fix in examine(settings, unit):
        found[level] += 1
        typer.echo(f"{typer.style(f'{level:9}', fg=_COLOURS[level])}{topic:11}{printable(text)}")
        if fix:
            typer.echo(f"{'':20}{printable(fix)}")
    tally = [counted(found[level], level) for level in ("fault", "warning") if found[level]]
    typer.echo(f"\n{' and '.join(tally) or 'All is well'}.")
    if found["fault"]:
        raise typer.Exit(ConfigError.exit_code)
