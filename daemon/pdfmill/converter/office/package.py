"""The zip that an OOXML or ODF document is: its parts as XML, within limits."""

import posixpath
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from pdfmill.errors import DocumentError

Element = etree._Element

TRUE = ("1", "true")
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
    def __init__(self, file: BinaryIO) -> None:
        self._zip = ZipFile(file)
        entries = self._zip.infolist()
        self._entries = {entry.filename.lower().replace("\\", "/"): entry for entry in entries}
        self._trees: dict[str, Element] = {}
        self._relations: dict[str, dict[str, Relation]] = {}
        self.streamed: set[str] = set()
        """The parts that have been read without being held whole."""
        # ZipFile never unpacks more than an entry states.
        if sum(e.file_size for name, e in self._entries.items() if _is_xml(name)) > MOST_BYTES:
            raise DocumentError("over_limit", "it unpacks to more than 1 GiB")
        manifest = "META-INF/manifest.xml"
        is_locked = manifest in self and b"encryption-data" in self.read(manifest)
        if is_locked or any(entry.flag_bits & 1 for entry in entries):
            raise DocumentError("encrypted", "it needs a password")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    @property
    def main(self) -> str:
        return next(iter(self.related("", "officeDocument")), "content.xml")

    def format(self) -> str | None:
        if "mimetype" in self:
            kind = self.read("mimetype").decode("latin-1").rpartition("opendocument.")[2]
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
            content = self.read(name)
            if content.count(b"<") > _MOST_TAGS:
                raise DocumentError("over_limit", f"{name} has over {_MOST_TAGS:,} tags")
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            self._trees[name.lower()] = etree.fromstring(content, parser)
        return self._trees[name.lower()]

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Yield each element of these names as it ends, and then let it go."""
        self.streamed.add(name)
        with self._zip.open(self._entries[name.lower()]) as file:
            wanted = [f"{{*}}{tag}" for tag in tags]
            for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
                yield element
                element.clear(keep_tail=True)
                before, parent = element.getprevious(), element.getparent()
                if parent is not None and before is not None and before.tag == element.tag:
                    parent.remove(before)

    def relations(self, name: str) -> dict[str, Relation]:
        """By id."""
        if name not in self._relations:
            folder, base = posixpath.split(name)
            listing = posixpath.join(folder, "_rels", f"{base}.rels")
            relations = self._relations[name] = {}
            for each in self.xml(listing) if listing in self else ():
                target, kind = each.get("Target", ""), posixpath.basename(each.get("Type", ""))
                if each.get("TargetMode") != "External":
                    target = posixpath.join("/", folder, unquote(target).replace("\\", "/"))
                    target = posixpath.normpath(target).lstrip("/")
                relations[each.get("Id", "")] = Relation(kind, target)
        return self._relations[name]

    def related(self, name: str, *kinds: str) -> list[str]:
        """The parts of these kinds that it refers to, and that are there."""
        relations = self.relations(name).values()
        return [each.target for each in relations if each.kind in kinds and each.target in self]

    def head(self, name: str) -> bytes:
        """Enough of a picture to tell its size."""
        with self._zip.open(self._entries[name.lower()]) as file:
            return file.read(_PICTURE_HEAD)

    def read(self, name: str) -> bytes:
        if name not in self:
            raise DocumentError("damaged", f"it lacks {name}")
        if (entry := self._entries[name.lower()]).file_size > _LARGEST_TREE:
            raise DocumentError("over_limit", f"{name} unpacks to more than 128 MiB")
        return self._zip.read(entry)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In whichever namespace: OOXML has a strict set of them and a transitional one."""
    ending = f"}}{name}"
    for key, value in () if element is None else element.items():
        if key.endswith(ending):
            return value
    return default


def children(parent: Element) -> Iterator[Element]:
    """Of content that OOXML gives in two forms, yield the newer if it holds anything to read."""
    for child in parent:
        if not str(child.tag).endswith("}AlternateContent"):
            yield child
        elif len(child):
            is_known = next(child[0].iter("{*}t", "{*}graphic", "{*}sp"), None) is not None
            yield from children(child[0 if is_known else -1])


def _is_xml(name: str) -> bool:
    return name.endswith((".xml", ".rels"))
