"""How long coming back takes: `uv run python tools/bench_report.py`.

100 sessions of the last day each hold 10 turns of 20 calls, in five checkouts of 1,000 files. Each
session has changed a file under the earlier ones' receipts. Each command is timed from start to
exit, and the median of five runs is kept. Exits 1 when `report` takes a second or more.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.ledger_rows import (
    START,
    judged,
    prompt,
    ran,
    save_snapshot,
    stop,
    timed,
    write_code,
    write_session,
)
from support.machine import Machine

SESSIONS, TURNS, CALLS = 100, 10, 20
LIVE_SESSIONS = 10
CHECKOUTS, FILES = 5, 1000
MOST_SECONDS = 1


def turn(number, snapshot):
    shared = {"key": "0badf00d", "cwd": "/p", "mode": "default"}
    calls = [ran(f"grep -rn total src/part{n}", **shared) for n in range(CALLS - 2)]
    return [
        prompt(f"Fix the total, part {number}"),
        *calls,
        ran("/p/cart.py", "Edit", added=3, removed=1, **shared),
        {"kind": "change", "path": "/p/cart.py", "before": "a", "after": "b"},
        ran("pytest -q", **shared),
        {"kind": "probe", "check": "test", "outcome": "pass", "command": "pytest -q"},
        judged(
            "verified", files=[{"path": "/p/cart.py", "added": 3, "removed": 1}], snapshot=snapshot
        ),
        stop(excerpt="The total is right now, and all tests pass."),
    ]


def write_sessions(machine):
    """The latest first."""
    roots = [machine.home / f"checkout{number}" for number in range(CHECKOUTS)]
    code = {root: write_code(root, FILES) for root in roots}
    for number in range(SESSIONS):
        session, root = machine.session(f"s{number}"), roots[number % CHECKOUTS]
        snapshot = save_snapshot(session, root, code[root])
        code[root]["part49"][f"removed{number}.py"] = "0" * 12
        rows = [START, *(row for each in range(TURNS) for row in turn(each, snapshot))]
        stored = timed(rows, start=time.time() - 3600 - number)
        write_session(session, stored, live=number < LIVE_SESSIONS)


def seconds(machine, *argv):
    runs = []
    for _ in range(5):
        started = time.perf_counter()
        done = machine.run(*argv)
        runs.append(time.perf_counter() - started)
        assert done.returncode == 0, done.stderr
    return statistics.median(runs)


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Machine(folder)) as machine:
        write_sessions(machine)
        bare = seconds(machine, sys.executable, "-IS", "-c", "pass")
        report = seconds(machine, "claudenext", "report")
        status = seconds(machine, "claudenext", "status")
    print(f"report, {SESSIONS} sessions: {report:.2f} s, {report / bare:.0f} bare starts")
    print(f"status, {LIVE_SESSIONS} of them live: {status:.2f} s, {status / bare:.0f} bare starts")
    return report < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
