"""A PDF against `<stem>.truth.md`, the Markdown that it was printed from.

Both sides are parsed as GitHub's Markdown, so only what a reader would see counts.

    text        the words, in order (1 - indel distance)
    paragraphs  F1 of paragraphs, known by their first and last four words
    headings    F1 of headings, each with the heading that it stands under
    lists       F1 of items, each with its depth and whether it is numbered
    tables      F1 of pairs of neighbouring cells
    code        F1 of the lines of code blocks, each with the rank of its indentation
    styles      F1 of bold, italic and code words, outside headings and header rows
    links       F1 of linked words, each with its address

Each is a mean over the documents in which either side has that kind of thing. `layout` is the
mean of the first six, and `overall` that of all eight.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rapidfuzz.distance import Indel

from benchmarks.quality.score import Results, Score, f1, markdown_of
from benchmarks.quality.tables import Cell, Grid, neighbours

LAYOUT = ("text", "paragraphs", "headings", "lists", "tables", "code")
KINDS = (*LAYOUT, "styles", "links")
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def score(folder: Path, results: Results) -> Score:
    documents = {}
    for truth in folder.glob("*.truth.md"):
        stem = truth.name.removesuffix(".truth.md")
        documents[stem] = compare(truth.read_text(), markdown_of(results, stem))
    if not documents:
        return Score()
    means = {
        kind: mean(values)
        for kind in KINDS
        if (values := [each[kind] for each in documents.values() if kind in each])
    }
    layout = mean(means[kind] for kind in LAYOUT if kind in means)
    return Score({**means, "layout": layout, "overall": mean(means.values())}, documents)


def compare(truth: str, markdown: str) -> dict[str, float]:
    wanted, found = Structure(truth), Structure(markdown)
    return {"text": Indel.normalized_similarity(wanted.words, found.words)} | {
        kind: f1(wanted.parts[kind], found.parts[kind])
        for kind in KINDS[1:]
        if wanted.parts[kind] or found.parts[kind]
    }


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


class Structure:
    """A document's words, and its parts of each kind in a form that can be counted."""

    def __init__(self, markdown: str) -> None:
        self.words: list[str] = []
        self.parts: dict[str, Counter] = defaultdict(Counter)
        self._open_lists: list[str] = []
        self._headings_above: list[tuple[str, str]] = []
        self._grids: list[Grid] = []
        self._row = self._column = 0
        tokens = PARSER.parse(markdown)
        for at, token in enumerate(tokens):
            if token.type == "inline":
                self._add_text(token, tokens[at - 1], tokens[at - 2].type == "list_item_open")
            else:
                self._add_block(token)
        self.parts["tables"] = neighbours(self._grids)

    def _add_block(self, token: Token) -> None:
        if token.type.endswith("_list_open"):
            self._open_lists.append(token.tag)
        elif token.type.endswith("_list_close"):
            self._open_lists.pop()
        elif token.type == "table_open":
            self._grids.append({})
        elif token.type == "tr_open":
            self._row, self._column = self._row + 1, 0
        elif token.type in ("fence", "code_block"):
            self.words += words_of(token.content)
            lines = [
                (len(line) - len(line.lstrip()), tuple(words))
                for line in token.content.splitlines()
                if (words := words_of(line))
            ]
            indents = sorted({indent for indent, _ in lines})
            self.parts["code"].update((indents.index(indent), line) for indent, line in lines)
        elif token.type == "html_block":
            self.words += words_of(re.sub(r"<.*?>", " ", token.content, flags=re.S))

    def _add_text(self, token: Token, parent: Token, starts_item: bool) -> None:
        words = self._read_inline(token, parent.type not in ("heading_open", "th_open"))
        self.words += words
        if parent.type == "heading_open":
            name = "".join(words)
            above = [heading for heading in self._headings_above if heading[0] < parent.tag]
            self._headings_above = [*above, (parent.tag, name)]
            # The name and the parent are half each, so that a wrong level is half right.
            with_parent = tuple(each for _, each in self._headings_above[-2:])
            self.parts["headings"].update([name, with_parent])
        elif parent.type in ("th_open", "td_open"):
            place = self._row, self._column
            self._grids[-1][place] = Cell(place, " ".join(words))
            self._column += 1
        elif words and starts_item:
            lists = self._open_lists
            self.parts["lists"][len(lists), lists[-1], *words[:4], *words[-2:]] += 1
        elif words:
            self.parts["paragraphs"][*words[:4], *words[-4:]] += 1

    def _read_inline(self, token: Token, count_styles: bool) -> list[str]:
        text, styles, address = "", set(), ""
        for child in token.children or ():
            if child.type in ("strong_open", "strong_close", "em_open", "em_close"):
                styles ^= {child.tag}
            elif child.type in ("link_open", "link_close"):
                address = unquote(str(child.attrGet("href") or "")).rstrip("/")
            elif child.type in ("text", "code_inline"):
                text += child.content
                words = words_of(child.content)
                if count_styles:
                    shown = {"code"} if child.type == "code_inline" else styles
                    self.parts["styles"].update((word, style) for word in words for style in shown)
                # An address that is printed in full says all that its link would.
                if address.startswith("http") and not re.match(r"https?:|www\.", child.content):
                    self.parts["links"].update((word, address) for word in words)
            elif child.type.endswith("break") or child.content.startswith("<br"):
                text += " "
        return words_of(text)
