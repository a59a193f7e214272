"""A small Python project with real tests, and a session in it that runs the gate's handlers."""

import itertools
import json
import sys
import time

from done_gate._handlers import PACKAGE
from hook_core.hooks import Event

from .machine import SESSION

PYTEST = f"{sys.executable} -B -m pytest -q -p no:cacheprovider --disable-plugin-autoload"
CART = "def total(prices):\n    return sum(prices)\n"
_TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n"
_IDS = itertools.count()


def commit_files(machine, files):
    for name, content in files.items():
        path = machine.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    machine.git("add", ".")
    machine.git("commit", "-qm", "Start")


def make_shop(machine):
    files = {
        "cart.py": CART,
        "test_cart.py": _TEST,
        "README.md": "# Shop\n",
        "tweak.sh": "echo 'LIMIT = 10' >> cart.py\n",
        # Answers as pytest would, without the wait.
        "Makefile": "test:\n\t@grep -q 'sum(prices)$$' cart.py && echo '1 passed in 0.01s' "
        "|| { echo '1 failed in 0.01s'; exit 1; }\n",
    }
    commit_files(machine, files)


class Live:
    """Does each call for real, between the handlers and the rows that hook-core would add."""

    def __init__(self, machine, session_id=SESSION):
        self.machine, self.session = machine, machine.session(session_id)
        self.session.append("session", state="start", project=machine.project)
        self.prompt()

    def fire(self, name, tool="", given=None, **payload):
        payload |= {"prompt_id": self.prompt_id}
        env = self.machine.env
        event = Event(name, env, self.session, self.machine.project, payload, tool, given or {})
        [handler] = [handler for handler in PACKAGE.handlers if handler.event == name]
        return handler.run(event)

    def prompt(self, text="Go on."):
        self.prompt_id = f"prompt-{next(_IDS)}"
        _tick()
        self.session.append("turn", state="start")
        return self.fire("UserPromptSubmit", prompt=text)

    def start(self, tool, given, subject):
        call = f"toolu_{next(_IDS)}"
        self.session.append("call", id=call, tool=tool, subject=subject, cwd=self.machine.project)
        self.fire("PreToolUse", tool, given, tool_use_id=call)
        _tick()
        return call

    def finish(self, call, tool, given, **payload):
        self.session.append("result", id=call, tool=tool)
        name = "PostToolUseFailure" if "error" in payload else "PostToolUse"
        self.fire(name, tool, given, tool_use_id=call, **payload)
        _tick()
        return self

    def bash(self, command, **response):
        given = {"command": command}
        call = self.start("Bash", given, command)
        if response:
            return self.finish(call, "Bash", given, tool_response=response)
        done = self.machine.run("bash", "-c", f"exec 2>&1; {command}")
        if done.returncode:
            return self.finish(
                call, "Bash", given, error=f"Exit code {done.returncode}\n{done.stdout}"
            )
        return self.finish(call, "Bash", given, tool_response={"stdout": done.stdout})

    def edit(self, name="cart.py", old="def total", new="FEE = 1\n\n\ndef total"):
        path = self.machine.project / name
        given = {"file_path": str(path), "old_string": old, "new_string": new}
        call = self.start("Edit", given, str(path))
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        return self.finish(call, "Edit", given, tool_response={"originalFile": original})

    def write(self, name, content):
        path = self.machine.project / name
        given = {"file_path": str(path), "content": content}
        call = self.start("Write", given, str(path))
        original = path.read_text() if path.exists() else None
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return self.finish(call, "Write", given, tool_response={"originalFile": original})

    @property
    def receipt(self):
        """Of the last ending, as its state and its line."""
        stored = self.session.rows("verdict")[-1]["receipt"]
        return stored["state"], stored["line"]

    def stop(self, message="All tests pass.", **payload):
        self.reply = self.fire("Stop", last_assistant_message=message, **payload)
        return self.session.rows("verdict")[-1]["verdict"]

    def settings(self, **gate):
        file = self.machine.project / ".claude/claudenext.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({"gate": gate}))
        return self


def _tick():
    """File times move in steps of up to 10 ms. In a real session, hooks take longer than that."""
    time.sleep(0.012)
