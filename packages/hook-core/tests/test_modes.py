"""What the recorded decisions leave out: auto mode, plan mode's classifier, and dontAsk."""

import pytest

BROAD = "python python3 node deno ruby perl npx bunx bash sh eval exec sudo xargs".split()


@pytest.mark.parametrize("program", [*BROAD, "npm run", "yarn run"])
@pytest.mark.parametrize("form", ["Bash({}:*)", "Bash({} *)", "Bash({}*)", "Bash", "Bash(*)"])
def test_auto_mode_drops_broad_rules(verdict, program, form):
    found = verdict(f"{program} x", mode="auto", allow=[form.format(program)])
    assert (found.outcome, found.hook) == ("classifier", None)


@pytest.mark.parametrize(
    ("line", "outcome"), [("python -m pytest -q", "allow"), ("(python -m pytest)", "classifier")]
)
def test_no_call_skips_the_classifier_through_us(verdict, line, outcome):
    found = verdict(line, mode="auto", allow=["Bash(python -m pytest:*)"])
    assert (found.outcome, found.hook) == (outcome, None)


@pytest.mark.parametrize(
    ("path", "outcome", "hook"),
    [("a.py", "allow", None), ("../a.py", "classifier", None), (".git/config", "ask", "ask")],
)
def test_edits_in_auto_mode(verdict, path, outcome, hook):
    found = verdict(path, "Edit", mode="auto")
    assert (found.outcome, found.hook) == (outcome, hook)


def test_plan_mode_sends_commands_to_the_classifier_and_edits_to_a_person(verdict):
    assert verdict("make", mode="plan", allow=["Edit"]).outcome == "classifier"
    assert verdict("a.py", "Edit", mode="plan").outcome == "ask"


def test_in_dont_ask_mode_every_ask_is_a_deny(verdict):
    assert verdict("$C x", mode="dontAsk", deny=["Bash(rm:*)"]).hook == "deny"
    assert verdict("make", mode="dontAsk").outcome == "deny"


@pytest.mark.parametrize("tool", ["AskUserQuestion", "ExitPlanMode"])
def test_no_rule_answers_for_a_person(verdict, tool):
    found = verdict("", tool, mode="bypassPermissions", allow=[tool])
    assert (found.outcome, found.hook) == ("ask", None)
