"""Every row's example, through every consumer of the model of programs."""

import pytest

from answers_parts.consumers import CONSUMERS, Desk
from answers_parts.corpus import Sample
from done_gate._probes.line import steps_of
from hook_core.explain import RiskLevel, explain_offline
from hook_core.permissions import Mode, ToolCall
from hook_core.permissions.judging import decide, suggest
from hook_core.permissions.rules import Policy
from hook_core.permissions.store import load_scene
from hook_core.programs import CHECKS, DESTRUCTIVE, Effect, describe
from hook_core.shell import parse
from support.examples import EXAMPLES

WRAPPERS = [example for example in EXAMPLES if example.runs_tool]
LOSES_FOR_GOOD = DESTRUCTIVE & ~Effect.DELETES


def doing(effects):
    """The lines of the examples that have one of these effects, and run no other command."""
    own = (example for example in EXAMPLES if not example.command.inner)
    lines = [example.line for example in own if describe(example.command).effects & effects]
    assert lines
    return lines


def around(example, command):
    """A wrapper's example, with another command in the place of `tool`."""
    start, _, end = example.line.rpartition("tool")
    quotings = (f"{start}{text}{end}" for text in (command, f"'{command}'"))
    return next((line for line in quotings if runs(line, command)), None)


def runs(line, command):
    return any(each.argv == command.split() for each in parse(line).walk())


class Asker:
    """Puts a line to hook-core's consumers, with no files to read."""

    def __init__(self, machine):
        self.project = machine.project
        self.scene = load_scene(machine.env, machine.project, Policy())

    def call(self, line):
        return ToolCall("Bash", {"command": line}, self.project, Mode.DEFAULT)

    def verdict(self, line, kind="deny", *rules):
        return decide(self.call(line), Policy().adding(kind, rules), self.scene)

    def always(self, line):
        return suggest(self.call(line), Policy(), self.scene, "allow")

    def level(self, line):
        return explain_offline(self.call(line), self.scene).risk_level


@pytest.fixture
def ask(machine):
    return Asker(machine)


def test_a_deny_rule_sees_through_every_wrapper(ask):
    passed = [
        e.line for e in WRAPPERS if ask.verdict(e.line, "deny", "Bash(tool:*)").hook != "deny"
    ]
    assert passed == []


def test_a_path_rule_meets_every_file_that_is_read_or_changed(ask):
    for example in EXAMPLES:
        for file in describe(example.command).files:
            if file.word.text.isalnum():
                rule = f"{'Edit' if file.is_changed else 'Read'}({file.word.text})"
                assert ask.verdict(example.line, "deny", rule).hook == "deny", example.line


def test_nothing_with_an_effect_is_read_only(ask):
    assert [line for line in doing(~Effect.NONE) if ask.verdict(line).outcome == "allow"] == []


def test_nothing_destructive_is_low_risk_or_gets_a_lasting_rule(ask):
    assert [line for line in doing(DESTRUCTIVE) if ask.always(line)] == []
    assert [line for line in doing(LOSES_FOR_GOOD) if ask.level(line) is not RiskLevel.HIGH] == []


@pytest.mark.slow
def test_no_lasting_rule_for_one_example_allows_a_destructive_one(ask):
    rules = {rule for example in EXAMPLES for rule in ask.always(example.line)}
    policy = Policy().adding("allow", sorted(rules))
    destructive = map(ask.call, doing(DESTRUCTIVE))
    assert [c.subject for c in destructive if decide(c, policy, ask.scene).part.settled] == []


def test_every_example_is_explained_and_nothing_unknown_is_low_risk(ask):
    for example in EXAMPLES:
        level = ask.level(example.line)
        assert describe(example.command).understood or level is not RiskLevel.LOW, example.line


def test_the_gate_knows_every_test_run_and_every_writer():
    assert [line for line in doing(Effect.TESTS) if not steps_of(line)[-1].checks] == []
    writers = set(doing(Effect.OVERWRITES | Effect.DELETES | Effect.DISCARDS)) - set(doing(CHECKS))
    assert [line for line in writers if not steps_of(line)[-1].may_write] == []


def test_the_gate_sees_a_test_run_behind_every_wrapper():
    lines = filter(None, (around(example, "pytest") for example in WRAPPERS))
    assert [line for line in lines if not any(step.checks for step in steps_of(line))] == []


@pytest.mark.slow
def test_the_monitor_sees_a_push_behind_every_wrapper(tmp_path):
    desk = Desk(tmp_path.resolve())
    desk.check_out_a_branch()
    report = "To https://github.com/acme/app.git\n * [new branch]      feature -> feature\n"
    lines = filter(None, (around(example, "git push") for example in WRAPPERS))
    assert [line for line in lines if not CONSUMERS["monitor"](desk, Sample(line, report))] == []
