"""Writing small transcripts, as Claude Code would, and replaying them."""

import json
from datetime import UTC, datetime

from done_gate._replay.run import replay_file
from hook_core.transcript import Skipped

PROJECT = "/home/dev/shop"
PASSED = "..........\n42 passed in 0.31s"
FAILED = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed, 41 passed in 0.31s"


class Transcript:
    """Each method adds rows and returns the transcript, so that a session reads as a chain."""

    def __init__(self, prompt="Fix the cart.", cwd=PROJECT):
        self.rows, self.cwd = [], cwd
        self.user(prompt)

    def row(self, kind, content, **fields):
        number = len(self.rows)
        at = datetime.fromtimestamp(1_790_000_000 + 7 * number, UTC)
        message = {"id": f"msg_{number}", "role": kind, "content": content}
        base = {"type": kind, "uuid": f"u{number}", "cwd": self.cwd, "timestamp": at.isoformat()}
        self.rows.append(base | {"message": message} | fields)
        return self

    def user(self, text, **fields):
        return self.row("user", text, **fields)

    def say(self, text):
        return self.row("assistant", [{"type": "text", "text": text}])

    def tool(self, name, given, output="", response=None, error=False):
        call = f"toolu_{len(self.rows)}"
        self.row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": error}
        return self.row("user", [result], toolUseResult=response)

    def bash(self, command, output="", status=0, **response):
        if status:
            return self.tool(
                "Bash", {"command": command}, f"Exit code {status}\n{output}", error=True
            )
        return self.tool("Bash", {"command": command}, output, {"stdout": output, **response})

    def edit(self, path="src/cart.py", old=None, new=None, **response):
        number = len(self.rows)
        given = {
            "file_path": path if path.startswith("/") else f"{self.cwd}/{path}",
            "old_string": old or f"total = {number}",
            "new_string": new or f"total = -{number}",
        }
        return self.tool("Edit", given, response=response)

    def write(self, path, content):
        return self.tool("Write", {"file_path": f"{self.cwd}/{path}", "content": content})

    def passing(self):
        return self.bash("pytest -q", PASSED)

    def failing(self):
        return self.bash("pytest -q 2>&1 | tail -2", FAILED)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        return path

    def endings(self, folder):
        return list(replay_file(self.save(folder / "s.jsonl"), Skipped()))

    def verdicts(self, folder):
        return [each.verdict for each in self.endings(folder)]
