from pdfmill.model import Bookmark
from tests.converter.document.pages import body, document, heading, line


def levels(*pages, **options):
    assembled = document(*([*blocks, body()] for blocks in pages), **options)
    return [section.level for section in assembled.sections]


def test_levels_follow_font_sizes_across_pages_whatever_the_engine_guessed():
    first = [heading("Mills", 24), heading("Wheels", 18), heading("Spokes", 14)]
    assert levels(first, [heading("Rims", 14.2)], [heading("Stones", 18)]) == [1, 2, 3, 3, 2]


def test_numbering_tells_apart_headings_of_one_size():
    texts = ["1 Wheels", "1.1 Spokes", "1.1.1 Oak", "2. Stones", "References"]
    assert levels([heading(text, 12) for text in texts]) == [1, 2, 3, 1, 1]


def test_pages_from_an_engine_with_no_font_sizes_fall_in_with_the_others():
    sized = [heading("Mills", 24), heading("1 Wheels", 16), heading("1.1 Spokes", 13)]
    bare = [heading("1.2 Rims", None, 2), heading("2 Stones", None, 2), heading("Notes", None, 2)]
    assert levels(sized, bare) == [1, 2, 3, 3, 2, 2]


def test_with_no_font_sizes_at_all_the_engines_levels_and_the_numbering_count():
    texts = ["1 Wheels", "1.1 Spokes", "References"]
    assert levels([heading("Mills", None)], [heading(t, None, 2) for t in texts]) == [1, 2, 3, 2]


def test_bookmarks_outrank_font_sizes_and_lend_their_level_to_the_like():
    bookmarks = (Bookmark("Wheels", 1, 1), Bookmark("Spokes", 2, 1), Bookmark("Oak", 3, 2))
    first = [heading("Chapter 1: Wheels", 16), heading("SPOKES", 16)]
    second = [heading("Oak", 13), heading("Ash", 13), heading("Knots", 11)]
    assert levels(first, second, bookmarks=bookmarks) == [1, 2, 3, 3, 4]


def test_a_line_that_a_bookmark_names_becomes_a_heading():
    page = [line("Wheels", 200), line("Spokes", 220, kind="list_item", marker="2."), body()]
    assembled = document(page, bookmarks=(Bookmark("Wheels", 1, 1), Bookmark("Spokes", 2, 1)))
    assert assembled.markdown.startswith("# Wheels\n\n## 2. Spokes\n\n")


def test_the_many_sizes_on_a_cover_do_not_push_the_chapters_down():
    cover = [heading("Mills", 40), heading("A history", 30), heading("By a miller", 22)]
    sections = document(cover, *[[heading("Wheels", 18), body()]] * 3).sections
    assert [section.level for section in sections] == [1, 2, 2, 2, 2, 2]


def test_large_labels_in_a_figure_do_not_push_numbered_headings_down():
    first = [heading("Mills", 30), heading("2.1 Wheels", 14), heading("North", 20)]
    assert levels(first, [heading("2.2 Stones", 14), heading("2.3 Sacks", 14)]) == [1, 2, 2, 2, 2]


def test_no_level_is_deeper_than_markdown_goes():
    sizes = [60, 50, 42, 35, 29, 24, 20, 16]
    assert levels([heading("Down", size) for size in sizes]) == [1, 2, 3, 4, 5, 6, 6, 6]


def levels_of(*pages, **options):
    return [section.level for section in document(*pages, **options).sections]


def test_the_level_that_a_tag_gives_holds_whatever_the_size():
    sized = [(1, 20), (2, 9), (2, 14), (3, 14)]
    page = [line("Tides", 200, size, "heading", level=level, tagged=True) for level, size in sized]
    assert levels_of(page) == [1, 2, 2, 3]


def test_sizes_that_differ_only_by_rounding_are_one_level():
    assert levels_of([heading("Tides", 20), heading("Boats", 19.8), heading("Oars", 16)]) == [
        1,
        1,
        2,
    ]


def test_a_bookmark_makes_a_heading_of_a_line_but_not_of_a_paragraph():
    assert levels_of([body("Tides")], bookmarks=(Bookmark("Tides", 1, 1),))
    assert not levels_of([body()], bookmarks=(Bookmark(body().text, 1, 1),))


def test_one_stray_size_does_not_push_the_sections_down():
    page = [heading("A", 20), *[heading("C", 12)] * 8, heading("B", 16), heading("C", 12)]
    assert levels_of(page)[-1] == 2


def test_a_covers_subtitle_does_not_push_the_chapters_down():
    cover = [heading("Mills", 30), heading("A study", 24)]
    assert levels_of(cover, *[[heading("Wheels", 16)]] * 8)[-1] == 2
