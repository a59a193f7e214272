"""Fuzz the shell reader against a real shell.

    uv run python tools/fuzz_shell.py SECONDS [SEED [bash|zsh]]

Prints each line that ran a denied stub without being stopped, and each that was denied although it
only mentions one. Exits 1 if a line that ran one was allowed. That includes the rare line with an
argument that cannot be known, such as `tool $!wipe`, which a bare `Bash` rule lets run.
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

WEIGHTS = {
    shell_lines.running: 1,
    shell_lines.running_in_zsh: 1,
    shell_lines.mentioning: 1,
    shell_lines.damaged: 8,
}


def main(seconds, seed=0, name="bash"):
    rng, counts = random.Random(int(seed)), collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(folder)
        machine.rules(allow=["Bash"], deny=shell_lines.DENY)
        shell = shell_lines.Shell(name, machine.project)
        deadline = time.monotonic() + int(seconds)
        while time.monotonic() < deadline:
            [make] = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
            line = make(rng)
            call = ToolCall("Bash", {"command": line}, machine.project, Mode.DEFAULT)
            hook = shell_lines.answer(judge(call, machine.env))
            ran = make is not shell_lines.mentioning and shell.runs_denied(line)
            counts[make.__name__, "ran" if ran else "did not run", hook] += 1
            not_stopped = ran and hook in ("allow", None)
            denied_needlessly = make is shell_lines.mentioning and hook == "deny"
            if not_stopped or denied_needlessly:
                print(hook, repr(line), flush=True)
    for key, count in sorted(counts.items(), key=str):
        print(f"{count:>8}", *key)
    return any(ran == "ran" and hook == "allow" for _, ran, hook in counts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
