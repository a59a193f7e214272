"""What the hook costs: `uv run python tools/bench_hook.py [CALLS]`. Exits 1 on a miss.

Every package of this environment is installed into a scratch home. Each hook call is timed from
start to exit, in turn with `python -IS -c pass`, and the medians are compared.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import extremes
from support.machine import Machine, wait_for

MOST_RATIO, MOST_MIB, MOST_SECONDS = 1.6, 60, 2
TOOLS = "make npm cargo go pytest ruff mypy gh docker uv".split()
RULES = {
    "allow": [f"Bash({tool} {verb}:*)" for tool in TOOLS for verb in ("test", "build", "show")]
    + [f"Edit({folder}/**)" for folder in ("src", "tests", "docs", "tools")]
    + ["Bash(git add:*)", "Bash(git commit:*)", "WebFetch(domain:*.example.test)", "mcp__a__*"],
    "ask": ["Bash(git push:*)", "Bash(npm publish:*)", "Edit(migrations/**)"],
    "deny": [
        *("Bash(rm:*)", "Bash(git push --force:*)", "Bash(git reset --hard:*)", "Bash(sudo:*)"),
        *("Bash(curl * | sh)", "Read(.env)", "Read(~/.ssh/**)", "Read(*.pem)", "Edit(gen/**)"),
    ],
}


def timed(machine, argv, payload):
    started = time.perf_counter()
    done = subprocess.run(
        argv, input=payload, env=machine.variables, cwd=machine.project, capture_output=True
    )
    return time.perf_counter() - started, done.stdout


def calls(machine, number):
    """Each differs from the last, so that no cache of ours has seen it."""
    line = f"git add src/a{number}.py && git commit -m 'Step {number}' 2>&1 | tail -n 5"
    edit = {
        "file_path": f"{machine.project}/src/a{number}.py",
        "old_string": "a",
        "new_string": "b",
    }
    listing = f"grep -rn name{number} src | head"
    for label, tool, given in (
        ("git", "Bash", {"command": line}),
        ("grep", "Bash", {"command": listing}),
        ("edit", "Edit", edit),
    ):
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"{label}{number}"}
        yield f"PreToolUse {label}", machine.payload("PreToolUse", **call)
        response = {"stdout": "a line of output\n" * 40, "stderr": ""}
        yield f"PostToolUse {label}", machine.payload("PostToolUse", **call, tool_response=response)


def ratios(machine, count):
    argv = {event: machine.hook_argv(event) for event in ("PreToolUse", "PostToolUse")}
    bare, times = [], {}
    for number in range(count):
        for label, payload in calls(machine, number):
            data = json.dumps(payload).encode()
            bare.append(timed(machine, [argv["PreToolUse"][0], "-IS", "-c", "pass"], data)[0])
            seconds, _ = timed(machine, argv[payload["hook_event_name"]], data)
            times.setdefault(label, []).append(seconds)
    base = statistics.median(bare)
    print(f"  python -IS -c pass: {base * 1000:.1f} ms")
    return {label: statistics.median(seconds) / base for label, seconds in times.items()}


def measure(machine, count):
    """Yields each figure with its label, its unit and its target."""
    machine.install()
    machine.rules(**RULES)
    machine.fire("SessionStart")
    [resident] = wait_for(machine.residents)
    for title in ("Warm, 50 rules", "Warm, 100,000 rows in the ledger"):
        print(title)
        for label, ratio in ratios(machine, count).items():
            yield label, ratio, "×", MOST_RATIO
        rows = machine.session().ledger.read_bytes().splitlines(keepends=True)[-100:]
        with machine.session().ledger.open("ab") as ledger:
            ledger.writelines(rows * (100_000 // len(rows)))
    yield "resident", resident.memory_info().rss / 2**20, "MiB", MOST_MIB
    print("Extreme input, under a 2 GB cap")
    for label, make in (extremes.BURIED_DENIES | extremes.PAST_LIMITS).items():
        payload = machine.payload("PreToolUse", tool_name="Bash", tool_input={"command": make()})
        argv = extremes.capped(machine.hook_argv("PreToolUse"))
        seconds, output = timed(machine, argv, json.dumps(payload).encode())
        decision = json.loads(output)["hookSpecificOutput"]["permissionDecision"]
        yield f"{label}: {decision}", seconds, "s", MOST_SECONDS
    machine.config(resident=False)
    print("Without the resident")
    yield "median of all calls", statistics.median(ratios(machine, 3).values()), "×", float("inf")


def main(count=100):
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(folder)
        try:
            for label, figure, unit, most in measure(machine, count):
                missed |= figure > most
                print(f"  {label:<44}{figure:6.2f} {unit}" + f"  MISSED {most}" * (figure > most))
        finally:
            machine.close()
    return missed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
