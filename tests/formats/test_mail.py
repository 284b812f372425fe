import base64
import random
from email.message import EmailMessage

import pytest

from orepipe.formats.mail import mailboxes
from orepipe.formats.mail.folders import MAIL_FORMATS
from orepipe.formats.mail.mime import decode_mail
from orepipe.formats.source import Source
from orepipe.miners.mail import find_links
from tests.support import SAMPLES

FROM = b"From a@example.org  Mon Mar  1 10:00:00 2021\n"
SAMPLE = (SAMPLES / "mail" / "jot-dev.mbox").read_bytes()


def split(folder, content):
    (folder / "a.mbox").write_bytes(content)
    faults = []
    source = Source(str(folder / "a.mbox"), "mbox", skip=faults.append)
    return list(mailboxes.distinct_mails([source], faults.append, faults.append)), faults


def decoded(content, encoding=None):
    return decode_mail(mailboxes.RawMail("<1>", content, "a.mbox", 1), encoding)


@pytest.mark.parametrize("read_size", [7, 1001, 1 << 20])
def test_mails_and_their_lines_whatever_the_reads(tmp_path, monkeypatch, read_size):
    monkeypatch.setattr(mailboxes, "READ_SIZE", read_size)
    mails, faults = split(tmp_path, SAMPLE * 3)
    lines = [n for n, line in enumerate(SAMPLE.splitlines(), 1) if line.endswith(b":00 2021")]
    assert [(mail.id, mail.line) for mail in mails] == [
        (f"<{number}@jot.example>", line) for number, line in enumerate(lines, 1)
    ]
    assert not faults


@pytest.mark.parametrize(
    "separator",
    [FROM, b"From - Mon Mar 01 10:00:00 +0000 2021\r\n", b"From A B <a@b>\n", b"From \n"],
)
def test_separators(tmp_path, separator):
    body = b"\n\nFrom the manual\nNote: 1\n\n"
    content = b"".join(separator + b"Message-Id:\n <%d>" % number + body for number in (1, 2))
    mails, faults = split(tmp_path, b"\xef\xbb\xbf" + content)
    assert ([mail.id for mail in mails], faults) == (["<1>", "<2>"], [])


def test_a_mail_with_no_id_gets_one_from_its_content(tmp_path):
    mails, faults = split(tmp_path, (FROM + b"Subject: a\n\nb\n\n") * 2 + FROM + b"Subject: c\n")
    assert len({mail.id for mail in mails}) == len(mails) == 2
    assert "no Message-ID" in str(faults[0])


def test_a_huge_mail_is_left_out_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(mailboxes, "MAX_RECORD_BYTES", 5000)
    mails, faults = split(tmp_path, FROM + b"Subject: a\n\n" + b"x" * 9000 + b"\n" + SAMPLE)
    assert (len(mails), [fault.line for fault in faults]) == (18, [1])


def test_a_maildir(tmp_path):
    for name in (".Sent/cur/3.host:2,S", "cur/1.host:2,S", "new/2.host", "tmp/4.txt", "uidlist"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = [
        (path.rpartition("/")[2][0], format) for path, format in MAIL_FORMATS.find(str(tmp_path))
    ]
    assert found == [("1", "maildir"), ("2", "maildir"), ("3", "maildir")]


def test_an_mbox_in_a_folder_named_new(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "may.mbox").touch()
    assert [format for _, format in MAIL_FORMATS.find(str(tmp_path))] == ["mbox"]


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-2022-jp", "euc-jp", "shift_jis"])
def test_mime_as_the_standard_library_writes_it(charset, transfer):
    text = "表示のためにxyz.hを直しました。" * 4
    message = EmailMessage()
    message["Subject"] = text
    message.set_content(text, charset=charset, cte=transfer)
    assert decoded(bytes(message)) == (("<1>", text, text + "\n", []), [])
    message.add_alternative("<p>other</p>", subtype="html")
    message.add_attachment(b"int x;\n", "application", "octet-stream", filename="a.c")
    message.add_attachment(b"\0\1", "image", "png", filename="b.png")
    mail, faults = decoded(bytes(message).replace(b"\n", b"\r\n"))
    assert (mail.body.strip(), mail.attachments, faults) == (text, ["a.c", "int x;\n", "b.png"], [])


@pytest.mark.parametrize(("codec", "option"), [("iso-2022-jp", None), ("cp932", "cp932")])
def test_text_that_declares_no_charset(codec, option):
    mail, _ = decoded("Subject: 件x.c\n\n本x.c".encode(codec), option)
    assert (mail.subject, mail.body) == ("件x.c", "本x.c\n")


@pytest.mark.parametrize("charset", [b"us-ascii", b"nonsense", b"hex", b"idna"])
def test_a_wrong_charset_keeps_the_names(charset):
    mail, _ = decoded(b"Content-Type: text/plain; charset=" + charset + b"\n\ncaf\xe9 x.c\n")
    assert mail.body == "caf\ufffd x.c\n"


def test_parts_whose_header_the_archive_dropped():
    part = b"--b\nContent-Transfer-Encoding: base64\n\n" + base64.b64encode(b"x.c") + b"\n--b--\n"
    assert decoded(b"Subject: a\n\nHello\n" + part)[0].body.split() == ["Hello", "x.c"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Content-Transfer-Encoding: base64\n\nc2VlIHguYyBub3cgI", "base64"),
        (b"Content-Transfer-Encoding: base64\n\n!!! see x.c", "base64"),
        (b"Content-Type: multipart/mixed; boundary=b\n\nsee x.c", "parts are missing"),
        (b"Subject: a\nsee x.c", "headers are damaged"),
        (b"Content-Type: message/rfc822\n\n" * 3000 + b"\nsee x.c", "structure"),
    ],
    ids=range(5),
)
def test_a_damaged_mail_is_reported_and_still_read(content, cause):
    mail, faults = decoded(content)
    assert "see x.c" in mail.body
    assert cause in str(faults[0])


def test_mangled_mailboxes_never_fail(tmp_path):
    rng = random.Random(6)
    pieces = [b"", b"\n", b"\r", b"\0", b"\xff", b"=?", b"*=", b"*0*=a'b'%", b";", b'"', b"\x1b$"]
    for _ in range(60):
        content = bytearray(SAMPLE)
        for _ in range(60):
            at = rng.randrange(len(content))
            content[at : at + rng.randrange(4)] = rng.choice(pieces)
        mails = [decode_mail(raw)[0] for raw in split(tmp_path, content)[0]]
        assert list(find_links(mails, {"lexer.py": "", "notes.py": ""}))


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n"])
def test_other_line_ends(tmp_path, line_end):
    clean, other = (split(tmp_path, SAMPLE.replace(b"\n", end))[0] for end in (b"\n", line_end))
    assert list(map(decode_mail, other)) == list(map(decode_mail, clean))


def test_space_after_a_header():
    assert decoded(b"Content-Transfer-Encoding: base64 \n\neC5j\n")[0].body == "x.c"
