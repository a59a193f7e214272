"""What a line says about commits, pushes, CI, merges and deployments."""

import pytest

from done_gate._probes.line import read_line
from done_gate._probes.outcome import Result
from done_gate._probes.shipping import shipped_by

COMMITTED = "[main 1a2b3c4] Fix the total"
PUSHED = "   1a2b3c4..5d6e7f8  main -> main"


def shipped(line, result):
    return [fact for step in read_line(line, "/p") for fact in shipped_by(step, result)]


def runs(*rows):
    return "\n".join("\t".join((*row.split(","), "main", "push", "1")) for row in rows)


GREEN, RED = "completed,success,Fix,Docs", "completed,failure,Fix,Tests"


@pytest.mark.parametrize(
    ("line", "output", "status", "told"),
    [
        ("git commit -m x && git push", f"{COMMITTED}\n{PUSHED}", 0, "commit pass, push pass"),
        ("git --git-dir .git push", PUSHED, 0, "push pass"),
        ("git --attr-source HEAD -C a push -q", "", 0, "push pass"),
        ("rtk git push", "ok", 0, "push pass"),
        ("git push --dry-run", PUSHED, 0, ""),
        ("git push origin :old", "", 0, ""),
        ("git commit -qm x && git push -q; true", "", 0, "commit unknown, push unknown"),
        ("git commit -qm x && git push -q &", "", 0, "commit unknown, push unknown"),
        ("git fetch; git push | cat", "1a2b3c4..5d6e7f8  main -> origin/main", 0, "push unknown"),
        ("gh pr checks 7 --watch", "", 0, "ci pass"),
        ("gh pr checks 7 --watch | tail -1", "tests\tpending\t0", 0, "ci unknown"),
        ("gh pr checks 7 --watch", "tests\tfail\t1m", 1, "ci fail"),
        ("gh run list", runs(GREEN, "completed,failure,Older,Tests"), 0, "ci pass"),
        ("gh run list", runs(GREEN, RED), 0, "ci unknown"),
        ("gh run list --branch main", runs(GREEN, RED), 0, "ci fail"),
        ("gh run list -b main", runs("completed,success,Fix,Tests", RED), 0, "ci pass"),
        ("gh run list", runs(GREEN, "in_progress,,Fix,Tests"), 0, "ci running"),
        ("npm publish", "", 0, "deploy pass"),
        ("./scripts/deploy.sh", "", 1, "deploy fail"),
        ("cargo build --release", "", 0, ""),
    ],
)  # fmt: skip
def test_outcomes(line, output, status, told):
    facts = shipped(line, Result(output, status))
    assert ", ".join(f"{fact.action} {fact.outcome}" for fact in facts) == told


@pytest.mark.parametrize("line", ["git commit -m x && git push", "gh pr checks --watch"])
def test_a_line_in_the_background_is_running_until_it_ends(line):
    started = shipped(line, Result(status=None, cut=True, running=True))
    assert {fact.outcome for fact in started} == {"running"}
    assert {fact.outcome for fact in shipped(line, Result("", 0, cut=True))} == {"pass"}


@pytest.mark.parametrize(
    ("line", "bypass"),
    [
        ("git commit -m 'no --no-verify here'", ""),
        ("git commit --no-verify -m x", "--no-verify"),
        ("git commit -anm x", "--no-verify"),
        ("git push --no-verif", "--no-verify"),
        ("HUSKY=0 git commit -m x", "HUSKY=0"),
        ("export SKIP=ruff; git commit -m x", "SKIP=ruff"),
        ("git -c core.hooksPath=/dev/null commit -m x", "core.hooksPath"),
        ("gh pr merge 7 --squash --admin", "--admin"),
    ],
)
def test_a_bypass_is_named(line, bypass):
    [fact] = shipped(line, Result())
    assert (fact.bypass, fact.attempt) == (bypass, True)


@pytest.mark.parametrize(
    ("line", "output", "by_hook"),
    [
        ("git commit -m x", "ruff.........Failed", True),
        ("git commit -m x", "the line is too long", True),
        ("git commit -m x", "Author identity unknown", False),
        ("git commit -m x", "nothing to commit, working tree clean", False),
        ("pytest && git commit -m x", "1 failed in 0.1s", False),
        ("git push", "1 failed in 0.1s\nerror: failed to push some refs", True),
        ("git push", " ! [rejected] main -> main\nerror: failed to push some refs", False),
    ],
)
def test_a_hooks_refusal_is_told_from_gits_own(line, output, by_hook):
    [fact] = shipped(line, Result(output, 1))
    assert fact.hook_failed is by_hook


@pytest.mark.parametrize("pull", ["7", "https://github.com/a/b/pull/7", "-t 'Fix 3' 7"])
def test_the_pull_request_is_named(pull):
    [fact] = shipped(f"gh pr merge {pull}", Result())
    assert (fact.by, fact.number) == ("gh", 7)
