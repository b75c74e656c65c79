"""The promises of passages: over generated documents, and then case by case."""

import random
import re
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.output.result import Result
from pdfmill.model import Attached, EngineInfo, Page, PageBox, PdfInfo
from tests.support.blocks import make_block

WORD = re.compile(r"w\d+x")


def result_of(*pages, info=None, **options):
    pages = [Page(n, tuple(blocks), 600, 800) for n, blocks in enumerate(pages, 1)]
    whole = assemble(pages, info or PdfInfo(len(pages), structured=True), **options)
    return Result(
        source_file="a.pdf", completed_file=None, sha256="0" * 64, status="success",
        pages=len(whole.page_map), chunks=1, processing_time=0, received_at="", converted_at="",
        engine=EngineInfo("", "", ""), cached=False, metadata={}, errors=(), warnings=(),
        markdown=whole.markdown, page_map=whole.page_map, sections=whole.sections,
        blocks=whole.blocks, attachments=whole.attachments,
    )  # fmt: skip


def heading(text, level=1):
    return make_block("heading", text, level=level)


def paragraph(text, **more):
    return make_block("paragraph", text, **more)


def texts(limit, *blocks):
    return [passage.text for passage in result_of(blocks).passages(limit)]


class Generated:
    """A document in which no word comes twice, and what is known of each word."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.page_of, self.path_of, self.header_of, self.note_of = {}, {}, {}, {}
        self.code, self.struck, self.notes = set(), set(), set()
        self.path, pages = [], []
        for page in range(1, self.random.randint(2, 5)):
            self.page = page
            pages.append([block for _ in range(self.random.randint(0, 7)) for block in self.next()])
        self.result = result_of(*pages, page_markers=seed % 3 == 0)

    def words(self, most):
        words = [f"w{next(self.numbers)}x" for _ in range(self.random.randint(1, most))]
        self.page_of |= dict.fromkeys(words, self.page)
        self.path_of |= dict.fromkeys(words, tuple(title for _, title in self.path))
        return words

    def prose(self, most):
        gap, stop = self.random.choice([(" ", ". "), (" ", ". "), ("字", "。"), ("字", "")])
        sentences = range(self.random.randint(1, most))
        return "".join(gap.join(self.words(9)) + gap.strip() + stop for _ in sentences).strip()

    def next(self):
        pick = self.random
        match pick.choice("hhhppplltcns"):
            case "h":
                level, title = pick.randint(1, 3), f"Title{next(self.numbers)}"
                self.path = [*(each for each in self.path if each[0] < level), (level, title)]
                return [heading(title, level)]
            case "p":
                return [paragraph(self.prose(pick.choice([1, 25])), quoted=pick.choice([0, 0, 1]))]
            case "l":
                return [make_block("list_item", self.prose(2), marker=f"{n}.") for n in range(1, 6)]
            case "t":
                header = (f"Head{next(self.numbers)}", "B")
                rows = [
                    (self.prose(1), " ".join(self.words(2))) for _ in range(pick.randint(1, 25))
                ]
                self.header_of |= dict.fromkeys(WORD.findall(str(rows)), header[0])
                return [make_block("table", rows=(header, *rows), quoted=pick.choice([0, 0, 1]))]
            case "c":
                lines = ["  " * pick.randint(0, 2) + " ".join(self.words(5)) for _ in range(20)]
                self.code.update(WORD.findall(str(lines)))
                return [make_block("code", "\n".join(["# no heading", "", *lines]))]
            case "n":
                [word], note, mark = self.words(1), self.words(5), str(next(self.numbers))
                self.note_of[word] = note[0]
                self.notes.update(note)
                text = f"{self.prose(4)} {word}[^{mark}] {self.prose(4)}"
                return [paragraph(text), make_block("footnote", " ".join(note), marker=mark)]
        self.struck.update(words := self.words(60))
        return [paragraph(f"{self.prose(1)} ~~{' '.join(words)}~~")]


@pytest.mark.parametrize("seed", range(60))
def test_passages_keep_their_promises(seed):
    document = Generated(seed)
    limit, length = [(200, len), (450, len), (2000, len), (240, lambda t: len(t.encode()))][
        seed % 4
    ]
    passages = document.result.passages(limit, length=length)
    assert passages == document.result.passages(limit, length=length)
    assert len({passage.id for passage in passages}) == len(passages)
    found = [word for passage in passages for word in WORD.findall(passage.text)]
    assert Counter(found) == Counter(document.page_of.keys())
    body = [word for word in WORD.findall(document.result.markdown) if word not in document.notes]
    assert [word for word in found if word not in document.notes] == body
    titles = re.findall(r"Title\d+", "".join(passage.text for passage in passages))
    assert titles == [section.heading for section in document.result.sections]
    for passage in passages:
        text, words = passage.text, WORD.findall(passage.text)
        assert 0 < length(text) <= limit
        assert words or not found or "# no heading" in text, "a heading is alone"
        assert text.count("```") % 2 == text.count("~~") % 2 == 0
        fenced, struck = ("".join(text.split(mark)[1::2]) for mark in ("```", "~~"))
        for word in words:
            assert passage.first_page <= document.page_of[word] <= passage.last_page
            assert document.header_of.get(word, "") in text
            assert document.note_of.get(word, "") in text
            assert (word in fenced) == (word in document.code)
            assert (word in struck) == (word in document.struck)
            path = document.path_of[word]
            assert passage.headings in (list(path), list(path[:-1]))


@pytest.mark.parametrize("limit", [1, 2, 7, 30])
def test_even_a_limit_too_small_for_any_structure_holds_and_loses_nothing(limit):
    result = Generated(1).result
    passages = [passage.text for passage in result.passages(limit)]
    assert max(map(len, passages)) <= limit
    assert Counter("".join(passages)) >= Counter(re.sub(r"[\s>]", "", result.markdown))


def test_a_limit_that_nothing_fits_is_refused():
    result = result_of([paragraph("Text.")])
    with pytest.raises(ValueError, match="at least 1"):
        result.passages(0)
    with pytest.raises(ValueError, match="Raise it"):
        result.passages(2, length=lambda text: len(text) + 2)


def test_a_cut_is_at_a_sections_end_else_a_blocks_else_a_sentences():
    one, two = "Mr. Orr paid approx. 12 500 in all.", "Then he left the town for good."
    blocks = heading("A"), paragraph(one), paragraph(f"{two} {one}"), heading("B"), paragraph(two)
    assert texts(500, *blocks[:3], *blocks[1:3], *blocks[3:])[-1] == f"# B\n\n{two}"
    assert texts(80, *blocks) == [f"# A\n\n{one}", f"{two} {one}", f"# B\n\n{two}"]
    assert texts(60, paragraph(f"{two} {two} {two}")) == [two] * 3
    assert texts(16, paragraph("he paid just 12 500 in all")) == ["he paid just", "12 500 in all"]


def test_text_with_no_spaces_is_cut_at_its_sentences_and_never_in_a_number():
    assert texts(12, paragraph("今年的收入增加了。明年的收入会减少。")) == [
        "今年的收入增加了。",
        "明年的收入会减少。",
    ]
    assert texts(10, paragraph("今年的收入是1,380.50元")) == ["今年的收入", "是1,380.50元"]


def test_tiny_sections_are_joined_only_under_one_parent():
    outline = [("A", 1), ("a1", 2), ("a2", 2), ("B", 1), ("b1", 2)]
    blocks = [
        block for title, level in outline for block in (heading(title, level), paragraph("x"))
    ]
    assert [(p.headings, p.text.count("x")) for p in result_of(blocks).passages()] == [
        (["A"], 3),
        (["B"], 2),
    ]


def test_a_heading_at_the_very_end_takes_some_text_along():
    blocks = paragraph("First sentence here. Second one here."), heading("The end")
    assert texts(40, *blocks) == ["First sentence here.", "Second one here.\n\n# The end"]


def test_the_rest_of_a_row_that_is_too_long_stays_under_its_own_column():
    rows = ("Item", "Terms", "Fee"), ("Oak", "It is sawn first. It is dried next.", "40")
    header = "| Item | Terms | Fee |\n| --- | --- | --- |\n"
    assert texts(75, make_block("table", rows=rows)) == [
        f"{header}| Oak | It is sawn first.",
        f"{header}| | It is dried next. | 40 |",
    ]


def test_a_footnote_too_long_to_travel_is_kept():
    note = make_block("footnote", "It goes on. " * 9, marker="1")
    assert " ".join(texts(60, paragraph("See[^1] this."), note)).count("goes on") == 9


def test_boxes_are_those_of_its_own_blocks_and_an_older_result_has_none():
    first, second = (10, 10, 90, 20), (10, 30, 90, 40)
    result = result_of([paragraph("One here.", box=first)], [], [paragraph("Two.", box=second)])
    assert [p.boxes for p in result.passages(10)] == [[PageBox(1, first)], [PageBox(3, second)]]
    [older] = replace(result, blocks=()).passages()
    assert (older.first_page, older.last_page, older.boxes) == (1, 3, [])


def test_a_passage_of_an_attachment_names_it_and_counts_its_pages():
    attached = Attached("b.pdf", "1" * 64, PdfInfo(2, structured=True))
    note = [paragraph("Cited[^1]."), make_block("footnote", "Note.", marker="1")]
    result = result_of(note, [], [heading("Fees"), *note], info=PdfInfo(1, attached=(attached,)))
    assert [(p.attachment, p.headings, p.last_page, p.text) for p in result.passages()] == [
        (None, [], 1, "Cited[^1].\n\n[^1]: Note."),
        ("b.pdf", ["b.pdf", "Fees"], 2, "# b.pdf\n\n## Fees\n\nCited[^1-2].\n\n[^1-2]: Note."),
    ]


def test_each_part_of_a_table_says_which_document_and_table_it_is_from():
    rows = [["Item", "Fee"], *([f"item {n}", "1"] for n in range(20))]
    result = result_of(
        [heading("Fees"), paragraph("Table 2: Rates"), make_block("table", rows=rows)]
    )
    titled = replace(result, source_file="b/c.pdf", metadata={"title": "Price\nlist"})
    assert len(titled.passages(100)) > 2
    contexts = {each.context for each in titled.passages(100) if "|" in each.text}
    assert contexts == {"Price list (c.pdf) > Fees > Table 2: Rates"}
    assert [p.id for p in titled.passages(100)] == [p.id for p in result.passages(100)]
    untitled = replace(result, metadata={"title": "Microsoft Word - draft.doc"})
    assert untitled.passages()[0].context == "a.pdf > Fees > Table 2: Rates"


def test_a_label_stays_with_its_value():
    blocks = map(paragraph, ["Thank you for the order.", "**Total due:**", "1,240.50 euros"])
    assert texts(45, *blocks) == ["Thank you for the order.", "**Total due:**\n\n1,240.50 euros"]


def test_a_list_stays_with_what_brings_it_in():
    items = [make_block("list_item", text) for text in ("a valid passport", "two photographs")]
    passages = result_of([paragraph("Come in the morning. Bring these:"), *items]).passages(40)
    assert [(each.text, each.context) for each in passages] == [
        ("Come in the morning.", "a.pdf"),
        ("Bring these:\n\n- a valid passport", "a.pdf"),
        ("- two photographs", "a.pdf > Come in the morning. Bring these:"),
    ]
