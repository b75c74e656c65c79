import base64

import compressed_rtf
import pytest
from asn1crypto import cms
from PIL import Image

from pdfmill.converter.office.mail import outlook
from pdfmill.errors import DocumentError
from tests.support.fake_host import FakeHost
from tests.support.kinds import SAMPLES, mail, picture
from tests.support.office import reading

HEAD = "# Café doors\n\n**From:** Ann Orr &lt;ann@yard.example>\n\n"


def read(message):
    markdown, _, found = reading(message)
    return markdown, found


def body(html):
    markdown, codes, _ = reading(mail("The plain twin.", html))
    return markdown.removeprefix(HEAD), codes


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
    for size in ((200, 60), (700, 200)):
        message.add_related(picture("PNG", Image.new("1", size)), "image", "png", cid="<a>")
    message.add_attachment(mail("Inner."))
    files = dict(read(message)[1].files)
    assert list(files) == ["attachment.png", "Café doors.eml"]
    assert b"Inner." in files["Café doors.eml"]


def test_text_in_a_windows_charset_that_is_called_latin_1_keeps_its_euro_sign():
    message = b"From: a@b.example\r\nContent-Type: text/plain; charset=ISO-8859-1\r\n\r\n\x8012"
    assert read(message)[0].endswith("€12")


@pytest.mark.parametrize(
    "html",
    [
        "<style>p .x, b { display: none }</style><p><span class=x>999</span>",
        "<style>@media screen { #x { display: none !important } }</style>"
        "<p id=x style='display: block'>999",
        "<p style='font-size: 0'>999 <span style='font-size: 200%'>999</span>",
        "<p style='font: 0/0 a'>999",
        "<p style='color: #fff'>999",
        "<table bgcolor=navy><tr><td><font color=000080>999</table>",
        "<p style='color: transparent'>999",
        "<div style='opacity: 0'><p style='opacity: 1'>999</div>",
        "<div style='max-height: 0; overflow: hidden'><p>999</div>",
        "<p style='position: absolute; left: -9999px'>999",
        "<table><tr hidden><td>999<td>999</table>",
    ],
)
def test_text_that_a_style_hides_is_left_out(html):
    assert body(f"<p>Total 100</p>{html}") == ("Total 100", {"hidden_text"})


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td bgcolor=navy><p style='color: white'>Seen</table>",
        "<div style='background: url(a.png)'><p style='color: white'>Seen</div>",
        "<style>.b { background: #024 }</style><div class=b><a href=x style=color:#fff>Seen</a>",
        "<div style='font-size: 0'><p style='font-size: 14px'>Seen</div>",
        "<style>@media (max-width: 600px) { p { display: none } }</style><p>Seen",
        "<style>p { display: none } p.x { display: block } p:odd( {}</style><p class=x>Seen",
        "<div style='font-size: 0'><p style='font: 700 14px/0 Arial'>Seen</div>",
        "<p style='max-height: 0'>Seen",
        "<font>" * 3000 + "Seen",
    ],
    ids=lambda html: html[:50],
)
def test_text_that_only_looks_as_if_it_were_hidden_stays(html):
    assert body(html) == ("Seen", set())


def test_a_list_in_a_list_and_rows_in_a_form_keep_their_places():
    html = """<ol start=3><li>One</li><ul><li><p>Inner</ul><li>Two</ol>
        <table><form><tr><th>Item<th>Kind<th>Sum<tr><td rowspan=2>Oak<td>A<td>5
        <tr><td>B<td>6</form></table>"""
    assert body(html) == (
        "3. One\n   - Inner\n4. Two\n\n"
        "| Item | Kind | Sum |\n| --- | --- | --- |\n| Oak | A | 5 |\n|  | B | 6 |",
        set(),
    )


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("gb2312", "朱镕基 500".encode("gbk"), "朱镕基 500"),
        ("ISO-2022-JP", b"\x1b$B-!1_\x1b(B", "①円"),
        ("shift_jis", "①円".encode("cp932"), "①円"),
        ("ks_c_5601-1987", "똠방".encode("cp949"), "똠방"),
        ("us-ascii", "Zoë".encode(), "Zoë"),
    ],
)
def test_a_character_set_is_taken_as_a_browser_takes_it(label, content, text):
    subject = f"Subject: =?{label}?B?{base64.b64encode(content).decode()}?=\n"
    message = f"{subject}Content-Type: text/plain; charset={label}\n\n".encode() + content
    assert reading(message)[:2] == (f"# {text}\n\n{text}", set())


def parts(kind, *inner):
    listed = "".join(f"--=_b\n{each}\n" for each in inner)
    return f"Subject: S\nContent-Type: multipart/{kind}; boundary==_b\n\n{listed}--=_b--\n".encode()


def test_a_boundary_with_no_quotes_parts_the_mail_and_an_empty_alternative_is_passed_over():
    message = parts("alternative", "\nWe met.", "Content-Type: text/html\n\n<img src=a.png>")
    assert reading(message)[:2] == ("# S\n\nWe met.", set())


def test_an_invitation_says_when_and_where():
    event = "BEGIN:VEVENT \nDTSTART;TZID=Europe/Oslo:20260414T140000\nLOCATION:Net\n loft\\, room 2"
    message = parts("alternative", "\nCome.", f"Content-Type: text/calendar\n\n{event}\nEND:VEVENT")
    assert reading(message)[:2] == (
        "# S\n\nCome.\n\n**Start:** 2026-04-14 14:00 Europe/Oslo\n\n**Place:** Netloft, room 2",
        set(),
    )


def wrapped(content, name="smime.p7m"):
    head = f'Content-Type: application/pkcs7-mime; name="{name}"\nContent-Transfer-Encoding: base64'
    return f"{head}\n\n{base64.b64encode(content).decode()}"


def signed(content):
    inner = {"content_type": "data", "content": content}
    data = {"version": 1, "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def test_a_signed_mail_is_read_and_a_sealed_one_fails_but_never_as_an_attachment():
    inner = signed(bytes(mail("We met.", files={"a.pdf": b"%PDF"})))
    markdown, codes, found = reading(f"Subject: S\n{wrapped(inner)}".encode())
    assert (markdown, codes, found.files) == ("# S\n\nWe met.", set(), [("a.pdf", b"%PDF")])
    with pytest.raises(DocumentError, match="recipient"):
        reading(f"Subject: S\n{wrapped(b'sealed')}".encode())
    files = wrapped(b"sealed", "a.pdf.p7m"), wrapped(signed(b"%PDF"), "b.pdf.p7m")
    found = reading(parts("mixed", "\nSee these.", *files)).found
    assert found.files == [("a.pdf.p7m", b"sealed"), ("b.pdf", b"%PDF")]


def test_an_outlook_message_is_read_with_its_attachment():
    markdown, codes, found = reading((SAMPLES / "outlook.msg").read_bytes())
    assert markdown.startswith("# Acme: signed order\n\n**From:** bob@acme.example\n\n**To:** dana")
    assert markdown.endswith("Erika Mustermann has signed. See attached.")
    assert ([name for name, _ in found.files], codes) == (["invoice.pdf"], set())


@pytest.mark.parametrize(
    "rtf",
    [
        rb"{\rtf1\ansi\fromhtml1 {\*\htmltag64 <p>}\htmlrtf x\htmlrtf0 {\*\htmltag84 <b>}\'8012}",
        rb"{\rtf1\ansi {\b \'8012}{\v 999}}",
    ],
)
def test_an_outlook_message_may_keep_its_body_as_rtf(rtf, monkeypatch):
    tree = {"__substg1.0_10090102": compressed_rtf.compress(rtf)}
    monkeypatch.setattr(outlook, "_tree", lambda path: tree)
    assert reading((SAMPLES / "outlook.msg").read_bytes()).markdown == "**€12**"
