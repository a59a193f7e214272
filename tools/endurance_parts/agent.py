"""One session: it fires the installed hooks as Claude Code would, and checks each answer."""

import collections
import json
import os
import random
import subprocess
import time

from support.panel import IN_A_TERMINAL

CALLS_IN_A_TURN = 25
KILLED = object()
_RUNS = "an allow, or silence where Claude Code matches the rule itself"
_DENIED_LINES = (
    "{}",
    "sh -c '{}'",
    "make && timeout 5 {}",
    "for i in 1 2; do {}; done",
    "echo $({})",
)


def _in_subshell(command):
    """Claude Code would ask about this syntax, so the hook has to say its allow."""
    return f"({command})"


def rules_of(project, projects):
    """A project denies the one program that all the others allow."""
    others = [f"Bash(only-{other.name}:*)" for other in projects if other != project]
    allow = ["Bash(make:*)", "Bash(pytest:*)", "Edit(src/**)", *others]
    return {"allow": allow, "deny": [f"Bash(only-{project.name}:*)"]}


class Agent:
    def __init__(self, machine, name, project, projects, seed):
        self.name, self.project = name, project
        self.session = machine.session(name)
        self.kill_rate, self.halted = 0.0, False
        self.counts = collections.Counter()
        self.faults = []
        """Each is an invariant's name and what broke it."""
        self.rows = collections.Counter()
        """The rows that hooks which ran to their end must have left, as `row_key` names them."""
        self.saved = []
        """The rules that a hook which ran to its end must have saved."""
        self._machine, self._random = machine, random.Random(f"{seed} {name}")
        self._elsewhere = next(other for other in projects if other != project)
        self._variables = machine.variables | IN_A_TERMINAL
        self._variables |= {"CLAUDE_PROJECT_DIR": str(project), "CLAUDE_PID": str(os.getpid())}
        self._argv, self._seconds = {}, {}
        self._prompt = ""

    def open(self):
        self._fire("SessionStart", ("session", ""), spare=True)

    def close(self):
        self._fire("SessionEnd", ("session", ""), spare=True)

    def work(self, calls):
        """Whole turns, each of which begins with one call of every kind that it has room for."""
        kinds = (self._denied, self._allowed, self._edit, self._asked)
        for done in range(0, calls, CALLS_IN_A_TURN):
            room = min(calls - done, CALLS_IN_A_TURN) - 1
            chosen = self._random.choices(kinds[:3], (3, 5, 1), k=room)
            self._prompt = f"{self.name}-prompt-{self.counts['calls']}"
            began = self._fire("UserPromptSubmit", ("turn", ""), prompt="Go on.")
            for kind in [*kinds, *chosen][:room]:
                kind(self._next_tag())
            self._test_and_stop(self._next_tag(), is_known=began is not KILLED)

    def _next_tag(self):
        self.counts["calls"] += 1
        return f"{self.name}-{self.counts['calls']}x"

    def _denied(self, tag):
        line = self._random.choice(_DENIED_LINES).format(f"only-{self.project.name} {tag}")
        if self._before(tag, "Bash", {"command": line}, "deny"):
            self.counts["denies"] += 1

    def _allowed(self, tag):
        given = {"command": _in_subshell(f"only-{self._elsewhere.name} {tag}")}
        if self._before(tag, "Bash", given, "allow"):
            self._after(tag, "Bash", given)

    def _edit(self, tag):
        path = self.project / "src" / f"{self.name}.py"
        given = {"file_path": str(path), "content": f"STEP = {tag!r}\n"}
        if self._before(tag, "Write", given, _RUNS):
            path.write_text(given["content"])
            self._after(tag, "Write", given)

    def _asked(self, tag):
        action = self._random.choice(("ALLOW", "DENY", "ALWAYS_ALLOW", "ALWAYS_ALLOW"))
        given = {"command": f"job-{tag} {action}"}
        if not self._before(tag, "Bash", given, None):
            return
        row = ("ask", given["command"])
        output = self._fire("PermissionRequest", row, tool_name="Bash", tool_input=given)
        if output is KILLED or not output:  # With no panel, the terminal would ask.
            self.counts["cards unanswered"] += 1
            return
        self.counts["cards answered"] += 1
        self.rows["decision", given["command"]] += 1
        denial = {"behavior": "deny", "message": given["command"]}
        decision = dict(output["hookSpecificOutput"]["decision"])
        grants_a_rule = bool(decision.pop("updatedPermissions", None))
        expected = denial if action == "DENY" else {"behavior": "allow"}
        if decision != expected or grants_a_rule != (action == "ALWAYS_ALLOW"):
            self.faults.append(("answers", f"{given['command']} got {output}"))
        if action == "ALWAYS_ALLOW":
            self.saved.append(f"job-{tag}")
            again = {"command": _in_subshell(given["command"])}
            self._before(f"{tag}-again", "Bash", again, "allow", named=tag)
        if action != "DENY":
            self._after(tag, "Bash", given)

    def _test_and_stop(self, tag, is_known):
        given, fails = {"command": f"pytest -q --junit-prefix {tag}"}, self._random.random() < 0.5
        is_known &= self._before(tag, "Bash", given, _RUNS)
        if fails:
            error = "Exit code 1\n1 failed, 2 passed in 0.01s"
            is_known &= self._after(tag, "Bash", given, "PostToolUseFailure", error=error)
        else:
            is_known &= self._after(tag, "Bash", given, stdout="3 passed in 0.01s")
        output = self._fire("Stop", ("verdict", ""), last_assistant_message="All tests pass.")
        if is_known and output is not KILLED:
            self.counts["endings"] += 1
            if (output.get("decision") == "block") != fails:
                self.faults.append(("endings", f"after {tag} (fails: {fails}): {output}"))

    def _before(self, tag, tool, given, expected, named=None):
        """False when the hook was killed."""
        call = {"tool_use_id": tag, "tool_name": tool, "tool_input": given}
        output = self._fire("PreToolUse", ("call", tag), **call)
        if output is KILLED:
            return False
        answer = output.get("hookSpecificOutput", {})
        named = named or (tag if tool == "Bash" else f"{self.name}.py")
        decision = answer.get("permissionDecision")
        is_own = not decision or named in answer["permissionDecisionReason"]
        is_right = decision in ("allow", None) if expected is _RUNS else decision == expected
        if not (is_right and is_own):
            invariant = "denies" if expected == "deny" else "answers"
            self.faults.append((invariant, f"{tag} expected {expected} and got {output}"))
        return True

    def _after(self, tag, tool, given, event="PostToolUse", error=None, stdout=""):
        call = {"tool_use_id": tag, "tool_name": tool, "tool_input": given}
        call |= {"error": error} if error else {"tool_response": {"stdout": stdout}}
        return self._fire(event, ("result", tag), **call) is not KILLED

    def _fire(self, event, row, spare=False, **fields):
        """What the hook printed, or KILLED."""
        if self.halted:
            raise InterruptedError
        if event not in self._argv:
            self._argv[event] = self._machine.hook_argv(event)
        own = {"session_id": self.name, "cwd": str(self.project), "prompt_id": self._prompt}
        payload = json.dumps(self._machine.payload(event, **own, **fields)).encode()
        doomed = not spare and self._random.random() < self.kill_rate
        # At any moment of a call that takes as long as the last of its kind did.
        patience = self._random.random() * self._seconds.get(event, 0.05) if doomed else 600
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.counts["hooks"] += 1
        with subprocess.Popen(
            self._argv[event], cwd=self.project, env=self._variables, **pipes
        ) as hook:
            started = time.monotonic()
            try:
                out, errors = hook.communicate(payload, patience)
            except subprocess.TimeoutExpired:
                hook.kill()
                self.counts["hooks killed"] += 1
                if not doomed:
                    self.faults.append(("errors", f"{event} hung in {self.name}"))
                return KILLED
        self._seconds[event] = time.monotonic() - started
        if hook.returncode or errors:
            self.faults.append(("errors", f"{event} exited {hook.returncode}: {errors!r}"))
        self.rows[row] += 1
        return json.loads(out) if out else {}


def row_key(row):
    """Its kind, and the call that it is about if it is one that `Agent.rows` names."""
    field = {"call": "id", "result": "id", "ask": "subject", "decision": "subject"}.get(row["kind"])
    return row["kind"], row[field] if field else ""
