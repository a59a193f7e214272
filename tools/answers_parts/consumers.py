"""Asking each part of the product about one command line.

The questions go through hook-core's public names, the handlers that installed entries name and
the ledger's stored rows, so that any release can be asked. `writers` is the one exception.
"""

import json
import os
import pkgutil
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from answers_parts.corpus import PROJECT, Sample
from hook_core.environment import Environment
from hook_core.explain import explain
from hook_core.hooks import Event
from hook_core.ledger import Session
from hook_core.permissions import Mode, ToolCall, judge, suggest_rules

Answer = dict[str, object]
"""What one consumer says, by the question that it was asked."""

_GUARDS = {
    "deny": [
        *(f"Bash({prefix}:*)" for prefix in ("git push", "git reset --hard", "rm -rf", "curl")),
        *("Read(.env)", "Edit(.env)", "Edit(go.mod)", "Read(~/.ssh/**)"),
    ],
    "ask": ["Bash(git commit:*)", "Bash(gh pr merge:*)"],
}
_EVERYDAY = "git,gh pr,go,cargo,make,npm run,npm test,pnpm,npx,uv run,mise run,sed,find,sort,tee"
_USUAL = {**_GUARDS, "allow": [f"Bash({prefix}:*)" for prefix in _EVERYDAY.split(",")]}
_RULE_SETS = {"none": {}, "usual": _USUAL, "guards": _GUARDS}
_MATCHER_QUESTIONS = (
    ("none", Mode.DEFAULT),
    ("none", Mode.ACCEPT_EDITS),
    ("usual", Mode.DEFAULT),
    ("guards", Mode.BYPASS),
)
_GATE_FIELDS = {
    "probe": ("check", "scope", "outcome", "passed", "folder", "language"),
    "change": ("path", "by"),
    "shipped": ("action", "outcome"),
    "unseen": ("what",),
}
_MONITOR_FIELDS = {"pr-noticed": ("action", "repo", "number", "branch")}


class Desk:
    """A scratch home and project, with one user settings folder for each set of rules."""

    def __init__(self, home: Path) -> None:
        self.home, self.project = home, home / "project"
        self.project.mkdir()
        self.variables = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        self.envs = {name: self._with_rules(name) for name in _RULE_SETS}

    def _with_rules(self, name: str) -> Environment:
        folder = self.home / name
        folder.mkdir()
        (folder / "settings.json").write_text(json.dumps({"permissions": _RULE_SETS[name]}))
        variables = self.variables | {"CLAUDE_CONFIG_DIR": str(folder)}
        return Environment(variables, self.project, self.home / "managed")

    def check_out_a_branch(self) -> None:
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.test")
        for arguments in (
            ("init", "-q", "-b", "feature"),
            ("remote", "add", "origin", "https://github.com/acme/app.git"),
            (*author, "commit", "-q", "--allow-empty", "-m", "Start"),
        ):
            subprocess.run(["git", *arguments], cwd=self.project, env=self.variables, check=True)

    def ask(self, consumer: "Consumer", sample: Sample) -> Answer:
        """The answer, with no trace of where this desk stands. A crash is an answer too."""
        command = sample.command.replace(PROJECT, str(self.project))
        placed = replace(sample, command=command.replace("{home}", str(self.home)))
        try:
            answer = consumer(self, placed)
        except Exception as error:
            answer = {"crash": repr(error)}
        text = json.dumps(answer).replace(str(self.project), PROJECT)
        return json.loads(text.replace(str(self.home), "{home}"))

    def call(self, sample: Sample, mode: Mode = Mode.DEFAULT) -> ToolCall:
        return ToolCall("Bash", {"command": sample.command}, self.project, mode)

    def rows_after(self, package: str, sample: Sample, fields: dict) -> Answer:
        """What the handlers of `package` record when the line runs in a new session."""
        session = Session.of(self.envs["none"], "answers")
        handlers = pkgutil.resolve_name(f"{package}._handlers:PACKAGE").handlers
        try:
            for event in self._events(session, sample):
                for handler in handlers:
                    if handler.event == event.name:
                        handler.run(event)
            rows = session.rows(*fields)
        finally:
            shutil.rmtree(session.folder, ignore_errors=True)
        answer: dict[str, list[str]] = {}
        for row in rows:
            values = (str(row[field]) for field in fields[row["kind"]] if row.get(field))
            answer.setdefault(row["kind"], []).append(" ".join(values))
        return dict(answer)

    def _events(self, session: Session, sample: Sample) -> Iterator[Event]:
        given = {"command": sample.command}
        common = {"tool_use_id": "toolu_1", "tool_name": "Bash", "tool_input": given}
        if sample.failed:
            ending = ("PostToolUseFailure", {"error": sample.output})
        else:
            ending = ("PostToolUse", {"tool_response": {"stdout": sample.output, "stderr": ""}})
        for name, own in (("PreToolUse", {}), ending):
            payload = common | own | {"hook_event_name": name}
            yield Event(name, self.envs["none"], session, self.project, payload, "Bash", given)


Consumer = Callable[[Desk, Sample], Answer]


def _matcher(desk: Desk, sample: Sample) -> Answer:
    """For each set of rules and mode: the outcome, what the hook says, and the ground."""
    answer: Answer = {}
    for rules, mode in _MATCHER_QUESTIONS:
        verdict = judge(desk.call(sample, mode), desk.envs[rules])
        said = verdict.hook or "silent"
        answer[f"{rules}/{mode}"] = f"{verdict.outcome} hook={said} {verdict.part.ground}"
    return answer


def _always(desk: Desk, sample: Sample) -> Answer:
    return {"rules": suggest_rules(desk.call(sample), desk.envs["none"])}


def _explain(desk: Desk, sample: Sample) -> Answer:
    told = explain(desk.call(sample), desk.envs["none"])
    return {"level": told.risk_level, "risk": told.risk, "words": told.explanation}


def _gate(desk: Desk, sample: Sample) -> Answer:
    """The project is no git repository, so changes are those that the gate reads off the line."""
    return desk.rows_after("done_gate", sample, _GATE_FIELDS)


def _writers(desk: Desk, sample: Sample) -> Answer:
    """Whether the gate would blame the line for a change that it finds afterwards."""
    from done_gate._probes.line import only_looks, read_line

    steps = () if only_looks(sample.command) else read_line(sample.command, str(desk.project))
    return {"may write": any(step.may_write for step in steps)}


def _monitor(desk: Desk, sample: Sample) -> Answer:
    return desk.rows_after("gh_monitor", sample, _MONITOR_FIELDS)


CONSUMERS: dict[str, Consumer] = {
    "matcher": _matcher,
    "always": _always,
    "explain": _explain,
    "gate": _gate,
    "writers": _writers,
    "monitor": _monitor,
}
