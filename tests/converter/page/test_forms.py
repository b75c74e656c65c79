"""Filled forms, from the PDF all the way to their Markdown."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, BooleanObject, NameObject, TextStringObject

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.opening.inspect import inspect
from tests.support.drawn import TIDES, drawn, pdf_dict, read_pages, saved


def converted(draw, edit=None, ocr="off"):
    pdf = drawn(draw)
    if edit:
        edit(writer := PdfWriter(clone_from=io.BytesIO(pdf)))
        writer.write(edited := io.BytesIO())
        pdf = edited.getvalue()
    return assemble(read_pages(pdf, ocr=ocr), inspect(saved(pdf), [], 1, use_pypdf=True)[0])


def lines_of(draw, edit=None):
    document = converted(draw, edit)
    assert not document.warnings
    return list(filter(None, document.markdown.splitlines()))


def field(paper, x, y, value, width=120, height=14, **options):
    """A text field whose last line is level with words that are written at `y`."""
    place = {"x": x, "y": paper.height - y - 3, "width": width, "height": height}
    paper.acroForm.textfield(name=f"f{x}_{y}", value=value, fontSize=10, **place, **options)


def berth(paper, value="North 12", **options):
    paper.write(72, 100, "Berth:")
    field(paper, 105, 100, value, tooltip="Enter the code", **options)


def widget_of(writer):
    return writer.pages[0]["/Annots"][0].get_object()


def storing(value):
    return lambda writer: widget_of(writer).update(pdf_dict({"/V": TextStringObject(value)}))


def without_appearance(writer):
    del widget_of(writer)["/AP"]


def without_form(writer):
    del writer.root_object["/AcroForm"]


def inheriting(writer):
    widget = widget_of(writer)
    parent = pdf_dict({key: widget.pop(key) for key in ("/T", "/FT", "/V")})
    parent[NameObject("/Kids")] = ArrayObject([widget.indirect_reference])
    widget[NameObject("/Parent")] = reference = writer._add_object(parent)
    writer.root_object["/AcroForm"][NameObject("/Fields")] = ArrayObject([reference])


@pytest.mark.parametrize("edit", [None, without_appearance, without_form, inheriting])
def test_a_value_stands_after_its_printed_label_and_nothing_unprinted_does(edit):
    assert lines_of(berth, edit) == ["Berth: North 12"]


@pytest.mark.parametrize(
    ("shown", "stored", "read"),
    [("15%", "0.15", "15%"), ("", "Łódź 4", "Łódź 4"), ("North", "North quay", "North quay")],
)
def test_a_number_is_read_as_it_is_shown_and_other_text_as_it_is_stored(shown, stored, read):
    assert lines_of(lambda paper: berth(paper, shown), storing(stored)) == [f"Berth: {read}"]


def test_an_old_appearance_gives_way_when_the_form_asks_for_new_ones():
    def edit(writer):
        storing("250")(writer)
        writer.root_object["/AcroForm"][NameObject("/NeedAppearances")] = BooleanObject(True)

    assert lines_of(lambda paper: berth(paper, "100"), edit) == ["Berth: 250"]


@pytest.mark.parametrize("options", [{"fieldFlags": "password"}, {"annotationFlags": "hidden"}])
def test_a_value_that_no_reader_sees_stays_out(options):
    assert lines_of(lambda paper: berth(paper, **options)) == ["Berth:"]


def test_the_letters_of_a_comb_are_one_word():
    def draw(paper):
        berth(paper, "40417", width=100, fieldFlags="comb", maxlen=5)
        paper.rules(range(105, 206, 20), [89, 103])

    assert lines_of(draw) == ["Berth: 40417"]


def test_a_list_gives_only_the_words_of_what_is_chosen():
    def draw(paper):
        paper.write(72, 100, "Hull:")
        options = [("Oak planks", "1"), ("Steel plate", "2")]
        paper.acroForm.listbox(name="h", value="2", options=options, x=96, y=730, height=30)

    assert lines_of(draw) == ["Hull: Steel plate"]


def test_values_stand_in_the_cells_of_their_table():
    def draw(paper):
        paper.rules([72, 200, 330, 460], [100, 120, 140, 160])
        paper.cells([72, 200, 330], 100, [["Boat", "Length", "Fee"]], step=20)
        for y, row in [(134, ["Tern", "9", "120.00"]), (154, ["Puffin", "", "80.00"])]:
            for x, value in zip([74, 202, 332], row, strict=True):
                field(paper, x, y, value, borderWidth=0)

    assert lines_of(draw)[2:] == ["| Tern | 9 | 120.00 |", "| Puffin |  | 80.00 |"]


@pytest.mark.parametrize("is_radio", [False, True])
def test_fields_to_tick_read_as_boxes(is_radio):
    def draw(paper):
        for x, word in [(72, "Sail"), (172, "Motor")]:
            if is_radio:
                paper.acroForm.radio(name="g", value=f"c{x}", selected=x > 72, x=x, y=739, size=12)
            else:
                paper.acroForm.checkbox(name=f"c{x}", checked=x > 72, x=x, y=739, size=12)
            paper.box(x, 91, 12, 12, fill=0, stroke=1)
            paper.write(x + 18, 100, word)

    assert lines_of(draw) == ["[ ] Sail [x] Motor"]


def test_a_field_with_no_printed_label_keeps_its_tooltip():
    def draw(paper):
        paper.write(72, 100, TIDES, width=400)
        field(paper, 72, 400, "North 12", tooltip="Berth")
        paper.box(72, 389, 120, 14, fill=0, stroke=1)

    assert lines_of(draw) == [TIDES, "- Berth: North 12"]


def test_a_note_on_a_blank_is_read_in_its_line_and_a_remark_is_not():
    def draw(paper):
        paper.write(72, 100, "The boat")
        paper.write(160, 100, "lies at the north quay.")

    def note(writer):
        writer.add_annotation(0, FreeText(text="Puffin II", rect=(114, 738, 158, 752)))

    def with_blank(paper):
        draw(paper)
        paper.rule(114, 103, 158)

    assert lines_of(with_blank, note) == ["The boat Puffin II lies at the north quay."]
    assert lines_of(draw, note)[-1] == "Puffin II"


def test_small_cells_before_labels_are_boxes_to_tick():
    def draw(paper):
        paper.line(72, 752, 72, 716)
        paper.line(86, 752, 86, 716)
        for y, word in [(90, "Sail"), (102, "Motor"), (114, "Oars")]:
            paper.rule(72, y, 86)
            paper.write(90, y + 9, word, size=8)
        paper.rule(72, 126, 300)
        paper.lines([(75, 730, 83, 738), (75, 738, 83, 730)])

    assert lines_of(draw) == ["- [ ] Sail", "- [x] Motor", "- [ ] Oars"]


def test_the_keys_of_a_chart_are_no_boxes_to_tick():
    def draw(paper):
        for y, grey, word in [(90, 0.3, "Sail"), (110, 0.7, "Motor"), (130, 1, "Oars")]:
            paper.box(72, y, 20, 10, grey, stroke=1)
            paper.write(96, y + 9, word)

    assert "[" not in "".join(lines_of(draw))


def test_a_value_at_the_top_of_a_tall_field_stays_on_its_labels_line():
    assert lines_of(lambda paper: berth(paper, height=26)) == ["Berth: North 12"]


def test_a_tick_on_a_blank_belongs_to_that_choice():
    def draw(paper):
        paper.write(72, 100, "Insured? ____Yes ____No")
        paper.write(163, 99, "X")

    assert lines_of(draw) == ["Insured? [ ] Yes [x] No"]


def test_a_value_that_is_typed_on_a_blank_takes_its_place():
    def draw(paper):
        paper.write(72, 100, "Berth _________ is taken.")
        paper.write(102, 96, "North 12", font="Times-Roman")

    assert lines_of(draw) == ["Berth North 12 is taken."]


BOXES = [("1 Boat", "Puffin"), ("2 Owner", "Ada Birch"), ("3 Fee", "80.00"), ("4 Berth", "")]


def boxes(paper):
    paper.rules([72, 250, 430], [100, 130, 160])
    for at, (label, value) in enumerate(BOXES):
        x, y = 76 + 178 * (at % 2), 100 + 30 * (at // 2)
        paper.write(x, y + 9, label, size=7, font="Helvetica-Bold")
        paper.write(x + 20, y + 24, value, size=11, font="Courier")


def test_each_box_is_a_label_with_its_value():
    lines = [line.replace("*", "") for line in lines_of(boxes)]
    assert lines == ["1 Boat: Puffin", "2 Owner: Ada Birch", "3 Fee: 80.00", "4 Berth"]


def test_numbered_lines_keep_the_amounts_that_are_boxed_at_their_right():
    rows = [("1 Mooring fees", "1,200"), ("2 Fuel sold", "310"), ("3 Repairs done", "4,075")]

    def draw(paper):
        paper.rules([72, 400, 480], [100, 160])
        for at, (line, amount) in enumerate(rows):
            paper.rule(400, 100 + 20 * at, 480)
            paper.write(76, 114 + 20 * at, line)
            paper.write(440, 114 + 20 * at, amount)

    lines = converted(draw).markdown.replace("|", " ").splitlines()
    read = [" ".join(line.split()) for line in lines]
    assert all(f"{line} {amount}" in read for line, amount in rows)


def test_ocr_leaves_a_value_as_it_was_entered():
    markdown = converted(lambda paper: berth(paper, "Il1 O0", borderWidth=0), ocr="force").markdown
    assert markdown.split() == ["Berth:", "Il1", "O0"]


@pytest.mark.parametrize(("typed", "box"), [("•", "[ ]"), ("X", "[x]")])
def test_a_cross_under_an_empty_field_ticks_it_and_a_bullet_does_not(typed, box):
    def draw(paper):
        paper.write(74, 100, typed, font="Courier")
        paper.write(88, 100, "Winter storage")
        paper.acroForm.checkbox(name="winter", x=72, y=paper.height - 102, size=11, fillColor=None)

    assert lines_of(draw) == [f"- {box} Winter storage"]
