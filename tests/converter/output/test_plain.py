from pdfmill.converter.output.plain import to_text


def test_plain_text_keeps_the_words_and_the_shape_but_no_markup():
    markdown = (
        "<!-- page:1 -->\n\n# Mills\n\n**Wheat** \\*and\\* &lt;b> [rye](x)\n\n![](a.png)\n\n"
        "3. One\n   - Two\n\n| a | b |\n| --- | --- |\n| 1 | 2\\|3 |\n\n```\nx = *y\n```"
    )
    assert to_text(markdown) == (
        "Mills\n\nWheat *and* <b> rye\n\n3. One\n   - Two\n\na\tb\n1\t2|3\n\nx = *y"
    )


def test_a_formula_keeps_its_backslashes_and_stars():
    formula = r"$$\{a*b*c\} \\ x_1 + y_{2}_3$$"
    assert to_text(f"Before\n\n{formula}\n\nAfter") == f"Before\n\n{formula}\n\nAfter"
