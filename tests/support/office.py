"""Small Office files written from their XML, and reading any such file or mail in-process."""

import io
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import xlsxwriter

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.members import Read
from pdfmill.converter.office import read_office
from pdfmill.converter.office.mail import read_mail
from pdfmill.model import Page, PdfInfo

_OOXML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OOXML}/officeDocument/2006/relationships"
_NAMESPACES = {
    "w": f"{_OOXML}/wordprocessingml/2006/main",
    "wp": f"{_OOXML}/drawingml/2006/wordprocessingDrawing",
    "p": f"{_OOXML}/presentationml/2006/main",
    "a": f"{_OOXML}/drawingml/2006/main",
    "c": f"{_OOXML}/drawingml/2006/chart",
    "dgm": f"{_OOXML}/drawingml/2006/diagram",
    "m": f"{_OOXML}/officeDocument/2006/math",
    "mc": f"{_OOXML}/markup-compatibility/2006",
    "v": "urn:schemas-microsoft-com:vml",
    "r": _RELATIONS,
}
WHITE = '<w:color w:val="FFFFFF"/>'


class Reading(NamedTuple):
    markdown: str
    codes: set[str]
    found: Read


def reading(content, *, keep_hidden=False):
    Path("file").write_bytes(content := bytes(content))
    is_mail = not content.startswith((b"PK", b"{", b"\xd0")) or b"_\0s\0u\0b\0s\0t\0g" in content
    found = (read_mail if is_mail else read_office)(Path("file"), keep_hidden)
    pages = [Page(number, tuple(blocks)) for number, blocks in enumerate(found.pages, 1)]
    markdown = assemble(pages, PdfInfo(len(pages), structured=True)).markdown
    return Reading(markdown, {warning.code for warning in found.warnings}, found)


def xml(tag, inner):
    declared = " ".join(f'xmlns:{name}="{address}"' for name, address in _NAMESPACES.items())
    return f"<{tag} {declared}>{inner}</{tag}>"


def _package(parts):
    """Each part has the one that refers to it, the kind of that relation, and its content."""
    relations, types = {}, ""
    with ZipFile(out := io.BytesIO(), "w") as file:
        for name, (owner, kind, content) in parts.items():
            file.writestr(name, content)
            own = f'Id="{Path(name).stem}" Type="{_RELATIONS}/{kind}" Target="/{name}"'
            relations[owner] = relations.get(owner, "") + f"<Relationship {own}/>"
            kind = "document.main" if kind == "officeDocument" else kind
            media = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
            types += f'<Override PartName="/{name}" ContentType="{media}"/>'
        for owner, listed in relations.items():
            folder, _, base = owner.rpartition("/")
            root = f'<Relationships xmlns="{_OOXML}/package/2006/relationships">'
            file.writestr(
                f"{folder}/_rels/{base}.rels".lstrip("/"), f"{root}{listed}</Relationships>"
            )
        root = f'<Types xmlns="{_OOXML}/package/2006/content-types">'
        file.writestr("[Content_Types].xml", f"{root}{types}</Types>")
    return out.getvalue()


def docx(body, **parts):
    """A part's name is also the kind and the id of its relation."""
    main = "word/document.xml"
    others = {f"word/{kind}.xml": (main, kind, content) for kind, content in parts.items()}
    whole = xml("w:document", f"<w:body>{body}</w:body>")
    return _package({main: ("", "officeDocument", whole), **others})


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    inner = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def cell(inner, properties=""):
    return (
        f"<w:tc><w:tcPr>{properties}</w:tcPr>{inner if '<' in inner else paragraph(inner)}</w:tc>"
    )


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def field(code, result=None, form=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    shown = "" if result is None else mark("separate", "") + run(result)
    begin = mark("begin", form and f'<w:ffData><w:name w:val="F"/>{form}</w:ffData>')
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}{mark('end', '')}"


def pptx(*slides, **parts):
    """`parts` belong to the first slide."""
    main, numbers = "ppt/presentation.xml", range(len(slides))
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="slide{n}"/>' for n in numbers)
    deck = f'<p:sldIdLst>{listed}</p:sldIdLst><p:sldSz cx="9000" cy="7000"/>'
    every = {main: ("", "officeDocument", xml("p:presentation", deck))}
    for number, shapes in enumerate(slides):
        slide = xml("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>")
        every[f"ppt/slide{number}.xml"] = main, "slide", slide
    return _package(every | {f"ppt/{k}.xml": ("ppt/slide0.xml", k, v) for k, v in parts.items()})


def fill(colour):
    return colour and f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def drawn_text(text, colour=""):
    return f"<a:p><a:r><a:rPr>{fill(colour)}</a:rPr><a:t>{text}</a:t></a:r></a:p>"


def shape(text, x=0, y=0, width=2000, height=500, colour="", ground=""):
    box = f'<a:xfrm><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
    body = f"<p:txBody>{drawn_text(text, colour)}</p:txBody>"
    return f"<p:sp><p:spPr>{box}{fill(ground)}</p:spPr>{body}</p:sp>"


def frame(inner):
    return f"<p:graphicFrame><a:graphic>{inner}</a:graphic></p:graphicFrame>"


def points(tag, values, format=""):
    """With a format they are numbers. None is a gap."""
    kind = "num" if format else "str"
    listed = "".join(
        f'<c:pt idx="{at}"><c:v>{value}</c:v></c:pt>'
        for at, value in enumerate(values)
        if value is not None
    )
    cache = f"<c:{kind}Cache><c:formatCode>{format}</c:formatCode>{listed}</c:{kind}Cache>"
    return f"<c:{tag}><c:{kind}Ref>{cache}</c:{kind}Ref></c:{tag}>"


def chart(*series):
    plot = "".join(f"<c:ser>{each}</c:ser>" for each in series)
    inner = f"<c:chart><c:plotArea><c:barChart>{plot}</c:barChart></c:plotArea></c:chart>"
    return xml("c:chartSpace", inner)


def xlsx(write):
    """`write` is given the workbook and its one sheet."""
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        write(book, book.add_worksheet("S"))
    return out.getvalue()
