"""frostwork with selectors that were written for one site: SITE PAGE..."""

import json
import sys
from pathlib import Path

import frostwork

SELECTORS = {
    "book-booksamillion": {
        "title": "h2::text",
        "author": "h3.author a::text",
        "isbn_13": '//li[contains(., "ISBN-13")]/text()',
        "publication_date": '//li[contains(., "Date")]/text()',
        "publisher": '//li[contains(., "Publisher")]/text()',
    },
    "job-dice": {
        "title": '//dt[contains(., "Title:")]/following-sibling::dd/text()',
        "company": "div.job_overview a::text",
        "location": "li.location::text",
        "date_posted": '//dt[contains(., "Date:")]/following-sibling::dd/text()',
    },
}

if __name__ == "__main__":
    site, *paths = sys.argv[1:]
    page = frostwork.Page()
    for name, selector in SELECTORS[site].items():
        page.field_all(name, selector)
    for path in paths:
        found = page.extract(Path(path).read_bytes()).to_dict()
        fields = {
            n: [" ".join(e.split()) for e in texts if e.strip()] for n, texts in found.items()
        }
        print(json.dumps({"id": path, "fields": fields}))
