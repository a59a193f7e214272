"""The plugin's slash commands: `/claudenext:status ARGS` runs `claudenext status ARGS`.

This is a UserPromptExpansion hook. It blocks the prompt and gives the command's output as its
reason, which Claude Code shows to the person without calling the model.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path


def output_of(name: str, arguments: str) -> str:
    try:
        words = shlex.split(arguments)
    except ValueError as error:
        return f"The arguments cannot be read: {error}."
    argv = [sys.executable, "-I", str(Path(sys.prefix, "bin/claudenext")), name, *words]
    # Not a pipe, which a program that the command leaves running could hold open.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False)
        output.seek(0)
        return output.read().rstrip() or "Done."


def main(notice: str) -> None:
    payload = json.load(sys.stdin.buffer)
    name = payload["command_name"].rpartition(":")[2]
    shown = output_of(name, payload.get("command_args", ""))
    print(json.dumps({"decision": "block", "reason": f"{notice}\n{shown}".lstrip("\n")}))


if __name__ == "__main__":
    main(sys.argv[1])
