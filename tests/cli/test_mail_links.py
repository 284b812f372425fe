import mailbox

import pytest

from tests.cli.contract import Contract
from tests.support import SAMPLES, orepipe

MBOX = SAMPLES / "mail" / "jot-dev.mbox"
LABELS = SAMPLES / "mail" / "labels.jsonl"
SOURCE = ("--source", SAMPLES / "source")
CONTRACT = Contract(SOURCE, MBOX.read_bytes(), format="mbox", extension=".mbox", empty_results=9)

EXPECTED = {
    "main.py": [16],
    "parse/lexer.py": [1, 2, 3, 6],
    "parse/parser.py": [1, 2, 3, 5, 11],
    "parse/util.py": [4, 5],
    "store/index.py": [9, 10, 11],
    "store/notes.py": [7, 8, 9, 10, 12],
    "store/util.py": [7, 8],
    "web/page.py": [13, 14, 15],
    "web/server.py": [12, 13, 15, 16],
}


def links(*arguments, **options):
    return orepipe("mail-links", *SOURCE, *arguments, **options)


def numbers(outcome):
    return {
        record["id"]: sorted(int(id[1:].partition("@")[0]) for id in record["items"])
        for record in outcome.records
    }


def test_mbox_and_maildir_alike(tmp_path):
    maildir = mailbox.Maildir(tmp_path / "box")
    for piece in MBOX.read_bytes().split(b" 2021\n")[1:]:
        maildir.add(piece)
    assert numbers(links(tmp_path / "box")) == EXPECTED
    assert numbers(links(MBOX, SAMPLES / "mail", tmp_path / "box")) == EXPECTED


def test_evidence():
    record = links(MBOX, "--to", "evidence", "--weights", "1/4,.25,0.25,1/4", "--bias", "-1/4")
    assert [each for each in record.records if each["mail"] == "<6@jot.example>"] == [
        {
            "file": "parse/lexer.py",
            "mail": "<6@jot.example>",
            "title": "lexer.pyの修正",
            "confidence": 0.25,
            "evidence": [
                {"kind": "subject", "files": 1, "line": "lexer.pyの修正"},
                {
                    "kind": "prose",
                    "files": 1,
                    "line": "全角の括弧を読めるようにlexer.pyを直しました。",
                },
            ],
        }
    ]


def test_candidates_are_kept_on_request():
    assert not any(numbers(links(MBOX, "--bias", "-1")).values())
    assert numbers(links(MBOX, "--bias", "-1", "--candidates")) == EXPECTED


def test_one_broken_mail_loses_no_other():
    broken = b"From a@example.org  Mon Mar  1 10:00:00 2021\n\xff\0 not headers\n\n"
    outcome = links(stdin=broken + MBOX.read_bytes())
    assert numbers(outcome) == EXPECTED
    assert "<stdin>:1: this is not a mail" in outcome.stderr


def test_a_file_that_is_not_mail_is_refused():
    assert "labels.jsonl:1: this is not a mail" in links(LABELS, status=1).stderr


def test_fitted_weights_can_be_given_again():
    fitted = links(MBOX, "--fit", LABELS)
    assert 8 not in numbers(fitted)["store/notes.py"]
    assert links(MBOX, *fitted.stderr.split()[-4:]).stdout == fitted.stdout


def test_labels_in_a_spreadsheet(tmp_path):
    header, *rows = links(MBOX, "--to", "csv").text.splitlines()
    answers = [
        f"{'No' if 'notes.py,<8@' in row else 'YES' if '<1@' in row else ''},{row}" for row in rows
    ]
    (tmp_path / "labels.csv").write_text("\n".join([f"OK,{header}", *answers, "no,gone.py,1"]))
    said = links(MBOX, "--fit", tmp_path / "labels.csv").stderr
    assert "1 of 4 labels" in said
    assert "fitted to 3 labels" in said


@pytest.mark.parametrize(
    "options",
    [
        ("--weights", "1,2,3"),
        ("--bias", "nan"),
        ("--bias", "1/0"),
        ("--fit", LABELS, "--bias", "0"),
    ],
)
def test_wrong_usage(options):
    assert options[0] in links(MBOX, *options, status=2).stderr
