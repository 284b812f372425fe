"""Runs one command, and writes its seconds, peak KiB and status to a file.

It is a process of its own because Linux starts a child's peak memory at that of its parent.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - started
peak = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)
with open(report, "w") as file:
    file.write(f"{seconds} {peak} {os.waitstatus_to_exitcode(status)}")
