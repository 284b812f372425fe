import base64
import random
from email.message import EmailMessage

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.mail import mailboxes, mbox
from orepipe.formats.mail.folders import MAIL_FORMATS
from orepipe.formats.mail.mime import decode_mail
from orepipe.miners.mail import Mail, find_links
from tests.support import SAMPLES

FROM = b"From a@example.org  Mon Mar  1 10:00:00 2021\n"
SAMPLE = (SAMPLES / "mail" / "jot-dev.mbox").read_bytes()


def split(folder, content):
    (folder / "a.mbox").write_bytes(content)
    faults = []
    source = Source(str(folder / "a.mbox"), "mbox", skip=faults.append)
    return list(mailboxes.Mailboxes(faults.append, faults.append).distinct_mails(source)), faults


def decoded(content, encoding=None):
    return decode_mail(mailboxes.RawMail("<1>", content, "a.mbox", 1), encoding)


@pytest.mark.parametrize("read_size", [7, 1001, 1 << 20])
def test_mails_and_their_lines_whatever_the_reads(tmp_path, monkeypatch, read_size):
    monkeypatch.setattr(mbox, "READ_SIZE", read_size)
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
    for module in (mailboxes, mbox):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 5000)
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
    assert decoded(bytes(message)) == (Mail("<1>", text, text + "\n", []), [])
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


def ids(folder, *mails, separator=FROM):
    found, faults = split(folder, b"".join(separator + mail + b"\n" for mail in mails))
    return [mail.id for mail in found], [fault.cause for fault in faults]


@pytest.mark.parametrize("separator", [b"From \r\n", b"From -\n", b"From nobody\n"])
def test_a_separator_with_no_time_before_a_private_header(tmp_path, separator):
    mails = (b"X-Account-Key: 1\nMessage-ID: <%d>\n\nhello\n" % number for number in (1, 2))
    assert ids(tmp_path, *mails, separator=separator) == (["<1>", "<2>"], [])


@pytest.mark.parametrize(
    "written",
    [
        b"(relayed) <7@a>",
        b"(by <relay@b> (twice))\n\t<7@a>",
        b"<7@a> (added by <relay@b>)",
        b"<7\r\n @a>",
        b"relayed <7@a>",
    ],
)
def test_comments_and_folding_are_no_part_of_an_id(tmp_path, written):
    assert ids(tmp_path, b"Message-ID: " + written + b"\n\nhello\n") == (["<7@a>"], [])


@pytest.mark.parametrize("written", [b"", b"<>", b"< >", b"<@>", b"(none)"])
def test_an_empty_id_is_none(tmp_path, written):
    mails = (b"Message-ID: %s\nSubject: a\n\n%d\n" % (written, number) for number in (1, 2))
    found, causes = ids(tmp_path, *mails)
    assert len(set(found)) == len(causes) == 2


def test_an_id_that_another_mail_reuses(tmp_path):
    def mail(time, body):
        return b"Message-ID: <1>\nDate: 1 Mar 2021 %s\n\n%s\n" % (time, body)

    first, other = mail(b"10:00 +0000", b"tea"), mail(b"12:00 +0000", b"jam")
    copies = mail(b"11:00 +0100", b"dGVh"), mail(b"10:05 +0000", b"tea")
    assert ids(tmp_path, first, *copies) == (["<1>"], [])
    found, causes = ids(tmp_path, first, other, first, other)
    assert len(set(found)) == len(found) == 2
    assert "another mail has its Message-ID, <1>" in causes[0]


def test_a_commit_is_a_mail_only_in_a_file_of_patches(tmp_path):
    commits = b"".join(
        b"From %s Mon Sep 17 00:00:00 2001\nFrom: b@c\nSubject: %s\n\nfix\n\n" % (digit * 40, digit)
        for digit in (b"a", b"b")
    )
    mails, faults = split(tmp_path, FROM + b"Message-ID: <1>\n\nPatches:\n\n" + commits)
    assert ([mail.content.endswith(commits) for mail in mails], faults) == ([True], [])
    assert len(split(tmp_path, commits)[0]) == 2


@pytest.mark.parametrize(("error", "expected"), [(0, "13"), (1, "13"), (-20, "123"), (9999, "123")])
@pytest.mark.parametrize("read_size", [7, 1 << 20])
def test_a_true_content_length_holds_a_mail_together(
    tmp_path, monkeypatch, error, expected, read_size
):
    monkeypatch.setattr(mbox, "READ_SIZE", read_size)
    body = b"Forwarded:\n\n" + FROM + b"Message-ID: <2>\n\nhello\n"
    first = b"Message-ID: <1>\nContent-Length: %d\n\n" % (len(body) + error) + body
    found, _ = ids(tmp_path, first, b"Message-ID: <3>\n\nbye\n")
    assert found == [f"<{number}>" for number in expected]
    assert ids(tmp_path, first)[0] == found[:-1]


def test_mail_in_a_folder_is_known_by_its_content(tmp_path):
    mail = b"Subject: a\n b\nFrom: c@d\n\nhello\n"
    files = {"07": b"damaged", "12.": mail, "2021-03": FROM + mail, "Inbox": b"From \nX-A: 1\n"}
    files |= {"Inbox.msf": b"// index", "README": b"Note: none\n", "msg.ab": mail, "x.gz": b"?"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    found = {path.rpartition("/")[2]: format for path, format in MAIL_FORMATS.find(str(tmp_path))}
    single = dict.fromkeys(("07", "12.", "msg.ab"), "maildir")
    assert found == {**single, "2021-03": "mbox", "Inbox": "mbox"}


@pytest.mark.parametrize(("plain", "body"), [("Attached.", "Attached."), ("", "In HTML.")])
def test_attachments_of_an_alternative_that_is_not_shown(plain, body):
    message = EmailMessage()
    message.set_content(plain)
    message.add_alternative("<p>In HTML.</p><p hidden>x.c</p>", subtype="html")
    message.get_payload(1).add_attachment("int y;\n", filename="y.c")
    mail, _ = decoded(bytes(message))
    assert (mail.body.strip(), mail.attachments) == (body, ["y.c", "int y;\n"])


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        (b'Format="Flowed"; DelSp=Yes', "see x.c\n> in y.c\nFrom z\n-- \nme\n"),
        (b"format=flowed", "see x .c\n> in y .c \nFrom z\n-- \nme\n"),
    ],
)
def test_flowed_lines_are_joined(parameters, expected):
    body = b"see x \n.c\n> in y \n> .c \n From z\n-- \nme\n"
    assert decoded(b"Content-Type: text/plain; " + parameters + b"\n\n" + body)[0].body == expected


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [
        ("Shift_JIS", "㈱髙".encode("cp932"), "㈱髙"),
        ("gb2312", "丂".encode("gbk"), "丂"),
        ("ks_c_5601-1987", "갂".encode("cp949"), "갂"),
        ("euckr", "갂".encode("cp949"), "갂"),
        ("latin-1", b"\x93", "“"),
        ("euc-jp", b"\xad\xa1", "①"),
        ("iso-2022-jp", b"\x1b$B-!\x1b(B", "①"),
        ("iso-2022-kr", "한".encode("iso-2022-kr"), "한"),
        ("utf-7", b"+AOk-", "é"),
        ("cp850", b"\x82", "é"),
    ],
)
def test_a_charset_means_its_windows_superset(charset, data, text):
    label, data = charset.encode(), data + b"x.c"
    subject = b"Subject: =?%s?B?%s?=\n" % (label, base64.b64encode(data))
    mail, _ = decoded(subject + b"Content-Type: text/plain; charset=%s\n\n%s" % (label, data))
    assert (mail.subject, mail.body) == (f"{text}x.c", f"{text}x.c\n")


@pytest.mark.parametrize(
    ("transfer", "body"),
    [(b"quoted-printable", b"see x= \t\n.c"), (b"base64", b"c2Vl  \nIHguYw== ")],
)
def test_spaces_that_a_gateway_added_to_encoded_lines(transfer, body):
    mail, faults = decoded(b"Content-Transfer-Encoding: " + transfer + b"\n\n" + body)
    assert (mail.body.strip(), faults) == ("see x.c", [])
