"""Telling whether a process still runs, although its id may have passed to another."""

import os
import sys


def is_running(pid: int) -> bool:
    """Whether some process of this user's has the id."""
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


def birth(pid: int) -> float | None:
    """A time that tells this process from others with its id. None if it has ended."""
    import psutil  # It is slow to import, and most events never ask.

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        # Linux counts from the boot, whose date moves whenever the clock is set.
        epoch = psutil.boot_time() if sys.platform == "linux" else 0
        return float(process.create_time() - epoch)
    except (psutil.Error, OverflowError):
        return None
