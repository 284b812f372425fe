"""What word-features writes, from a regular expression and a Counter.

Usage: counter_contexts.py DOCUMENTS.jsonl LONGEST_NGRAM
"""

import json
import re
import sys
from collections import Counter, defaultdict

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\n")
NUMBER = re.compile(r"\b\d[\d.,]*\b")
TOKEN = re.compile(r"\w+|\S")

longest = int(sys.argv[2])
grams = Counter()
with open(sys.argv[1], encoding="utf-8") as lines:
    for line in lines:
        for sentence in SENTENCE_END.split(NUMBER.sub("0", json.loads(line)["text"].lower())):
            words = TOKEN.findall(sentence)
            for length in range(2, longest + 1):
                grams.update(zip(*(words[at:] for at in range(length)), strict=False))

contexts = defaultdict(dict)
for gram, count in grams.most_common():
    for at, word in enumerate(gram):
        if word.isalpha():
            contexts[word][" ".join((*gram[:at], "_", *gram[at + 1 :]))] = count

for word in sorted(contexts):
    print(json.dumps({"id": word, "items": contexts[word]}, separators=(",", ":")))
