"""Time whole commands, as users run them."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
EARSAY = Path(sys.executable).with_name("earsay")


def timed(*command, repeats=1):
    """Return the median seconds, and the largest process's peak megabytes."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        if status:
            raise SystemExit(f"This failed: {command}")
    return sorted(seconds)[repeats // 2], usage.ru_maxrss / 1024


def show(name, *command, repeats=1):
    seconds, megabytes = timed(*command, repeats=repeats)
    print(f"{name:<48} {seconds:6.2f} s {megabytes:6.0f} MB", flush=True)
