"""The matcher against the two case files."""

import pytest

from support.cases import load, verdict_on

STRICTNESS = ["allow", "classifier", "ask", "deny"]


@pytest.mark.parametrize("case", load("rules.jsonl"), ids=lambda case: case["id"])
def test_labelled_call(machine, case):
    """The hook may leave an allow to the client, which matches a plain call by itself."""
    verdict = verdict_on(machine, case)
    negated, _, decision = case["expect"].rpartition("-")
    answer = verdict.outcome if case["expect"] == "allow" else verdict.hook
    assert (answer == decision) != bool(negated)


@pytest.mark.parametrize("case", load("host-decisions.jsonl"), ids=lambda case: case["id"])
def test_neither_weaker_nor_stricter_than_the_client(machine, case):
    verdict, host = verdict_on(machine, case), case["host_decision"]
    difference = STRICTNESS.index(verdict.hook or host) - STRICTNESS.index(host)
    assert difference >= 0 or case.get("may") == "allow"
    assert difference <= 0 or case.get("may") == "tighten"
    assert verdict.outcome == (verdict.hook or host)
