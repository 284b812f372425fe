from tests.cli.contract import Contract
from tests.support import SAMPLES

ORDERS = SAMPLES / "orders.jsonl"
CONTRACT = Contract(["--min-support", "10%", "--block-size", "150"], ORDERS.read_bytes())
