"""A very small run of tools/endurance.py, and proof that its checks can fail."""

import contextlib
import sys

import pytest

import endurance


def test_a_small_run_keeps_every_invariant(machine, github):
    size = ["--sessions", "3", "--calls", "48", "--kills", "1"]
    done = machine.run(sys.executable, endurance.__file__, *size)
    invariants, _, timings = done.stdout.partition("Times as long")
    assert done.stderr == ""
    assert timings
    assert "BROKEN" not in invariants  # Timings at this size are noise.


@pytest.mark.slow
def test_a_lost_rule_a_missed_deny_and_lost_rows_are_reported(machine, capsys):
    with contextlib.closing(endurance.Crowd(machine, sessions=1, seed=1)) as crowd:
        [agent] = crowd.agents
        (agent.project / ".claude/settings.local.json").write_text(
            '{"permissions": {"allow": [], "deny": []}}'
        )
        crowd.work(2)
        agent.session.ledger.unlink()
        endurance.audit(crowd, report := endurance.Report())
    broken = [line for line in capsys.readouterr().out.splitlines() if "BROKEN" in line]
    assert report.broken
    for label in ("denies missed", "rows lost", "rules lost"):
        assert any(label in line for line in broken)
