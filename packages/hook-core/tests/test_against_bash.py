"""Seeded lines, run in real bash over logging stubs."""

import random

import pytest

from support import shell_lines
from support.programs import require

ALLOWS = {
    "everything": ["Bash"],
    "names": [f"Bash({name}:*)" for name in "ok tool zap cat echo bash sh env find xargs".split()],
}


@pytest.fixture
def bash(machine):
    require("bash")
    return shell_lines.Bash(machine.project)


def hooks(verdict, lines, allow):
    verdict("", allow=allow, deny=shell_lines.DENY)
    return [(verdict(line).hook, line) for line in lines]


@pytest.mark.parametrize(("make", "least_run"), [("running", 450), ("damaged", 25)])
def test_a_line_that_ran_a_denied_stub_is_stopped(bash, verdict, make, least_run):
    rng = random.Random(1)
    lines = [getattr(shell_lines, make)(rng) for _ in range(500)]
    ran = [line for line in lines if bash.runs_denied(line)]
    assert len(ran) >= least_run
    for allow in ALLOWS.values():
        found = hooks(verdict, ran, allow)
        assert [line for hook, line in found if hook == "allow"] == []
        assert sum(hook == "deny" for hook, _ in found) >= 0.95 * len(ran)


def test_a_line_that_only_mentions_it_is_not_denied(bash, verdict):
    rng = random.Random(2)
    lines = [shell_lines.mentioning(rng) for _ in range(300)]
    assert [line for line in lines if bash.runs_denied(line)] == []
    assert [line for hook, line in hooks(verdict, lines, ["Bash"]) if hook == "deny"] == []


def test_a_line_that_ran_an_uncovered_stub_is_not_allowed(bash, verdict):
    rng = random.Random(3)
    lines = [make(rng) for make in (shell_lines.running, shell_lines.damaged) for _ in range(200)]
    verdict("", allow=["Bash(ok:*)", "Bash(tool list)", "Bash(cat:*)", "Bash(echo:*)"])
    allowed = [line for line in lines if verdict(line).hook == "allow"]
    assert allowed
    assert [line for line in allowed if bash.runs_denied(line)] == []
