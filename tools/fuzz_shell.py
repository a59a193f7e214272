"""Fuzz the shell reader against real bash: `uv run python tools/fuzz_shell.py SECONDS [SEED]`.

Prints each line that ran a denied stub without being stopped, and each that was denied although it
only mentions one. Exits 1 if the hook would have allowed a line that ran one.
"""

import collections
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hook_core.permissions import Mode, ToolCall, judge
from support import shell_lines
from support.machine import Machine


def main(seconds, seed=0):
    rng, counts = random.Random(seed), collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(folder)
        machine.rules(allow=["Bash"], deny=shell_lines.DENY)
        bash, deadline = shell_lines.Bash(machine.project), time.monotonic() + seconds
        while time.monotonic() < deadline:
            makers = [shell_lines.running, shell_lines.mentioning, shell_lines.damaged]
            [make] = rng.choices(makers, [1, 1, 8])
            line = make(rng)
            call = ToolCall("Bash", {"command": line}, machine.project, Mode.DEFAULT)
            hook = judge(call, machine.env).hook
            ran = make is not shell_lines.mentioning and bash.runs_denied(line)
            counts[make.__name__, "ran" if ran else "did not run", hook] += 1
            if (ran and hook in ("allow", None)) or (
                make is shell_lines.mentioning and hook == "deny"
            ):
                print(hook, repr(line), flush=True)
    for key, count in sorted(counts.items(), key=str):
        print(f"{count:>8}", *key)
    return any(ran == "ran" and hook == "allow" for _, ran, hook in counts)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
