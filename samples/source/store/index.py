from collections import defaultdict

from parse.parser import links


def backlinks(notes):
    sources_of = defaultdict(set)
    for name, text in notes.items():
        for target in links(text):
            sources_of[target].add(name)
    return sources_of
