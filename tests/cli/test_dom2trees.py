from tests.cli.contract import Contract
from tests.support import SAMPLES, jsonl

CONTRACT = Contract(
    options=["--text"],
    input=jsonl(
        {"id": page.name, "html": page.read_text()}
        for page in sorted((SAMPLES / "reviews").glob("*.html"))
    ),
)
