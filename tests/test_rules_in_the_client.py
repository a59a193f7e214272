"""The installed permission hook in the real Claude Code, beside the same script without it."""

from scripted_host import bash

LOOP = 'for t in a b; do make "$t"; done'
HIDDEN = ["git -c x=y tag v1", "sh -ec 'make && git tag v2'"]


def prepare(machine, **rules):
    (machine.project / "Makefile").write_text("all a b:\n\t@touch made-$@\n")
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.rules(**rules)


def test_a_covered_loop_runs_unasked_and_an_uncovered_command_still_asks(machine, client):
    prepare(machine, allow=["Bash(make:*)"])
    script = [bash(LOOP), bash("touch other"), "Done."]
    assert [call.decision for call in client(script, on_ask="deny").calls] == ["ask", "ask"]
    machine.install("hook-core")
    assert [call.decision for call in client(script, on_ask="deny").calls] == ["allow", "ask"]
    assert sorted(path.name for path in machine.project.glob("[mo]*")) == ["made-a", "made-b"]
    assert machine.errors() == ""


def test_hidden_denied_commands_are_stopped(machine, client):
    prepare(machine, allow=["Bash"], deny=["Bash(git tag:*)"])
    script = [*map(bash, HIDDEN), "Done."]
    assert [call.ran for call in client(script).calls] == [True, True]
    machine.git("tag", "-d", "v2")
    machine.install("hook-core")
    calls = client(script).calls
    assert [(call.decision, call.by_hook) for call in calls] == [("deny", True)] * 2
    assert all("Bash(git tag:*)" in call.output for call in calls)
    assert machine.git("tag") == ""
