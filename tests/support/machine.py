"""A scratch machine: a home folder, a trusted git project, and our commands run as a user would."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

import scripted_host
from hook_core._install.client import TESTED
from hook_core._install.installer import Installer
from hook_core._install.packages import available_packages
from hook_core.environment import Environment
from hook_core.ledger import Session
from panel_app._notify import notifier

BIN = Path(sys.executable).parent
STAND_INS = Path(__file__).parent / "bin"
SESSION = "11111111-2222-3333-4444-555555555555"
_GIT_CONFIG = """\
[core]
repositoryformatversion = 0
filemode = true
bare = false
logallrefupdates = true
"""


def wait_for(condition, seconds=20):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def _make_repository(folder):
    """What `git init -b main --template=` leaves, without the cost of starting git."""
    for name in ("objects", "refs/heads", "refs/tags"):
        (folder / ".git" / name).mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".git/config").write_text(_GIT_CONFIG)


class Machine:
    """A home folder under `root` with one project in it, and the variables that lead there."""

    def __init__(self, root):
        self.home = Path(root).resolve() / "home"
        self.project = self.home / "project"
        self.config_dir = self.home / ".claude"
        self.state_dir = self.home / ".claudenext"
        self.variables = {
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config_dir),
            "CLAUDENEXT_HOME": str(self.state_dir),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "PATH": os.pathsep.join([str(BIN), str(STAND_INS), os.environ["PATH"]]),
            "LANG": "C.UTF-8",
        }
        _make_repository(self.project)
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.test\n")
        self.trust(self.project)

    @property
    def env(self):
        return Environment(dict(self.variables), self.project, self.home / "managed")

    @property
    def settings_file(self):
        return self.config_dir / "settings.json"

    @property
    def local_file(self):
        return self.project / ".claude/settings.local.json"

    def session(self, session_id=SESSION):
        return Session.of(self.env, session_id)

    def trust(self, folder, trusted=True):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [scripted_host.API_KEY[-20:]], "rejected": []},
            "projects": {str(folder): {"hasTrustDialogAccepted": trusted}},
        }
        write_json(self.config_dir / ".claude.json", state)

    def rules(self, **permissions):
        """Write the project's local settings: `rules(allow=[...], deny=[...])`."""
        write_json(self.local_file, {"permissions": permissions})

    def config(self, **keys):
        write_json(self.state_dir / "config.json", keys)

    def run(self, *argv, input="", cwd=None, **variables):
        return subprocess.run(
            [str(argument) for argument in argv],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd or self.project,
            env=self.variables | variables,
            timeout=300,
        )

    def git(self, *arguments, cwd=None):
        done = self.run("git", *arguments, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def install(self, command="claudenext"):
        """Write what `COMMAND install` writes, in this process."""
        names = list(available_packages()) if command == "claudenext" else [command]
        Installer(self.env).install(names, TESTED)

    def hook_argv(self, event, background=False):
        """The one installed command for this event."""
        groups = json.loads(self.settings_file.read_text())["hooks"][event]
        hooks = [hook for group in groups for hook in group["hooks"]]
        [hook] = [hook for hook in hooks if hook.get("asyncRewake", False) == background]
        return [hook["command"], *hook["args"]]

    def payload(self, event, **fields):
        return {
            "session_id": SESSION,
            "transcript_path": str(self.home / "transcript.jsonl"),
            "cwd": str(self.project),
            "permission_mode": "default",
            "hook_event_name": event,
            **fields,
        }

    def fire(self, event, **fields):
        """Run the installed hook as Claude Code would. Returns what it printed, or None."""
        done = self.run(*self.hook_argv(event), input=json.dumps(self.payload(event, **fields)))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout else None

    def decision(self, command, **fields):
        """What the installed PreToolUse hook decides about a command line."""
        given = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_1"}
        output = self.fire("PreToolUse", **given | fields) or {}
        return output.get("hookSpecificOutput", {}).get("permissionDecision")

    def client(self, script, **options):
        """Play a script through the real Claude Code; see `scripted_host.prepare`."""
        env = {"CLAUDENEXT_HOME": str(self.state_dir), **options.pop("env", {})}
        return scripted_host.run(self.project, script, home=self.home, env=env, **options)

    def errors(self):
        log = self.state_dir / "errors.log"
        return log.read_text() if log.exists() else ""

    def running(self, module):
        """The processes that run `python -m MODULE` with an argument in our home."""
        found = []
        for process in psutil.process_iter(["cmdline"]):
            argv = process.info["cmdline"] or []
            if module in argv and any(word.startswith(f"{self.home}/") for word in argv[1:]):
                found.append(process)
        return found

    def residents(self):
        return self.running("hook_core._runtime.resident")

    def processes(self):
        """The command line of whatever works in our home or names a path there."""
        return [
            process.info["cmdline"]
            for process in psutil.process_iter(["cwd", "cmdline"])
            if str(self.home) in f"{process.info['cwd']} {process.info['cmdline']}"
        ]

    def close(self):
        notifier.stop(self.env)
        if not any((folder / "run").is_dir() for folder in (self.state_dir, self.env.state_dir)):
            return  # No hook has run, so the costly search would find nothing.
        for process in self.residents():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
