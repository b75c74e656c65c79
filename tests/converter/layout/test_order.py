"""Invented pages whose parts could be read in the wrong order, or under the wrong label."""

from tests.converter.layout.tables.placed import PROSE, Placed, lines

NAVY = (0, 0, 110, 255)


def test_a_value_stays_under_its_label_beside_one_that_has_none():
    page = Placed().put(250, 160, "4 Quay Street, Lerwick\nBoat cover", size=8)
    for x, label, value in (
        (60, "POLICY", ""),
        (220, "STARTS ON", "3 May"),
        (380, "ENDS ON", "2 May"),
    ):
        page.put(x, 200, label, size=8).put(x, 214, value)
    page.table(["INSURED|BERTH"], (60, 220), y=240, size=8)
    assert page.tables() == [["POLICY|STARTS ON|ENDS ON", "|3 May|2 May"]]


def test_each_row_of_labels_heads_only_the_values_beneath_it():
    first, second = ["Customer|Account", "Skerry Ltd|0993"], ["Berth|Period", "Pier 2|May 2026"]
    page = Placed().table(first, (60, 300), head=True).table(second, (60, 300), y=234, head=True)
    assert page.tables() == [first, second]


def test_a_menu_in_the_margin_stays_out_of_the_article():
    entries = ["Home", "News", "Events", "Forum", "Authors", "Board", "Support", "Contact"]
    page = Placed()
    for at, entry in enumerate(entries):
        page.put(30, 200 + 24 * at, entry, bold=True)
    for y in (188, 260, 332):
        page.put(150, y, lines(5, f"{PROSE} {PROSE}"))
    assert page.read()[: len(entries)] == entries


def test_an_article_under_another_is_read_after_all_its_columns():
    words = {(60, 200): "ebb", (60, 330): "oar", (320, 200): "fog", (320, 330): "net"}
    page = Placed()
    for (x, y), word in words.items():
        if word == "oar":
            page.put(x, y - 25, "Rowing", size=14, bold=True)
        page.put(x, y, lines(6, f"{word} {PROSE}"))
    text = " ".join(page.read())
    order = ["ebb", "fog", "Rowing", "oar", "net"]
    assert sorted(order, key=text.index) == order


def test_a_letterhead_above_two_columns_comes_before_both():
    page = Placed().put(60, 200, lines(4)).put(450, 120, "Skerry Ltd\n4 Quay Street\nLerwick")
    page.put(320, 200, lines(4))
    assert page.read()[0].startswith("Skerry Ltd")


def test_a_box_at_the_right_is_read_before_the_next_banner():
    page = Placed().put(40, 200, "Loss report\nSkerry Marine\nMade on Monday")
    page.table(["Starts:|3 May", "Ends:|2 May"], (330, 400), y=205, size=8)
    page.shape(35, 236, 560, 252, fill=NAVY, segments=5).put(40, 248, "Broker", bold=True)
    text = str(page.read())
    assert text.index("Made on Monday") < text.index("Starts") < text.index("Broker")


def test_two_tables_with_a_rule_each_share_no_rows():
    left = ["Earnings|Hours|Sum", "Regular|80.00|4,278.47", "Leave|6.50|347.63", "Bonus||90.00"]
    right = ["Deductions|Now|Year", "401K|42.78|329.56", "Dental|Waived|Waived", "Tax|None|None"]
    left, right = [*left, "Gross|86.50|4,716.10"], [*right, "Time off|To use|Used"]
    page = Placed()
    for at, (one, other) in enumerate(zip(left, right, strict=True)):
        page.table([f"{one}|{other}"], (40, 150, 230, 310, 420, 500), y=200 + 13 * at, head=not at)
    page.rule(203, left=40, right=275).rule(203, left=310, right=545).rule(180, left=30, right=560)
    assert page.tables() == [left, right]


def test_labels_with_colons_over_a_picture_are_no_figure():
    page = Placed().shape(50, 180, 300, 240, picture=True)
    page.put(60, 200, "Premium:").put(200, 200, "$693").put(60, 214, "Policy number:")
    assert page.read() == ["Premium: $693", "Policy number:"]


def ragged(page):
    """Rows of cells, with a long line between each and the next."""
    for at in range(10):
        page.table(
            [f"Berth {at}|Skipper Tait of Unst|Lying afloat"], (60, 140, 260), y=200 + 30 * at
        )
        page.put(60, 215 + 30 * at, "Dues Are Paid At The Harbour Office By Noon")
    return page


def test_many_rows_that_no_table_explains_are_kept_as_printed():
    block, _ = ragged(Placed()).blocks()
    assert block.kind == "printed"
    assert "Berth 9 Skipper Tait of Unst" in " ".join(block.text.split())


def test_the_same_rows_among_arrows_are_a_diagram():
    page = ragged(Placed())
    for at in range(9):
        page.shape(120, 205 + 30 * at, 128, 213 + 30 * at, fill=NAVY, segments=4)
    assert [block.kind for block in page.blocks()] == ["figure", "paragraph"]


def test_a_long_table_of_contents_leaves_no_doubt():
    page = Placed().table([f"Chapter on tides|{3 * n + 1}" for n in range(20)], (60, 500))
    assert {block.kind for block in page.blocks()} == {"paragraph"}


def test_a_date_under_plain_heads_stays_in_its_column():
    rows = ["Terms|Due date|Instalment", "|14.05.2026|"]
    assert Placed().table(rows, (60, 300, 400)).read() == [rows]


def test_line_items_under_such_rows_stay_a_table():
    rows = ["Item|Count|Price|Sum", "Oak board|4|12.50|50.00", "Brass hinge|6|1.20|7.20"]
    page = ragged(Placed()).table(rows, (60, 260, 340, 420), y=504, head=True)
    assert page.tables() == [rows]


def test_a_short_statement_with_sparse_rows_is_no_row_of_labels():
    rows = ["Date|Payee|Debit|Credit", "2 May|Chandler|40.00|", "|Harbour||15.50"]
    page = Placed().table(rows, (60, 130, 260, 340), head=True, gap=5).rule(204, 219, left=55)
    assert page.tables() == [rows]


def test_a_footer_in_small_columns_is_no_line_item():
    rows = ["No.|Item|Price|Sum", "1|Oak board|12.50|50.00", "2|Brass hinge|1.20|7.20"]
    page = Placed().table(rows, (75, 150, 490, 550), y=680, head=True, size=8, gap=6)
    page.put(150, 722, "For berth nine", size=8)
    page.put(56, 742, "Skerry Ltd\n4 Quay Street", size=7).put(160, 742, "Board\nA. Tait", size=7)
    assert "Skerry" not in str(page.tables()[0])


def test_a_bullet_that_hangs_into_the_column_before_breaks_neither():
    page = Placed().put(50, 100, lines(4, "the ebb is what this long line is about"))
    page.put(50, 148, "the ebb\n" + lines(4, "the ebb is what this long line is about"))
    page.put(235, 100, lines(4, "the pear is what this long line is about"))
    page.put(215, 148, "•").put(235, 148, lines(5, "the pear is what this long line is about"))
    words = [word for word in " ".join(page.read()).split() if word in ("ebb", "pear")]
    assert words == ["ebb"] * 9 + ["pear"] * 9


def test_a_clause_number_stays_with_its_line_below_an_indented_table():
    page = Placed().put(110, 170, lines(3, f"{PROSE} {PROSE}"))
    page.table(["Berth|Pier 2", "Length|12 m", "Draught|2 m"], (160, 260), y=212)
    page.put(110, 262, lines(3, f"{PROSE} {PROSE}"))
    page.put(60, 304, "7.3").put(140, 304, f"Moorings {PROSE} {PROSE}")
    page.put(60, 316, lines(3, f"{PROSE} {PROSE}"))
    assert any("7.3 Moorings" in block for block in page.read())


def test_fields_side_by_side_are_read_before_the_next_heading():
    left = ["Vessel:|Skerry", "Flag:|Faroe", "Master:|Ann Holm", "Cargo:|Salt"]
    right = ["Berth:|North", "Pilot:|None", "Tug:|Puffin", "Agent:|Moss"]
    page = Placed()
    for at, (one, other) in enumerate(zip(left, right, strict=True)):
        cells = f"{one}|{other}".split("|")
        for x, cell in zip((50, 120, 330, 400), cells, strict=True):
            page.put(x, 200 + 16 * at, cell, bold=cell.endswith(":"))
    page.put(50, 278, "Remarks", size=13, bold=True).put(50, 300, f"The {PROSE} {PROSE} {PROSE}")
    text = str(page.read())
    assert text.index("Moss") < text.index("Remarks")


def test_a_footer_under_a_row_of_empty_boxes_is_not_their_values():
    page = Placed().table(["Town|County|Postcode"], (43, 303, 433), y=610, size=8)
    page.grid((40, 300, 430, 560), (600, 624)).table(["HB204|03-05-2026"], (43, 95), y=634, size=8)
    assert "HB204" not in str(page.tables())


def test_a_row_under_boxed_heads_is_their_values():
    rows = ["Town|County|Postcode", "Lerwick|Shetland|ZE1"]
    page = Placed().table(rows, (43, 303, 433), y=610, gap=10, head=True)
    assert page.grid((40, 300, 430, 560), (598, 616)).tables() == [rows]


def test_a_line_of_addresses_above_two_columns_comes_before_both():
    page = Placed().put(120, 182, "ann@example.org").put(350, 182, "tom@example.org")
    page.put(60, 200, lines(6)).put(320, 200, lines(6))
    assert "tom@example.org" in page.read()[0]


def test_a_centred_title_stays_with_the_column_that_it_was_painted_with():
    page = Placed().put(120, 182, "Ebb", bold=True).put(60, 200, lines(6))
    page.put(380, 182, "Flood", bold=True).put(320, 200, lines(6))
    assert page.read()[::2] == ["Ebb", "Flood"]
