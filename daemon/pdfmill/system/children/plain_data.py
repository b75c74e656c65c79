"""What comes from a child: MessagePack, read only as the type that the daemon expects.

So a reply can run no code, and make no object of a class that its type does not name.
"""

import functools
import numbers
import os
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from pdfmill.errors import AttemptError

T = TypeVar("T")


def encode(value: object) -> bytes:
    """Dataclasses, named tuples and paths, as well as the built-in types."""
    try:
        return msgspec.msgpack.encode(value, enc_hook=_simplified)
    except UnicodeEncodeError:  # A damaged file can yield half of a surrogate pair.
        plain = msgspec.to_builtins(value, builtin_types=[bytes], enc_hook=_simplified)
        return msgspec.msgpack.encode(_well_formed(plain))


def decode(data: bytes | bytearray, kind: type[T], workspace: Path | None = None) -> T:
    """Raises AttemptError unless the data is of that kind, with every path in `workspace`."""
    try:
        value: T = _decoder(cast(Hashable, kind), workspace).decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise AttemptError("engine_error", f"its reply is malformed ({error!s:.200})") from None
    return value


@functools.lru_cache(maxsize=32)
def _decoder(kind: Any, workspace: Path | None) -> msgspec.msgpack.Decoder[Any]:
    def read_path(wanted: type, value: Any) -> Path:
        if wanted is not Path:
            raise NotImplementedError(f"{wanted} is not plain data")
        path = Path(os.fsdecode(value))
        if path.parent != workspace or path.name == "..":
            raise ValueError("it names a file outside its folder")
        return path

    return msgspec.msgpack.Decoder(kind, dec_hook=read_path, strict=False)


def _simplified(value: object) -> object:
    """Parsers and numpy hand out subclasses and lookalikes of the built-in types."""
    match value:
        case Path():
            return os.fsencode(value)
        case str():
            return str.__str__(value)
        case numbers.Integral():
            return int(value)
        case numbers.Real():
            return float(value)
        case Mapping():
            return dict(value)
        case Sequence():
            return list(value)
    if to_list := getattr(value, "tolist", None):
        return to_list()
    raise TypeError(f"{type(value).__name__} is not plain data")


def _well_formed(value: object) -> object:
    match value:
        case str():
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case dict():
            return {_well_formed(key): _well_formed(each) for key, each in value.items()}
        case list() | tuple():
            return [_well_formed(each) for each in value]
    return value
