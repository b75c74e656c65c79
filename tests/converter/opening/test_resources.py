"""Pages that are cut out take along the pictures that they draw, and no others."""

import io

import pypdfium2
import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject

from pdfmill.converter.opening.cut import cut
from pdfmill.converter.opening.excerpt import excerpt
from tests.converter.opening.test_excerpt import entries

OWN, OTHER = b"own pixels..", b"other pixels"
BOX = [0, 0, 20, 20]


def two_pages(way):
    """The first draws OWN in this way. Every list of resources also has the second page's OTHER."""
    writer = PdfWriter()

    def stream(data, **values):
        (new := DecodedStreamObject()).set_data(data)
        new.update(entries(**values))
        return writer._add_object(new)

    def form(data, **values):
        return stream(data, Subtype="/Form", BBox=BOX, **values)

    def mask(group):
        return entries(SMask=entries(S="/Luminosity", G=group))

    grey = {"Width": 12, "Height": 1, "BitsPerComponent": 8, "ColorSpace": "/DeviceGray"}
    own, other = (stream(each, Subtype="/Image", **grey) for each in (OWN, OTHER))
    shared = writer._add_object(entries())
    draw, draw_other = b"20 0 0 20 0 0 cm /Own Do", b"/Other Do"
    tiles = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "XStep": 20, "YStep": 20}
    tiles |= {"BBox": BOX, "Resources": shared}
    drawable = entries(
        Own=own,
        Other=other,
        Füße=other,
        Form=form(draw, Resources=shared, PieceInfo=entries(Private=other)),
        Bare=form(draw),
        Empty=form(draw, Resources=entries()),
        Alias=form(b"20 0 0 20 0 0 cm /Other Do", Resources=entries(XObject=entries(Other=own))),
    )
    states = entries(Soft=mask(form(draw, Resources=shared)), Unused=mask(form(draw_other)))
    patterns = entries(Tiles=stream(draw, **tiles), Unused=stream(draw_other, **tiles))
    shared.get_object().update(entries(XObject=drawable, ExtGState=states, Pattern=patterns))
    first, second = (writer.add_blank_page(20, 20) for _ in range(2))
    stamp = entries(Subtype="/Stamp", Rect=BOX, AP=entries(N=form(draw, Resources=shared)))
    theirs = writer._add_object(entries(Subtype="/Stamp", AP=entries(N=form(draw_other))))
    link = entries(S="/URI", URI="https://example.org/", Next=entries(S="/Hide", T=theirs))
    notes = [entries(Subtype="/Link", Rect=[0, 0, 0, 0], A=link), *([] if way else [stamp])]
    first.update(entries(Resources=shared, Contents=stream(way), Annots=notes))
    second.update(entries(Resources=shared, Contents=stream(draw_other), Annots=[theirs]))
    return writer


def as_part(source):
    cut(source, [1], None, part := io.BytesIO(), to_keep=True)
    return part.getvalue()


def as_chunk(source):
    return excerpt(source, [1], None, 2**20)


def looks(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return document[0].render().to_pil().tobytes()


WAYS = {
    "form": b"/Form Do",
    "form with no resources": b"/Bare Do",
    "form with empty resources": b"/Empty Do",
    "form with names of its own": b"/Alias Do",
    "pattern": b"/Pattern cs /Tiles scn 0 0 20 20 re f",
    "soft mask": b"/Soft gs 0 0 20 20 re f",
    "annotation": b"",
}


@pytest.mark.parametrize("cut_out", [as_part, as_chunk])
@pytest.mark.parametrize("way", WAYS)
def test_a_page_looks_the_same_and_has_no_other_pages_picture(tmp_path, way, cut_out):
    two_pages(WAYS[way]).write(source := tmp_path / "whole.pdf")
    page = cut_out(source)
    assert (OWN in page, OTHER in page) == (True, False)
    assert looks(page) == looks(source)
