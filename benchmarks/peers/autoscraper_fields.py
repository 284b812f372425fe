"""autoscraper with the wrapper commands' input and output.

learn EXAMPLES MODEL: builds rules from each example page, with one alias for each field.
apply MODEL PAGE...: writes a line of fields for each page.
"""

import json
import sys
from pathlib import Path

from autoscraper import AutoScraper


def markup(path):
    return Path(path).read_text(encoding="utf-8-sig", errors="replace")


def learn(examples, model):
    scraper = AutoScraper()
    for line in Path(examples).read_text().splitlines():
        example = json.loads(line)
        wanted = {name: values for name, values in example["fields"].items() if values}
        scraper.build(html=markup(example["id"]), wanted_dict=wanted, update=True)
    scraper.save(model)


def apply(model, *pages):
    scraper = AutoScraper()
    scraper.load(model)
    for page in pages:
        found = scraper.get_result_exact(html=markup(page), group_by_alias=True, unique=True)
        fields = {name: [" ".join(each.split()) for each in found[name]] for name in found}
        print(json.dumps({"id": page, "fields": fields}))


{"learn": learn, "apply": apply}[sys.argv[1]](*sys.argv[2:])
