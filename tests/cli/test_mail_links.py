import mailbox
import subprocess

import pytest

from tests.cli.contract import Contract
from tests.support import SAMPLES, jsonl, orepipe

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
    assert "main.py:1: this is not a mail" in links(SOURCE[1] / "main.py", status=1).stderr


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


def mailbox_of(*mails):
    return "".join(
        f"From a@b Mon Mar  1 10:00:00 2021\nMessage-ID: <{number}@b>\n{mail}\n\n"
        for number, mail in enumerate(mails, 1)
    ).encode()


def linked(*mails, options=()):
    found = numbers(links(*options, stdin=mailbox_of(*mails)))
    return {file: ids for file, ids in found.items() if ids}


def test_a_recurring_post_counts_once_for_each_file():
    bugs = "".join(f"Bug {letter} is open.\n" for letter in "abcdefghijklmnopqrstuvwxyz")
    posts = [
        f"From: Tracker <t1@b>\nSubject: Open bugs, 28 Feb\n\n{bugs}lexer.py hangs",
        f"From: Tracker <t2@b>\nSubject: [dev] Open bugs, 7 March\n\n{bugs}lexer.py hangs\nNew",
        f"From: Tracker <t2@b>\nSubject: Open bugs, 14 March\n\n{bugs}lexer.py hangs\nmain.py too",
    ]
    assert linked(*posts) == {"parse/lexer.py": [1], "main.py": [3]}
    assert linked(*posts, options=["--keep-repeats"])["parse/lexer.py"] == [1, 2, 3]


def test_a_short_post_repeats_if_only_its_dates_and_numbers_change():
    post = "From: cron@b\nSubject: Build {0}\n\nRun on {1} 2021.\n{0} warnings:\nsee lexer.py"
    posts = post.format(8, "Sun Feb 28"), post.format(11, "Mon Mar 1")
    assert linked(*posts) == {"parse/lexer.py": [1]}


@pytest.mark.parametrize(
    "second",
    [
        "From: bob@b\nSubject: r1 v1\n\n{}",
        "From: ann@b\nSubject: r1 v1\nIn-Reply-To: <1@b>\n\n{}",
        "From: ann@b\nSubject: r1 v2\n\n{}",
        "From: ann@b\nSubject: r2 v1\n\nAnother log message\n{}",
    ],
)
def test_replies_new_versions_and_other_commits_are_no_repeats(second):
    body = "Author: ann\nModified:\nlexer.py\nTo leave the list, write to its owner."
    first = f"From: ann@b\nSubject: r1 v1\n\n{body}"
    assert linked(first, second.format(body)) == {"parse/lexer.py": [1, 2]}


def test_the_output_is_no_source_file_and_utf_16_is_text(tmp_path):
    line = "IDS_GREETING caption of the main window"
    (tmp_path / "app.rc").write_text(line, encoding="utf-16")
    (tmp_path / "out.jsonl").touch()
    options = "--source", tmp_path, "--candidates", "-o", tmp_path / "out.jsonl"
    orepipe("mail-links", *options, stdin=mailbox_of(f"\n{line}"))
    assert (tmp_path / "out.jsonl").read_text().startswith('{"id":"app.rc","items":["<1@b>"],')
    assert (tmp_path / "out.jsonl").read_text().count("\n") == 1


def items_of(outcome):
    return {record["id"]: record["items"] for record in outcome.records if record["items"]}


ISSUES = [
    {"id": "a", "text": "The tokens of lexer.py are off.\nBy one."},
    {"number": 7, "title": "Slow index.py", "body": None, "author": {"login": "stale[bot]"}},
    {"number": 8, "title": "Hangs", "body": "Why?", "comments": [{"body": "See server.py first."}]},
]


def test_issues_from_a_pipe_a_file_and_a_folder(tmp_path):
    (tmp_path / "issues.jsonl").write_bytes(jsonl(ISSUES))
    outcome = links(stdin=ISSUES * 2)
    assert [record for record in outcome.records if record["items"]] == [
        {
            "id": "parse/lexer.py",
            "items": ["a"],
            "titles": {"a": "The tokens of lexer.py are off."},
        },
        {"id": "store/index.py", "items": ["7"], "titles": {"7": "Slow index.py"}},
        {"id": "web/server.py", "items": ["8"], "titles": {"8": "Hangs"}},
    ]
    assert links(tmp_path).stdout == links(tmp_path / "issues.jsonl").stdout == outcome.stdout


def test_documents_with_other_keys_or_a_shared_id():
    chat = [{"ts": 1.5, "says": "lexer.py is broken"}, {"ts": 1.5, "says": "main.py is too"}]
    assert "<stdin>:1: expected a document" in links(stdin=chat, status=1).stderr
    assert "--id-key is only for JSONL" in links(MBOX, "--id-key", "ts", status=2).stderr
    outcome = links("--id-key", "ts", "--text-key", "says", stdin=chat)
    assert items_of(outcome) == {"parse/lexer.py": ["1.5"], "main.py": ["<stdin>:2"]}
    assert "another record has the id 1.5" in outcome.stderr


def test_exclude_by_subject_or_sender():
    kept = links("--exclude", r"\[BOT\]$", "--exclude", "^hang", stdin=ISSUES)
    assert items_of(kept) == {"parse/lexer.py": ["a"]}
    mail = b"From: =?utf-8?q?Z=C3=B6e?= <z@a>\nMessage-ID: <1@a>\n\nSee lexer.py now.\n"
    assert items_of(links(stdin=mail)) and not items_of(links("--exclude", "Zöe", stdin=mail))
    assert "--exclude must be a regular expression" in links("--exclude", "(", status=2).stderr


def git_in(folder):
    def git(*arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@b.example", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", "-C", folder, *who, *arguments])

    git("init", "-q")
    return git


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    git = git_in(folder)
    (folder / "lib").mkdir()
    hashes = []
    for message, files in [
        ("Start\n\ncommit 0123456789 was elsewhere", ["util.c", "config"]),
        ("Add a helper", ["lib/util.c", "lib/io.c", "größe.c", "lib/größe.c"]),
        ("Mend io.c", ["lib/io.c"]),
    ]:
        for file in files:
            (folder / file).write_bytes(b"caf\xe9 %d\n" % len(hashes))
        git("add", ".")
        git("commit", "-qm", message)
        hashes.append(git("rev-parse", "HEAD").decode().strip())
    return folder, git, hashes


@pytest.mark.parametrize(
    "options",
    [
        "--name-only",
        "--name-status --decorate",
        "--numstat",
        "--stat --format=fuller",
        "-p",
        "-p --format=email",
    ],
)
def test_git_log_with_its_hashes(repository, options):
    folder, git, (first, second, third) = repository
    outcome = orepipe("mail-links", "--source", folder, stdin=git("log", *options.split()))
    assert outcome.stderr == "" and items_of(outcome) == {
        "config": [first],
        "util.c": [first],
        "lib/util.c": [second],
        "größe.c": [second],
        "lib/größe.c": [second],
        "lib/io.c": [third, second],
    }
    assert outcome.records[0]["titles"][first].endswith("Start")


def test_git_log_as_powershell_saves_it(repository):
    folder, git, _ = repository
    log, command = git("log", "--name-only"), ("mail-links", "--source", folder)
    text = log if isinstance(log, str) else log.decode()
    expected = orepipe(*command, stdin=log).records
    assert orepipe(*command, stdin=text.replace("\n", "\r\n").encode("utf-16")).records == expected


def test_git_log_with_nuls_is_refused(repository):
    folder, git, _ = repository
    run = orepipe("mail-links", "--source", folder, stdin=git("log", "--name-only", "-z"), status=1)
    assert "leave out git's -z" in run.stderr


def test_a_summary_is_a_subject(tmp_path):
    (tmp_path / "core.py").write_text("x = 1")
    issue = '{"id": "A-1", "summary": "Bug in core.py", "description": "It fails."}'
    assert items_of(orepipe("mail-links", "--source", tmp_path, stdin=issue)) == {
        "core.py": ["A-1"]
    }


def test_the_evidence_for_a_top_file_is_a_line_of_the_log(repository):
    folder, git, _ = repository
    log = git("log", "--name-only")
    found = orepipe("mail-links", "--source", folder, "--to", "evidence", stdin=log).records
    assert [it["evidence"][0]["line"] for it in found if it["file"] == "util.c"] == ["util.c"]


def test_copies_that_git_ignores_are_no_part_of_the_source(tmp_path):
    for file in ("src/core.py", "build/lib/core.py", "src/core.pyc"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).touch()
    (tmp_path / ".gitignore").write_text("build/\n*.pyc\n")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    issue = [{"id": "7", "text": "core.py crashes"}]
    for folder, file in ("", "src/core.py"), ("src", "core.py"), ("build/lib", "core.py"):
        found = orepipe("mail-links", "--source", tmp_path / folder, stdin=issue).records
        assert [(each["id"], each["items"]) for each in found] == [(file, ["7"])]


@pytest.mark.parametrize(
    "options", ["--name-only", "--name-status", "--stat", "-p --stat --summary --format=email"]
)
def test_a_commit_is_not_linked_to_namesakes_in_a_source_below_the_top(tmp_path, options):
    git = git_in(tmp_path)
    files = "src/db/io.c io.c src/web/io.c src/db/t/run.c src/web/t/run.c gone/io.c".split()
    for file in files:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(str(files.index(file)))
        git("add", ".")
        git("commit", "-qm", f"Step {files.index(file)}")
    git("mv", "gone", "src/www")
    git("commit", "-qm", "Move")

    def linked(*more):
        log = git("log", *options.split(), *more)
        found = orepipe("mail-links", "--source", tmp_path / "src/db", stdin=log).records
        return {each["id"]: [it[-1] for it in each.get("titles", {}).values()] for each in found}

    assert linked() == {"io.c": ["0"], "t/run.c": ["3"]}
    assert linked("--relative=src/db")["t/run.c"] == ["3"]


def history_in(folder, *steps):
    """Each step is a commit: `a.c` adds a file, `-a.c` deletes it, and `a.c>b.c` moves it."""
    git = git_in(folder)
    for number, step in enumerate(steps):
        for change in step.split():
            old, _, new = change.lstrip("-").rpartition(">")
            (folder / new).parent.mkdir(parents=True, exist_ok=True)
            if old or change[0] == "-":
                git(*(("mv", old, new) if old else ("rm", "-q", new)))
            else:
                (folder / new).write_text(f"{number} {new.encode().hex()}")
        git("add", ".")
        git("commit", "-qm", f"Step {number}")
    return git


@pytest.mark.parametrize("options", ["--name-only", "--name-status", "--stat", "-p --format=email"])
@pytest.mark.parametrize(
    "steps, expected",
    [
        (["t/io.c", "io.c", "-io.c"], {"t/io.c": "0"}),
        (["io.c", "t/io.c", "-io.c"], {"t/io.c": "1"}),
        (["io.c", "t/io.c", "-t/io.c"], {"io.c": "0"}),
        (["src/t/io.c", "t/io.c", "-t/io.c"], {"src/t/io.c": "0"}),
        (["t/io.c", "io.c", "-io.c", "t/io.c>u/io.c"], {"u/io.c": "30"}),
        (["io.c", "io.c>gc.c", "t/io.c"], {"gc.c": "1", "t/io.c": "2"}),
        (["io.c", "io.c>src/io.c"], {"src/io.c": "10"}),
        (["io.c", "-io.c src/io.c"], {"src/io.c": "10"}),
        (["io.c", "t/io.c", "io.c>src/io.c"], {"src/io.c": "20", "t/io.c": "1"}),
        (["io.c gc.c", "-io.c", "src/io.c"], {"gc.c": "0", "src/io.c": "210"}),
    ],
)
def test_history_tells_a_move_from_a_namesake(tmp_path, options, steps, expected):
    log = history_in(tmp_path, *steps)("log", *options.split())
    found = orepipe("mail-links", "--source", tmp_path, stdin=log).records
    assert {
        it["id"]: "".join(each[-1] for each in it["titles"].values()) for it in found
    } == expected


def test_mails_about_a_deleted_file_are_not_about_its_namesake(tmp_path):
    history_in(tmp_path, "t/io.c io.c gc.c old/gc.c", "-io.c -old/gc.c")
    texts = ["Mend io.c:\n--- a/io.c\n+++ b/io.c", "See old/gc.c", "See io.c", "t/io.c, a/io.c"]
    found = orepipe("mail-links", "--source", tmp_path, stdin=[{"text": each} for each in texts])
    assert items_of(found) == {"t/io.c": ["3", "4"]}


def test_a_namesake_that_is_not_committed_yet_may_be_the_moved_file(tmp_path):
    log = history_in(tmp_path, "io.c gc.c", "-io.c")("log", "--name-only")
    (tmp_path / "src").mkdir()
    (tmp_path / "src/io.c").touch()
    assert len(items_of(orepipe("mail-links", "--source", tmp_path, stdin=log))["src/io.c"]) == 2


def test_plain_git_log_links_by_its_messages(repository):
    folder, git, hashes = repository
    outcome = orepipe("mail-links", "--source", folder, stdin=git("log"))
    assert items_of(outcome) == {"lib/io.c": [hashes[2]]}
    assert "plain git log" in links(stdin=git("log", "--oneline"), status=1).stderr


def test_the_map_shows_subjects():
    options = "--min-attributes 1 --to svg".split()
    picture = orepipe("fca-lattice", *options, stdin=links(stdin=ISSUES).stdout).text
    assert ">Slow index.py</text>" in picture and ">store/index.py (1/1)</text>" in picture
