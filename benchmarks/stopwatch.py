"""`python -S stopwatch.py FIGURES COMMAND...` runs a command and writes down what it cost.

A process inherits the peak memory of the one that starts it, so this one is as small as can be.
"""

import os
import sys
import time

if __name__ == "__main__":
    figures, *command = sys.argv[1:]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - started
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(figures, "w") as file:
        print(os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, memory, file=file)
