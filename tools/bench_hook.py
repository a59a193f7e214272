"""What the hook costs: `uv run python tools/bench_hook.py [CALLS]`. Exits 1 on a miss.

Every package of this environment is installed into a scratch home. Each hook call is timed from
start to exit, in turn with `python -IS -c pass`, and the medians are compared.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import extremes
from support.machine import BIN, SESSION, Machine, wait_for
from support.plugin import Plugin

MOST_RATIO, MOST_PLUGIN_RATIO, MOST_STATUS_LINE_RATIO, MOST_COMMAND_RATIO = 1.35, 1.5, 1.6, 15
MOST_MIB, MOST_SECONDS = 60, 2
BARE_START = [sys.executable, "-IS", "-c", "pass"]
_NUMBERS = itertools.count()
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


def ratios(machine, runs):
    """For each label of `runs`, which are (label, argv, payload), its median in bare starts."""
    bare, times = [], {}
    for label, argv, payload in runs:
        data = json.dumps(payload).encode()
        bare.append(timed(machine, BARE_START, data)[0])
        times.setdefault(label, []).append(timed(machine, argv, data)[0])
    base = statistics.median(bare)
    print(f"  python -IS -c pass: {base * 1000:.1f} ms")
    return {label: statistics.median(seconds) / base for label, seconds in times.items()}


def hook_ratios(machine, argv_of, count):
    argv = {event: argv_of(event) for event in ("PreToolUse", "PostToolUse")}
    each = (call for _ in range(count) for call in calls(machine, next(_NUMBERS)))
    return ratios(machine, ((label, argv[p["hook_event_name"]], p) for label, p in each))


def measure_plugin(machine, count):
    machine.rules(**RULES)
    plugin = Plugin(machine)
    plugin.fire("SessionStart")
    machine.variables |= plugin.variables
    print("Through the plugin, warm, 50 rules")
    for label, ratio in hook_ratios(machine, plugin.argv, count).items():
        yield label, ratio, "×", MOST_PLUGIN_RATIO


def measure_commands(machine, count):
    machine.run("claudenext", "install", "--statusline")
    machine.rules(**RULES)
    machine.fire("SessionStart")
    for _, payload in calls(machine, 0):
        machine.fire(payload["hook_event_name"], **payload)
    line = json.loads(machine.settings_file.read_text())["statusLine"]["command"]
    print("The status line, with the shell that starts it")
    runs = [("status line", ["/bin/sh", "-c", line], {"session_id": SESSION})] * count
    for label, ratio in ratios(machine, runs).items():
        yield label, ratio, "×", MOST_STATUS_LINE_RATIO
    print("Commands")
    commands = (["status"], ["check", "git push origin main"])
    runs = [(words[0], [BIN / "claudenext", *words], {}) for words in commands] * 9
    for label, ratio in ratios(machine, runs).items():
        yield label, ratio, "×", MOST_COMMAND_RATIO


def measure_hook(machine, count):
    machine.install()
    machine.rules(**RULES)
    machine.fire("SessionStart")
    [resident] = wait_for(machine.residents)
    for title in ("Warm, 50 rules", "Warm, 100,000 rows in the ledger"):
        print(title)
        for label, ratio in hook_ratios(machine, machine.hook_argv, count).items():
            yield label, ratio, "×", MOST_RATIO
        rows = machine.session().ledger.read_bytes().splitlines(keepends=True)[-100:]
        with machine.session().ledger.open("ab") as ledger:
            ledger.writelines(rows * (100_000 // len(rows)))
    yield "resident", resident.memory_info().rss / 2**20, "MiB", MOST_MIB


def measure_extremes(machine, _):
    machine.install()
    machine.rules(**RULES)
    print("Extreme input, under a 2 GB cap")
    for label, make in (extremes.BURIED_DENIES | extremes.PAST_LIMITS).items():
        payload = machine.payload("PreToolUse", tool_name="Bash", tool_input={"command": make()})
        argv = extremes.capped(machine.hook_argv("PreToolUse"))
        seconds, output = timed(machine, argv, json.dumps(payload).encode())
        decision = json.loads(output)["hookSpecificOutput"]["permissionDecision"]
        yield f"{label}: {decision}", seconds, "s", MOST_SECONDS
    machine.config(resident=False)
    print("Without the resident")
    cold = hook_ratios(machine, machine.hook_argv, 3).values()
    yield "median of all calls", statistics.median(cold), "×", float("inf")


PARTS = {
    "hook": measure_hook,
    "extremes": measure_extremes,
    "plugin": measure_plugin,
    "commands": measure_commands,
}
"""Each yields figures, with their label, their unit and their aim."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=int, nargs="?", default=100)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    missed = False
    for part in options.only:
        with tempfile.TemporaryDirectory() as folder, closing(Machine(folder)) as machine:
            for label, figure, unit, most in PARTS[part](machine, options.calls):
                miss = f"  MISSED {most}" if figure > most else ""
                missed |= bool(miss)
                print(f"  {label:<44}{figure:6.2f} {unit}{miss}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
