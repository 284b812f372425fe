import random
import re
from email.utils import parseaddr
from fractions import Fraction

import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.mail import Mail, Model, find_links, fit_model
from orepipe.miners.mail.line_index import bloom_filter, find_lines, index_lines
from orepipe.miners.mail.name_filter import find_tails, make_filter
from orepipe.miners.mail.repeats import post_of

QUARTERS = Model([Fraction(1, 4)] * 4, Fraction(-1, 4))
LOOP = "while (temp < size) {\n\tprocess_data(&input_array);\n\tcount++;\n}\n"


def evidence(body, files, subject=""):
    """The initials of each file's kinds of evidence."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    return {
        link.file: "".join(kind for kind, rivals in zip("spcq", link.rivals, strict=True) if rivals)
        for link in find_links([Mail("m", subject, body)], files, candidates=True)
    }


def test_the_worked_example():
    files = {"m1.h": "", "m2.h": LOOP, "m3.h": "static int read_input_html(void);", "m4.h": ""}
    body = (
        "I changed m2.h as follows.\n"
        '| #include "m1.h"\n| #include "m3.h"\n| #include "m4.h"\n'
        "| while(temp<size){\n| process_data(&input_array);\n"
        "> static int read_input_html(void);\n"
    )
    mails = [Mail("d1", "About m3.h", body)]
    found = [str(link.confidence) for link in find_links(mails, files, QUARTERS, candidates=True)]
    assert found == ["-1/6", "1/8", "5/24", "-1/6"]
    assert [link.file for link in find_links(mails * 3, files, QUARTERS)] == ["m2.h", "m3.h"]


def test_a_confidence_of_exactly_zero_is_no_link():
    model = Model([Fraction("0.1"), Fraction("0.2"), 0, 0], Fraction("-0.3"))
    assert list(find_links([Mail("m", "a.c", "See a.c")], {"a.c": ""}, model)) == []


def test_a_mail_that_names_hundreds_of_files_links_only_its_subject():
    files = {f"f{number}.c": "" for number in range(329)}
    links = find_links([Mail("m", "f7.c", "\n".join(files))], files)
    assert [(link.file, link.rivals) for link in links] == [("f7.c", (1, 329, 0, 0))]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("Look at x.c.", "p"),
        ("> > I think (x.c) is wrong;", "p"),
        ("In x.c, the call of f(x) gives a wrong value when n == 0.", "p"),
        ("- x.c leaks memory\n- and more", "p"),
        ("ファイルx.cを次のように修正しました;", "p"),
        ("...x.c's second half", "p"),
        ('  Ann> #include "x.c"', "c"),
        ('load("x.c");', "c"),
        ("gcc -c x.c", "c"),
        ("x.c:12: this value is never used at all", "c"),
        ('  File "x.c", line 3, in main', "c"),
        ("--- x.c.orig\tMon Jan 1", "c"),
        ("@@ -1,3 +1,3 @@\n a\n\n+see the notes in x.c for more\n", "c"),
        ("> @@ -1 +1 @@\n> -a\n> +see the notes in x.c for more\n", "c"),
        ("@@ -1 +1 @@\n-a\n+b\n  and then x.c needs the same change\n", "p"),
        ("*** 1,2 ****\n  a\n! see the notes in x.c for more\n", "c"),
        ("3c3\n< see the notes in x.c for more\n", "c"),
        ("```\nsee the notes in x.c for more\n```\n", "c"),
        ("```\na\n```\nand x.c is the other one", "p"),
    ],
)
def test_prose_and_code(body, kind):
    assert evidence(body, ["x.c"]) == {"x.c": kind}


@pytest.mark.parametrize(
    "text", ["ax.c", "x.cc", "my-x.c", "a.x.c", ".x.c", "x.c.in", "x.c++", "X.C"]
)
def test_part_of_a_longer_name_is_not_the_name(text):
    assert evidence(f"See {text} now", ["x.c"]) == {}


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("util.c", []),
        ("net/util.c", ["src/net/util.c"]),
        ("C:\\work\\src\\db\\util.c", ["src/db/util.c"]),
        ("../db/util.c and again util.c", ["src/db/util.c"]),
        ("db/util.c, net/util.c, util.c", ["src/db/util.c", "src/net/util.c"]),
        ("other/util.c", []),
        ('File "/usr/lib/python3/dist-packages/net/util.c", line 3', ["src/net/util.c"]),
        ("C:\\Lib\\site-packages\\db\\util.c", ["src/db/util.c"]),
        ("app/node_modules/other/util.c", []),
        ("util.c has\n" + LOOP, ["src/net/util.c"]),
        ("+++ b/util.c", ["util.c"]),
        ("sys/types.h", []),
        ("types.h/my-file.c", ["inc/types.h", "my-file.c"]),
        ("the config says", []),
        ("in bin/config", ["bin/config"]),
        ("the Makefile and the TITLE", ["Makefile"]),
        ("これは解析.cです", ["解析.c"]),
    ],
)
def test_which_file_a_name_means(body, meant):
    paths = "src/db/util.c util.c inc/types.h my-file.c bin/config Makefile doc/TITLE 解析.c"
    files = dict.fromkeys(paths.split(), "") | {"src/net/util.c": LOOP}
    assert sorted(evidence(body, files)) == meant


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        *((f"in {mark}name.py{mark}.", ["name.py"]) for mark in "_ __ ___ * ** ` ~~".split()),
        *((f"in {mark}my_pkg/util.py{mark}", ["my_pkg/util.py"]) for mark in ("_", "~~")),
        ("_name.py is wrong,\nas is my_file.py_", ["my_file.py", "name.py"]),
        ("___init__.py_", ["pkg/__init__.py"]),
        ("__init__.py and _name.py_", ["name.py", "pkg/__init__.py"]),
        ("_name.py and __init__.py_", ["name.py", "pkg/__init__.py"]),
        ("__file.py_", ["_file.py"]),
        ("_file.py calls dgemm_", ["_file.py"]),
        (r"my\_file.py", ["my_file.py"]),
        (r"_my\_file\.py_", ["my_file.py"]),
        (r"\_\_init\_\_.py", ["pkg/__init__.py"]),
        (r"my\_pkg/util.py", ["my_pkg/util.py"]),
        (r"app/\[id\]/util.py", ["app/[id]/util.py"]),
        (r"C:\work\pkg\__init__.py", ["pkg/__init__.py"]),
        (r"other\_name.py", []),
        ("_name.py", []),
        ("name.py_", []),
        ("_name.py\n\ndgemm_", []),
        ("_name.py_old_", []),
    ],
)
def test_names_in_markdown(body, meant):
    paths = "name.py my_file.py _file.py file.py pkg/__init__.py my_pkg/util.py app/[id]/util.py"
    assert sorted(evidence(body, paths.split())) == meant


def test_escapes_do_not_move_a_name_to_another_line():
    body = r"a\_b " * 40 + '\nload("my\\_file.py");'
    assert evidence(body, ["my_file.py"]) == {"my_file.py": "c"}


@pytest.mark.parametrize("marks", ["_", "_a ", "a_ ", "\\_", "\\", "~"])
def test_a_flood_of_marks(marks):
    assert list(evidence(marks * 100_000 + " _x.c_", ["x.c"])) == ["x.c"]


@pytest.mark.parametrize("folder", ["[id]", "(shop)", "@modal/$slug", "My Files", "größe", "解析"])
@pytest.mark.parametrize("top", ["app/", ""])
def test_a_folder_may_have_any_letters(top, folder):
    path = f"{top}{folder}/page.tsx"
    files = dict.fromkeys(["page.tsx", "app/page.tsx", path, f"web/{folder}/page.tsx"], "")
    for written in (path, f"({path})", path.replace("/", "\\")):
        assert list(evidence(f"It fails in {written} now", files)) == [path]


@pytest.mark.parametrize("prefix", ["", "> ", "| ", "+", "-", "! ", "> >| +", "  Ann> "])
def test_quotes_behind_marks(prefix):
    body = "".join(prefix + line for line in LOOP.replace("\t", "  ").splitlines(keepends=True))
    files = {"a.c": LOOP.replace("\n", "\r\n"), "b.c": "process_data(&input_array);"}
    assert evidence(body, files) == {"a.c": "q"}


def test_boilerplate_is_no_quote():
    licence = "This program comes with no warranty at all."
    assert evidence(licence, {f"{number}.c": licence for number in range(11)}) == {}
    imports = "#include <stdio.h>\n#include <stdlib.h>\n"
    assert evidence(imports, {"a.c": imports}) == {}


def test_the_index_agrees_with_comparing_all_pairs():
    rng = random.Random(4)
    files = {
        f"file{number}.c": "\n".join(
            f"value_{number}_{line} = compute(input);" for line in range(9)
        )
        for number in range(40)
    }
    lines = [line for text in files.values() for line in text.splitlines()]
    for _ in range(200):
        subject, prose = (rng.sample(list(files), rng.randrange(3)) for _ in range(2))
        code, quoted = (
            rng.sample(list(files), rng.randrange(3)),
            rng.sample(lines, rng.randrange(4)),
        )
        body = [f"Please have a look at {name}" for name in prose]
        body += [f'#include "{name}"' for name in code]
        body += [rng.choice(">|+-") + line for line in quoted]
        rng.shuffle(body)
        holders = [name for name, text in files.items() if set(text.splitlines()) & set(quoted)]
        expected = {
            name: sum(Fraction(1, 4 * len(kind)) for kind in kinds) - Fraction(1, 4)
            for name in files
            if (kinds := [kind for kind in (subject, prose, code, holders) if name in kind])
        }
        mail = Mail("m", " ".join(subject), "\n".join(body))
        links = find_links([mail], files, QUARTERS, candidates=True)
        assert {link.file: link.confidence for link in links} == expected


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("truth", [Model(), Model((0.4, 0.3, 0.2, 0.1), -0.2537)])
def test_fitting_recovers_the_weights(truth, noise):
    rng = random.Random(5)
    counts = [0] * 8 + [1, 1, 2, 2, 3, 4, 6, 9, 14, 20, 40]
    pairs = [tuple(rng.choices(counts, k=4)) for _ in range(4000)]
    fitted = fit_model(
        [(pair, truth.confidence(pair) + rng.gauss(0, noise) > 0) for pair in pairs if any(pair)]
    )
    tolerance = 0.05 if noise else 0.02
    assert fitted.weights == pytest.approx(list(map(float, truth.weights)), abs=tolerance)
    assert fitted.bias == pytest.approx(float(truth.bias), abs=tolerance / 3)


def test_fitting_needs_both_answers():
    with pytest.raises(DataError, match="both right and wrong"):
        fit_model([((1, 0, 0, 0), True)])


def random_texts(pieces, count=3000):
    draw = random.Random(0)
    return ["".join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(count)]


def test_a_sender_is_named_as_the_email_package_names_it():
    pieces = ["Ann", "é-1", "a.b+c", " ", " Lee", "a@b.c", " <a@b>", " (A B)", *'.,"@\n']
    for sender in filter(None, random_texts(pieces, 30_000)):
        name, address = parseaddr(sender)
        assert post_of(Mail("1", sender=sender)).series[0] == (name or address or sender)


def test_lines_have_one_checksum_if_only_digits_blanks_and_dates_differ():
    sums = {}
    for line in random_texts(["a", "B", "é", "\0", " ", "\t", "\r", "19", "7", " May "]):
        words = line.lower().replace("may", "") if re.search(r"\d{4}", line) else line
        found = tuple(post_of(Mail("1", body=f"{line}\n\n{line}", sender="a")).lines)
        assert sums.setdefault(re.sub(r"[\d \t\r]", "", words), found) == found
    assert sums[""] == () and len(set(sums.values())) == len(sums)


def test_the_filter_passes_every_tail():
    tails = [b"R", b"io.c", b".c", b"a_b"]
    flags = make_filter(tails)
    for text in map(str.encode, random_texts(["R", "io", "c", ".", ".c", " ", "_", "a_b", "é"])):
        found = find_tails(flags, text)
        for tail in tails:
            for each in re.finditer(rb"(?<!\w)%s_*(?!\w)" % re.escape(tail), text):
                assert each.span() in found


def test_every_line_of_the_source_is_found_and_no_other():
    lines = sorted({f"lines{each}" for each in random_texts(["a", "b", "1", "(x)", "long_name"])})
    fingerprints, holders = index_lines(each.encode() for each in lines[::2])
    flags = bloom_filter(fingerprints)
    for number, line in enumerate(lines):
        found = find_lines(fingerprints, flags, f"> {' é'.join(line)}\r\n".encode())
        expected = [] if number % 2 else [(len(line), [number // 2])]
        assert [(size, list(holders[first:last])) for _, size, first, last in found] == expected
