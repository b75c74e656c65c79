"""Tables whose sections are framed one by one."""

from tests.converter.layout.tables.placed import Placed

XS = [95, 195, 245, 295, 345, 395]
HEAD = "Boat|North|South|East|West"
SAIL = ["Skua|12|40|3|8", "Tern|7|31|5|9"]
MOTOR = ["Gull|9|26|4|2", "Swan|6|11|1|7"]


def framed(page, rows, y):
    page.table(rows, xs=[x + 5 for x in XS], y=y + 11, gap=5)
    return page.grid(XS, range(y, y + 15 * len(rows) + 1, 15))


def test_sections_with_no_head_of_their_own_share_the_first():
    page = framed(Placed(), [HEAD, *SAIL], 200).put(95, 265, "Motor boats")
    assert framed(page, MOTOR, 270).read() == [[HEAD, *SAIL, "Motor boats||||", *MOTOR]]


def test_a_grid_with_its_own_head_is_another_table():
    page = framed(Placed(), [HEAD, *SAIL], 200).put(95, 265, "Motor boats")
    years = ["Boat|2021|2022|2023|2024", *MOTOR]
    assert framed(page, years, 270).tables() == [[HEAD, *SAIL], years]


def test_a_long_cell_over_columns_of_amounts_is_their_head():
    question = "\n".join(["Shall the board", *["dredge the basin"] * 5])
    page = Placed().put(100, 190, "Ward").put(200, 130, question)
    page.table(["|Yes|No", "Quay|12|40", "Mill|7|31"], xs=(100, 200, 250), y=211, gap=5)
    page.grid([95, 195, 295], [115, 200]).grid([95, 195, 245, 295], [200, 215, 230, 245])
    [table] = page.blocks()
    assert table.header_rows == 1
