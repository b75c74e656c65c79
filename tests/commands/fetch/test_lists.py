from pathlib import Path

import pytest

from pdfmill.commands.fetch.lists import read_list
from pdfmill.errors import ConfigError
from pdfmill.service.download.suggested_names import name_from_server

A, B = "http://127.0.0.1/a.pdf", "http://127.0.0.1/get?id=1,2;x"


def read(text, name="list.csv", encoding="utf-8", **columns):
    Path(name).write_bytes(text.encode(encoding))
    return read_list(Path(name), **columns)


def links(*arguments, **options):
    listed = read(*arguments, **options)
    assert not listed.faults
    return [(link.url, link.name) for link in listed.links]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f'url,name\n{A},"Café, Ltd"\n"{B}",b',
        f'URL;File name\r\n{A};Café, Ltd\r\n"{B}";b\r\n;\r\n',
        f"Name\tLink\nCafé, Ltd\t{A}\nb\t{B}\n",
        f'sep=;\nurl;name\n{A};Café, Ltd\n"{B}";b',
        f'Reports, March;;\n;;\n#;name;url\n#1;Café, Ltd;{A}\n\n#2;b;"{B}"',
        f' Url , NAME \n {A} , "Café, Ltd" \nUrl,NAME\n "{B}", b \n',
        f'page,pdf_url,name\n{A}/about,{A},"Café, Ltd"\n{A}/more,"{B}",b',
        f'url,name,notes\n{A},"Café, Ltd","see\n{A}"\n"{B}",b,',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert links(text, encoding=encoding) == [(A, "Café, Ltd.pdf"), (B, "b.pdf")]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"url\n{A}\n{B}\n",
        f"Reports, March\n\n  {A}  # the first\n# {A}/old\n\n{B}\xa0\n{A}\n",
        f'<{A}>\n"{B}"\u200b',
    ],
)
def test_bare_lines_keep_the_commas_in_their_urls(text, name):
    assert links(text, name) == [(A, "a.pdf"), (B, None)]


def test_columns_are_chosen_by_heading_or_by_number():
    text = f"Mirror,Source,Title\n{A}?old,{A},First"
    assert links(text, url_column="source", name_column=" TITLE") == [(A, "First.pdf")]
    assert links(f"First,{A}", name_column="1") == [(A, "First.pdf")]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (f"one,two\n{A},{A}", {}, "several columns hold URLs: one, two. .* --url-column"),
        (f"url,name\n{A},a", {"url_column": "link"}, "no column link. Its columns are: url, name"),
        (f"url,name,Name\n{A},a,b", {}, "several columns are called name"),
        (f'name,url\nfine,{A}\n"open,{A}\nnext,{A}', {}, 'line 3 opens a "'),
        ("just words\n", {}, "holds no URL"),
        ("", {}, "holds no URL"),
    ],
)
def test_a_list_that_is_unclear_is_refused_with_the_cause(text, columns, message):
    with pytest.raises(ConfigError, match=message):
        read(text, **columns)


def test_a_workbook_is_refused_with_the_cure():
    with pytest.raises(ConfigError, match="Save its sheet as CSV"):
        read("PK", "list.xlsx")


def test_a_wrong_row_is_named_and_the_others_are_kept():
    listed = read(f"url,name\nftp://127.0.0.1/a,a\n{A},Smith, J\n,none\n{A} {A},two\n{A},good")
    assert [link.name for link in listed.links] == ["good.pdf"]
    assert (list(listed.faults), listed.empty) == ([2, 3, 5], [4])
    assert "http://" in listed.faults[2]
    assert "more cells" in listed.faults[3]
    assert list(read(f"www.localhost/a.pdf\n{A}", "list.txt").faults) == [1]


def test_equal_names_are_numbered_in_the_order_of_the_list():
    text = "\n".join(f"http://127.0.0.1/{n}/{name}.pdf" for n, name in enumerate("aAa"))
    assert [name for _, name in links(text)] == ["a.pdf", "A-2.pdf", "a-3.pdf"]


def test_a_title_is_one_name_whatever_it_holds():
    text = f'url,name\n{A},"Accounts\n2023/24"\n{A}?2,../../x'
    assert [name for _, name in links(text)] == ["Accounts 2023_24.pdf", "_.._x.pdf"]


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ('attachment; filename="../x y.PDF"', "x y.PDF"),
        ("attachment; filename=cafe.pdf; filename*=UTF-8''caf%C3%A9.pdf", "café.pdf"),
        ('inline; filename="cafÃ©.pdf"', "café.pdf"),
        ("attachment; filename=annual report.pdf", "annual report.pdf"),
        ('inline; filename="café.pdf"', "café.pdf"),
        ("attachment; filename*=UTF-8''a.pdf; filename*0=b.pdf", "2408.09869.pdf"),
        ("attachment; filename*=idna''a%ff.pdf", "2408.09869.pdf"),
        ("", "2408.09869.pdf"),
    ],
)
def test_the_server_names_a_download_whose_url_does_not(disposition, name):
    url = "http://127.0.0.1/pdf/2408.09869"
    assert name_from_server(url, url, disposition) == name


def test_a_tab_separates_cells_under_a_title_too():
    assert links(f"Reports\n{B}\tFirst\n{A}\tSecond", "list.txt") == [(B, None), (A, "a.pdf")]
