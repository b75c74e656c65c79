"""The zip that an OOXML or ODF document is: its parts as XML, within limits."""

import io
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from pdfmill.errors import DocumentError

Element = etree._Element

MOST_BYTES = 2**30
"""Of XML in all, once unpacked."""
_LARGEST_TREE = 2**27
_MOST_TAGS = 4_000_000
"""Both for a part that is held whole. A sheet is not."""
_PICTURE_HEAD = 2**17
_ODF = {"text": "odt", "spreadsheet": "ods", "presentation": "odp"}
_OOXML = {"document": "docx", "workbook": "xlsx", "presentation": "pptx"}
_METADATA = {
    "title": "title", "subject": "subject", "keywords": "keywords", "keyword": "keywords",
    "creator": "author", "initial-creator": "author", "created": "created",
    "creation-date": "created", "modified": "modified", "date": "modified",
}  # fmt: skip


class Relation(NamedTuple):
    kind: str
    target: str
    """A part's name, or an address outside the package."""


class Package:
    """Changes to the trees that `xml` gives are seen in `rewritten`, and never in the file."""

    def __init__(self, path: Path) -> None:
        self._zip = ZipFile(path)
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist()}
        self._trees: dict[str, Element] = {}

    def __enter__(self) -> Self:
        # ZipFile never unpacks more than an entry states.
        if sum(e.file_size for name, e in self._entries.items() if _is_xml(name)) > MOST_BYTES:
            raise DocumentError("over_limit", "it unpacks to more than 1 GiB")
        is_locked = any(entry.flag_bits & 1 for entry in self._entries.values())
        manifest = "META-INF/manifest.xml"
        if is_locked or (manifest in self and b"encryption-data" in self._read(manifest)):
            raise DocumentError("encrypted", "it needs a password")
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries or name.lower() in self._trees

    def has_folder(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self._entries)

    @property
    def main(self) -> str:
        return next(iter(self.related("", "officeDocument")), "content.xml")

    def format(self) -> str | None:
        if "mimetype" in self:
            kind = self._read("mimetype").decode("latin-1").rpartition("opendocument.")[2]
            return _ODF.get(kind.strip().removesuffix("-template"))
        is_xml = self.main in self and _is_xml(self.main)
        return _OOXML.get(local_name(self.xml(self.main))) if is_xml else None

    def metadata(self) -> dict[str, str]:
        name = next(iter(self.related("", "core-properties")), "meta.xml")
        fields = self.xml(name).iter("{*}*") if name in self else ()
        found = {_METADATA.get(local_name(each)): each.text for each in fields if each.text}
        return {key: " ".join(text.split()) for key, text in found.items() if key and text.strip()}

    def xml(self, name: str) -> Element:
        if name.lower() not in self._trees:
            content = self._read(name)
            if content.count(b"<") > _MOST_TAGS:
                raise DocumentError("over_limit", f"{name} has over {_MOST_TAGS:,} tags")
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            self.add(name, etree.fromstring(content, parser))
        return self._trees[name.lower()]

    def add(self, name: str, root: Element) -> None:
        self._trees[name.lower()] = root

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Each element of these names as it ends, and then it is let go."""
        with self._zip.open(self._entries[name.lower()]) as file:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
                yield element
                element.clear()
                while (before := element.getprevious()) is not None and before.tag == element.tag:
                    remove(before)

    def relations(self, name: str) -> dict[str, Relation]:
        """By id."""
        relations = {}
        for each in self.xml(listing) if (listing := relations_of(name)) in self else ():
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = posixpath.join("/", posixpath.dirname(name), unquote(target))
                target = posixpath.normpath(target).lstrip("/")
            relations[each.get("Id", "")] = Relation(
                posixpath.basename(each.get("Type", "")), target
            )
        return relations

    def related(self, name: str, *kinds: str) -> list[str]:
        """The parts of these kinds that it refers to, and that are there."""
        relations = self.relations(name).values()
        return [each.target for each in relations if each.kind in kinds and each.target in self]

    def head(self, name: str) -> bytes:
        """Enough of a picture to tell its size."""
        with self._zip.open(self._entries[name.lower()]) as file:
            return file.read(_PICTURE_HEAD)

    def rewritten(self) -> bytes:
        out = io.BytesIO()
        with ZipFile(out, "w") as copy:
            for name in self._entries | self._trees:
                if name in self._trees:
                    content = etree.tostring(self._trees[name], encoding="utf-8")
                else:
                    content = self._read(name) if _is_xml(name) else self.head(name)
                copy.writestr(
                    self._entries[name].filename if name in self._entries else name, content
                )
        return out.getvalue()

    def _read(self, name: str) -> bytes:
        if name not in self:
            raise DocumentError("damaged", f"it lacks {name}")
        if (entry := self._entries[name.lower()]).file_size > _LARGEST_TREE:
            raise DocumentError("over_limit", f"{name} unpacks to more than 128 MiB")
        return self._zip.read(entry)


def relations_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In whichever namespace: OOXML has a strict set of them and a transitional one."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.endswith(f"}}{name}")), default)


def remove(element: Element) -> None:
    """The text that follows it stays."""
    parent, before = element.getparent(), element.getprevious()
    assert parent is not None
    if element.tail and before is None:
        parent.text = (parent.text or "") + element.tail
    elif element.tail and before is not None:
        before.tail = (before.tail or "") + element.tail
    parent.remove(element)


def _is_xml(name: str) -> bool:
    return name.endswith((".xml", ".rels"))
