"""The installed permission hook in the real Claude Code, beside the same script without it."""

from hook_core.permissions import ToolCall, judge
from scripted_host import bash
from scripted_host import call as tool_call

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


def test_an_exact_rule_for_a_whole_line_is_forecast_and_left_to_the_client(machine, client):
    prepare(machine, allow=["Bash(make a && make b)"])
    lines = ["make a && make b", "make b && make a"]
    verdicts = [
        judge(ToolCall("Bash", {"command": c}, machine.project), machine.env) for c in lines
    ]
    assert [(each.outcome, each.hook) for each in verdicts] == [("allow", None), ("ask", None)]
    calls = client([*map(bash, lines), "Done."], on_ask="deny").calls
    assert [call.decision for call in calls] == ["allow", "ask"]


def test_rules_that_seem_to_allow_and_do_not_are_forecast_as_the_client_acts(machine, client):
    """Lint calls a `Write(path)` rule ignored, and `Bash(find:*)` harmless, because of this."""
    paths = ["a/**", "/b/**", "c.txt", f"/{machine.project}/d/**"]
    prepare(machine, allow=["Bash(find:*)", "Edit(e/**)", *(f"Write({path})" for path in paths)])
    files = [machine.project / name for name in ("a/x", "b/x", "c.txt", "d/x", "e/x")]
    calls = [("Write", {"file_path": str(file), "content": "x"}) for file in files]
    for action in ("-delete", "-exec rm {} +", "-print"):
        calls.append(("Bash", {"command": f"find . -name Makefile {action}"}))
    played = client([*(tool_call(tool, **given) for tool, given in calls), "Done."], on_ask="deny")
    forecast = [judge(ToolCall(*each, machine.project), machine.env).outcome for each in calls]
    expected = [*["ask"] * 4, "allow", "ask", "ask", "allow"]
    assert [each.decision for each in played.calls] == forecast == expected
