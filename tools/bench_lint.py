"""What lint costs on 2,000 rules: `uv run python tools/bench_lint.py [RULES]`. Exits 1 on a miss.

`hook-core lint` is run as a user would, in turn with a run on no rules, and the medians are shown.
All but the first list are hard cases: their rules are so alike that every pair invites comparing.
"""

import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.machine import Machine

MOST_SECONDS, RUNS = 1, 5
PROGRAMS = "make npm cargo go pytest ruff mypy gh docker uv".split()
LISTS = {
    "mixed": [
        "Bash({program} task{n}:*)",
        "Bash({program} task{before} --name 'a b')",
        "Bash({program} * --flag{n})",
        "Edit(src/part{n}/**)",
        "Read(~/data/set{n}/*.csv)",
        "WebFetch(domain:*.site{n}.test)",
        "mcp__server{n}__get_*",
    ],
    "one program": ["Bash(git task{n} --all:*)"],
    "wildcards": ["Bash(* --flag{n} *)"],
    "paths": ["Edit(**/part{n}/*.py)"],
    "repeats": ["Bash(make test:*)"],
    "all findings": ["Bash(tool{tens} run 'case {n}')"] * 9 + ["Bash(tool{tens}:*)"],
}


def rules(templates, count):
    """Six in ten are allow rules, one an ask rule and three deny rules."""
    lists = {"allow": [], "ask": [], "deny": []}
    for n in range(count):
        fields = {"n": n, "before": n - 1, "tens": n // 10, "program": PROGRAMS[n // 7 % 10]}
        kind = "allow" if n % 10 < 6 else "ask" if n % 10 == 6 else "deny"
        lists[kind].append(templates[n % len(templates)].format(**fields))
    return lists


def timed(machine, lists):
    """Seconds on the clock, seconds of CPU, and the report's last line."""
    machine.rules(**lists)
    cpu, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = machine.run("hook-core", "lint")
    wall = time.perf_counter() - started
    assert done.returncode in (0, 1), done.stderr
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    return wall, cpu, done.stdout.splitlines()[-1]


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    slowest = 0
    print(f"{'list':<14}{'clock':>8}{'CPU':>8}{'× no rules':>12}  result")
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(folder)
        for name, templates in LISTS.items():
            lists = rules(templates, count)
            runs = [(timed(machine, lists), timed(machine, {})) for _ in range(RUNS)]
            wall, cpu = (statistics.median(run[at] for run, _ in runs) for at in (0, 1))
            ratio = cpu / statistics.median(empty[1] for _, empty in runs)
            result = runs[0][0][2].partition(" from")[0]
            print(f"{name:<14}{wall:>7.2f}s{cpu:>7.2f}s{ratio:>12.1f}  {result}", flush=True)
            slowest = max(slowest, wall)
    return int(slowest >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
