from dataclasses import replace

import pytest

from tests.converter.document.pages import body, document, heading, line


def note(marker, text, **fields):
    return line(text, 600, 8, "footnote", marker=marker, **fields)


def test_a_note_is_tied_to_its_mark_within_the_section_that_cites_it():
    page = [
        heading("Rent", 14),
        body("It rose.¹"),
        heading("Roof", 14),
        body("It leaks."),
        note("1", "In May."),
    ]
    assert (
        document(page).markdown == "# Rent\n\nIt rose.[^1]\n\n[^1]: In May.\n\n# Roof\n\nIt leaks."
    )


def test_names_are_unique_though_each_page_counts_from_one():
    markdown = document(
        *([body(f"{word}.¹"), note("1", f"On {word}.")] for word in ("Ash", "Oak"))
    ).markdown
    assert markdown == "Ash.[^1]\n\n[^1]: On Ash.\n\nOak.[^1-2]\n\n[^1-2]: On Oak."


@pytest.mark.parametrize(
    ("text", "marker", "tied"),
    [
        ("Of 30 m² in all.²", "2", "Of 30 m² in all.[^2]"),
        ("Of 10⁻² in all²", "2", "Of 10⁻² in all[^2]"),
        ("Hurt¹⁾ or ill", "1", "Hurt[^1] or ill"),
        ("Both¹,³ say so", "3", "Both¹,[^3] say so"),
        ("Sold\\*", "*", "Sold[^note]"),
        ("Soldᵃ", "a", "Sold[^a]"),
        ("Sold¹(twice)", "1", "Sold[^1] (twice)"),
        ("`x¹` and y.¹", "1", "`x¹` and y.[^1]"),
    ],
)
def test_only_the_mark_becomes_a_citation(text, marker, tied):
    assert document([body(text), note(marker, "So.")]).markdown.split("\n")[0] == tied


def test_a_note_that_nothing_cites_keeps_its_mark_and_its_words():
    assert document([body("Sold."), note("4", "In May.")]).markdown == "Sold.\n\n⁴ In May."


def test_a_note_never_splits_a_sentence():
    first = [body("It rose.¹ The owner of the yard has"), note("1", "In May.")]
    markdown = document(first, [body("agreed to wait.")]).markdown
    assert markdown.endswith("the yard has agreed to wait.\n\n[^1]: In May.")


@pytest.mark.parametrize("kind", ["footnote", "paragraph"])
def test_a_note_that_runs_over_is_whole(kind):
    rest = replace(note("", "sion of the lease."), kind=kind)
    pages = (
        [body("It rose.¹"), note("1", "By a revi-")],
        [body("The roof is sound, they say."), rest],
    )
    assert "[^1]: By a revision of the lease.\n\nThe roof" in document(*pages).markdown


def test_small_print_on_the_next_page_is_no_part_of_a_finished_note():
    pages = [body("It rose.¹"), note("1", "In May.")], [body(), line("subject to contract", 600, 8)]
    assert "[^1]: In May.\n" in document(*pages).markdown


def test_a_fractions_numerator_is_no_mark():
    markdown = document([body("Of 3¹⁄₂ acres.¹"), note("1", "So.")]).markdown
    assert markdown.startswith("Of 3¹⁄₂ acres.[^1]")
