"""How often the guard stops a real command for another reason than the user's one deny rule.

    uv run python tools/measure_guard.py FOLDER [--show]

FOLDER holds transcripts. Every shell line in them is judged in bypassPermissions, and none is run.
Exits 1 if more than 1 in 1,000 is asked about or denied needlessly.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from hook_core.calls import Shell
from hook_core.environment import Environment
from hook_core.permissions import Ground, Mode, ToolCall
from hook_core.permissions.judging import decide
from hook_core.permissions.rules import Policy
from hook_core.permissions.store import load_scene
from hook_core.transcript import ToolUse, read_items

POLICY = Policy().adding("deny", ["Bash(git push --force:*)"])
AIM = 1 / 1000


def lines_in(folder):
    for path in sorted(folder.rglob("*.jsonl")):
        for item in read_items(path):
            if isinstance(item, ToolUse) and isinstance(item.call, Shell):
                yield item.call.command


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print each reason")
    options = parser.parse_args()
    lines, needless = list(lines_in(options.folder)), []
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "project")
        env = Environment({"HOME": home}, project)
        for line in lines:
            call = ToolCall("Bash", {"command": line}, project, Mode.BYPASS)
            verdict = decide(call, POLICY, load_scene(env, project, POLICY))
            if verdict.hook in ("ask", "deny") and verdict.part.ground is not Ground.DENY_RULE:
                needless.append(f"{verdict.hook}: {verdict.reason}")
    print(f"{len(needless)} of {len(lines):,} lines are stopped for another reason")
    if options.show:
        print(*needless, sep="\n")
    return int(len(needless) > AIM * len(lines))


if __name__ == "__main__":
    sys.exit(main())
