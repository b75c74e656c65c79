"""The passwords to try on a locked PDF."""

from unicodedata import normalize

from pdfmill.errors import ConfigError
from pdfmill.settings.fields import Settings
from pdfmill.system.disk.textfile import read_text


def passwords_to_try(settings: Settings, first: str | None = None) -> list[str]:
    """Return `first`, which came with a retry, and then those of the password file.

    The file is read each time, so that adding one needs no restart.
    """
    try:
        listed = read_text(settings.password_file).split("\n") if settings.password_file else []
    except ConfigError as error:
        raise ConfigError(f"--password-file: {error}") from error
    given = [first or "", *listed]
    # Stray spaces and an editor's own spelling of accents may or may not be meant. Try each.
    tidied = (normalize(form, each).strip() for form in ("NFC", "NFKC") for each in given)
    return list(dict.fromkeys(filter(None, (*given, *tidied))))


def check_password_files(settings: Settings) -> None:
    """Refuse a wrong path before any document meets it."""
    for each in {each.password_file: each for each in settings.by_folder().values()}.values():
        passwords_to_try(each)
