"""Parses every message in a folder of mboxes, and prints how many distinct ids there are."""

import mailbox
import sys
from pathlib import Path

boxes = map(mailbox.mbox, sorted(Path(sys.argv[1]).iterdir()))
print(len({message["Message-ID"] for box in boxes for message in box}))
