"""The keys that `--listen` accepts, and what each may do within its folders."""

import hmac

from pydantic import SecretStr

from pdfmill.errors import ConfigError
from pdfmill.settings import Settings
from pdfmill.settings.fields import Key
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.web.refusals import RefusalError, no_such_document


def keys_of(settings: Settings) -> tuple[Key, ...]:
    """Return those of the config file, and `PDFMILL_HTTP_KEY` as one that may do everything."""
    value = settings.http_key.get_secret_value().strip() if settings.http_key else ""
    if not (value.isascii() and value.isprintable()):
        raise ConfigError("PDFMILL_HTTP_KEY travels in a header, so write it in plain ASCII.")
    master = Key(name="http_key", value=SecretStr(value), folders=("",), write=True)
    return (*settings.keys, master) if value else settings.keys


class Keyring:
    """The keys in force. Only the event loop uses it."""

    def __init__(self, live: LiveSettings) -> None:
        self._live = live
        self._settings = live.now
        self._keys = keys_of(live.now)
        self._was_locked = False

    def is_locked(self) -> bool:
        """Whether a key is needed. Revoking the last one must not open the door to all."""
        self._was_locked |= bool(self._keys or self._current())
        return self._was_locked

    def find(self, value: str) -> Key | None:
        given = value.encode("latin-1")
        for key in self._current():
            if hmac.compare_digest(given, key.value.get_secret_value().encode()):
                return key
        return None

    def holds(self, key: Key) -> bool:
        return any(each.name == key.name and each == key for each in self._current())

    def _current(self) -> tuple[Key, ...]:
        if (settings := self._live.now) is not self._settings:
            self._settings, self._keys = settings, keys_of(settings)
        return self._keys


def require_allowed(key: Key, queue: Queue, method: str, document_id: str | None) -> None:
    """Every route passes this first. `queue` is narrowed to the key's folders."""
    if document_id and not key.sees_all and not queue.documents.get(document_id):
        raise no_such_document()
    if method != "GET" and not key.write:
        raise RefusalError("forbidden", "This key may only read. Its table needs write = true.")


def folder_for(key: Key | None, wish: str) -> str:
    """Return the folder that an upload goes to."""
    if key and wish and not key.sees(f"{wish}/"):
        raise RefusalError("forbidden", "That is not one of this key's folders.")
    return wish or (key.folders[0] if key else "")
