from pathlib import Path

from PIL import Image

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.office.mail import read_mail
from pdfmill.model import Page, PdfInfo
from tests.support.fake_host import FakeHost
from tests.support.kinds import mail, picture

HEAD = "# Café doors\n\n**From:** Ann Orr &lt;ann@yard.example>\n\n"


def read(message):
    Path("file").write_bytes(bytes(message))
    found = read_mail(Path("file"), keep_hidden=False)
    return assemble([Page(1, tuple(found.pages[0]))], PdfInfo(1, structured=True)).markdown, found


def test_plain_text_keeps_its_lines_lists_quotes_and_columns():
    long = "This line is as long as those are that a mail program has wrapped"
    text = f"{long}\nfor you.\n\nFlat 12\n500 High St\n\n- *one*\n\n> Old\n\nOak   12\nAsh    7\n"
    assert read(mail(text))[0] == (
        f"{HEAD}{long} for you.\n\nFlat 12\n\n500 High St\n\n- \\*one\\*\n\n> Old\n\n"
        "```\nOak   12\nAsh    7\n```"
    )


def test_html_is_read_as_it_is_seen_and_nothing_is_loaded():
    with FakeHost() as site:
        html = f"""<link rel=stylesheet href="{site.url}/a.css">
            <div style="display: none">Unseen</div>
            <table><tr><td><img src="{site.url}/a.png"><h2>Bill</h2><p>10<sup>6</sup> at
            <s>30</s>45<o:p></o:p> <a href="javascript:x()">a</a> <a href="https://a.example">b</a>
            <table><tr><th>Item<th>Sum<tr><td>Oak<td>1,200 €</table><td>Aside</table></html>
            <div>12</div><div>500</div>"""
        markdown, found = read(mail("The plain twin.", html))
        assert not site.asked
    assert markdown == (
        f"{HEAD}## Bill\n\n10⁶ at ~~30~~ 45 a [b](https://a.example)\n\n"
        "| Item | Sum |\n| --- | --- |\n| Oak | 1,200 € |\n\nAside\n\n12\n\n500"
    )
    assert [warning.code for warning in found.warnings] == ["hidden_text"]


def test_a_forwarded_mail_and_a_pasted_screenshot_are_attachments_and_a_logo_is_not():
    message = mail()
    for size in (40, 800):
        message.add_related(picture("PNG", Image.new("1", (size, size))), "image", "png", cid="<a>")
    message.add_attachment(mail("Inner."))
    files = dict(read(message)[1].files)
    assert list(files) == ["attachment.png", "Café doors.eml"]
    assert b"Inner." in files["Café doors.eml"]


def test_text_in_a_windows_charset_that_is_called_latin_1_keeps_its_euro_sign():
    message = b"From: a@b.example\r\nContent-Type: text/plain; charset=ISO-8859-1\r\n\r\n\x8012"
    assert read(message)[0].endswith("€12")
