"""Lint against the matcher itself, on seeded random rules from a vocabulary that overlaps a lot."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from hook_core._tools.lint.coverage import Candidates, covers
from hook_core._tools.lint.fix import fix_files
from hook_core._tools.lint.flaws import flaw_of
from hook_core._tools.lint.review import review
from hook_core._tools.lint.survey import take_survey
from hook_core.permissions import Mode, Outcome, ToolCall
from hook_core.permissions.judging._decide import decide
from hook_core.permissions.store import load_policy, load_scene
from support.machine import write_json

ROUNDS = 40
PROGRAMS = ["git", "git", "gitk", "make", "/bin/make", "timeout 5 make", "A=1 make", "python"]
WORDS = ["push", "push", "main", "--force", "-f", "-C sub", "'a b'"]
NAMES = ["src", "src", "a.py", "b.env", "prod.env"]
GLOBS = ["*", "**", "*.env", "*.py", "?.py", "[ab].*", "s*"]
LABELS = ["aaa", "bbb", "test"]
MCP = ["mcp__one__get", "mcp__one__get_all", "mcp__one__put", "mcp__two__get"]


def some(rng, items, least, most):
    return rng.choices(items, k=rng.randint(least, most))


def bash_rule(rng):
    words = [rng.choice([*PROGRAMS, "*"]), *some(rng, [*WORDS, "*", "p*"], 0, 2)]
    usual = f"Bash({' '.join(words)}{rng.choice(['', ':*', ':*', ' *', '*'])})"
    odd = ["Bash", "Bash(fi)", "Bash(make && git push)", "Bash(TOKEN=abcd1234 make:*)"]
    return usual if rng.random() < 0.93 else rng.choice(odd)


def bash_call(rng, _machine):
    line = " ".join([rng.choice(PROGRAMS), *some(rng, [*WORDS, "$X"], 0, 3)])
    shape = rng.choice(["{}"] * 6 + ["make && {}", "({})", "{} > src/a.py", "TOKEN=abcd1234 {}"])
    return "Bash", {"command": shape.format(line)}


def path_rule(rng):
    tool = rng.choice(["Read", "Edit"])
    start = rng.choice(["", "", "./", "/", "~/", "~/project/", "//**/", "!"])
    path = start + "/".join(some(rng, NAMES + GLOBS, 1, 2)) + rng.choice(["", "", "/**", "/"])
    return f"{tool}({path})" if rng.random() < 0.96 else tool


def path_call(rng, machine):
    base = rng.choice([machine.project, machine.project, machine.home, machine.config_dir])
    path = base.joinpath(*some(rng, NAMES, 1, 3))
    tool = rng.choice(["Read", "Edit", "Write", "cat", "make >"])
    if tool.istitle():
        return tool, {"file_path": str(path)}
    return "Bash", {"command": f"{tool} {path}"}


def name_rule(rng):
    domain = f"WebFetch(domain:{'.'.join(some(rng, [*LABELS, '*', '*', 'a*'], 1, 3))})"
    wide = ["mcp__one", "mcp__one__*", "mcp__one__get*", "mcp__*__get", "mcp__*", "WebFetch"]
    return domain if rng.random() < 0.7 else rng.choice(MCP + wide)


def name_call(rng, _machine):
    url = f"https://{'.'.join(some(rng, LABELS, 1, 4))}/"
    return ("WebFetch", {"url": url}) if rng.random() < 0.8 else (rng.choice(MCP), {})


FAMILIES = {
    "commands": (bash_rule, bash_call),
    "paths": (path_rule, path_call),
    "names": (name_rule, name_call),
}


@pytest.fixture(params=FAMILIES)
def rounds(request, machine):
    """Writes new rules to three files for each round, and yields calls to try on them."""
    make_rule, make_call = FAMILIES[request.param]
    files = [machine.settings_file, machine.project / ".claude/settings.json", machine.local_file]

    def rounds():
        for seed in range(ROUNDS):
            rng = random.Random(seed)
            for path in files:
                sizes = {"allow": 6, "ask": 1, "deny": 2}
                lists = {
                    kind: [make_rule(rng) for _ in range(rng.randint(0, most))]
                    for kind, most in sizes.items()
                }
                write_json(path, {"permissions": lists})
            folders = [machine.project, machine.project / "src"]
            modes = [Mode.DEFAULT, Mode.DEFAULT, *Mode]
            yield [
                ToolCall(*make_call(rng, machine), rng.choice(folders), rng.choice(modes))
                for _ in range(40)
            ]

    return rounds()


def verdicts(machine, calls, policy=None):
    policy = policy or load_policy(machine.env)
    return [decide(call, policy, load_scene(machine.env, call.cwd, policy)) for call in calls]


def test_a_shadowed_rule_never_decides_a_call(machine, rounds):
    tried = 0
    for calls in rounds:
        found = review(take_survey(machine.env))
        shadowed = {f.item.rule for f in found if f.flaw.fault == "shadowed"}
        policy = load_policy(machine.env)
        # With the sound allow rules out of the way, none of them can hide a shadowed one.
        rules = tuple(
            r for r in policy.rules if r in shadowed or r.kind != "allow" or "!" in r.text
        )
        for call, verdict in zip(
            calls, verdicts(machine, calls, replace(policy, rules=rules)), strict=True
        ):
            assert verdict.part.rule not in shadowed, call
        alone = verdicts(machine, calls, replace(policy, rules=tuple(shadowed)))
        tried += sum(verdict.part.rule in shadowed for verdict in alone)
    assert tried > 50  # Calls that those rules would have decided.


def test_fix_never_turns_a_deny_or_an_ask_into_an_allow(machine, rounds):
    seen = Counter()
    for calls in rounds:
        survey = take_survey(machine.env)
        found, before = review(survey), verdicts(machine, calls)
        fixed = [each for done in fix_files(found, survey, machine.env) for each in done]
        needless = all(each.flaw.fault in ("shadowed", "redundant") for each in fixed)
        for call, old, new in zip(calls, before, verdicts(machine, calls), strict=True):
            assert new.outcome is not Outcome.ALLOW or old.outcome is Outcome.ALLOW, call
            assert new.outcome is Outcome.DENY or old.outcome is not Outcome.DENY, call
            assert new.outcome is old.outcome or not needless, call
            seen[old.outcome] += bool(fixed)
        assert not any(each.fixable for each in review(take_survey(machine.env)))
    assert min(seen[outcome] for outcome in ("allow", "ask", "deny")) > 20


def test_the_index_loses_no_covering_rule(machine, rounds):
    pairs = 0
    for _ in itertools.islice(rounds, 15):
        survey = take_survey(machine.env)
        scene = survey.scene
        entries = [e for e in survey.items if not (e.is_exception or flaw_of(e, survey))]
        index = Candidates(entries, scene)
        for outer, inner in itertools.permutations(entries, 2):
            if outer.rule != inner.rule and covers(outer, inner, scene):
                pairs += 1
                assert outer.rule in [found.rule for found in index.of(inner)], inner.rule
    assert pairs > 20
