import re

TOKEN = re.compile(r"\[\[|\]\]|\n|[^\[\]\n]+|.")


def tokens(text):
    for match in TOKEN.finditer(text):
        yield match.start(), match.group()
