"""Adding objects to a PDF with pypdf."""

import io
import zlib

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, PdfObject, StreamObject, read_object


def parsed(source: str, **entries: PdfObject) -> DictionaryObject:
    """Return the dictionary that is written so, with these entries as well."""
    dictionary = read_object(io.BytesIO(f"<<{source}>>".encode()), None)
    assert isinstance(dictionary, DictionaryObject)
    dictionary.update({NameObject(f"/{key}"): value for key, value in entries.items()})
    return dictionary


def added(writer: PdfWriter, data: bytes, entries: DictionaryObject | None = None) -> PdfObject:
    """Add a stream, compressed, and return the reference to it."""
    stream = StreamObject()
    stream.set_data(zlib.compress(data, 9))
    stream.update({**(entries or {}), NameObject("/Filter"): NameObject("/FlateDecode")})
    stream.pop("/DecodeParms", None)
    return referred_to(writer, stream)


def referred_to(writer: PdfWriter, new: PdfObject) -> PdfObject:
    new.indirect_reference = None  # A clone gets a number only if its original may have one.
    reference = new.clone(writer).indirect_reference
    assert reference is not None
    return reference
