"""Choosing the few rules that save the most prompts. Every count is the matcher's own."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._tools.suggest.caution import destructive_commands, is_sound, touches
from hook_core._tools.suggest.history import PastCall
from hook_core.permissions import Outcome, ToolCall
from hook_core.permissions.judging import Scene, decide, suggest
from hook_core.permissions.rules import Policy

SceneOf = Callable[[Path, Path], Scene]
"""From a checkout and the shell's folder."""

_FEWEST_PROMPTS = 2
"""A rule for something that happened once is how rule lists rot."""
_MOST_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Prompt:
    """A call that today's rules would ask about, and how often it was made."""

    call: ToolCall
    scene: Scene
    times: int


@dataclass(frozen=True, slots=True)
class Proposal:
    rule: str
    count: int
    """The prompts that it helps to save."""
    alone: int
    """Those of them that need no other proposed rule."""
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Advice:
    proposals: tuple[Proposal, ...]
    prompts: int
    saved: int
    """By all the proposals together."""


def advise(history: Sequence[PastCall], policy: Policy, scene_of: SceneOf, most: int) -> Advice:
    prompts = find_prompts((past for past in history if not past.refused), policy, scene_of)
    needs = [(suggest(p.call, policy, p.scene, "allow"), p) for p in prompts]
    examples = {rule: prompt for rules, prompt in needs for rule in rules}
    taboos = [(p.call, scene_of(p.checkout, p.call.cwd)) for p in history if p.refused]
    taboos += {
        line: (ToolCall("Bash", {"command": line}, p.call.cwd), p.scene)
        for p in prompts
        for line in destructive_commands(p.call, p.scene)
    }.values()

    @functools.cache
    def fit(rule: str) -> bool:
        sound = is_sound(rule, examples[rule].call, examples[rule].scene)
        return sound and not any(touches(rule, call, scene) for call, scene in taboos)

    bundles: Counter[frozenset[str]] = Counter()
    for rules, prompt in needs:
        bundles[frozenset(rules)] += prompt.times
    return _count(_choose(bundles, fit, most), prompts, policy)


def find_prompts(history: Iterable[PastCall], policy: Policy, scene_of: SceneOf) -> list[Prompt]:
    """Each once, the most frequent first."""
    alike: dict[tuple[object, ...], list[PastCall]] = {}
    for past in history:
        call = past.call
        key = (call.tool, call.subject, call.cwd, call.mode, past.checkout)
        alike.setdefault(key, []).append(past)
    found = (
        Prompt(group[0].call, scene_of(group[0].checkout, group[0].call.cwd), len(group))
        for group in sorted(alike.values(), key=len, reverse=True)
    )
    return [p for p in found if decide(p.call, policy, p.scene).outcome is Outcome.ASK]


def _choose(bundles: Counter[frozenset[str]], fit: Callable[[str], bool], most: int) -> list[str]:
    """`a && b` is saved only by both rules, so each step adds the bundle with the best yield."""
    seen: Counter[str] = Counter()
    for bundle, times in bundles.items():
        seen.update(dict.fromkeys(bundle, times))
    usable = {b: n for b, n in bundles.items() if all(seen[r] >= _FEWEST_PROMPTS for r in b)}
    chosen: list[str] = []
    while True:
        missing: Counter[frozenset[str]] = Counter()
        for bundle, times in usable.items():
            if 0 < len(rest := bundle.difference(chosen)) <= most - len(chosen):
                missing[rest] += times
        gains = {step: sum(missing[part] for part in _subsets(step)) for step in missing}
        ranked = sorted(gains, key=lambda step: (-gains[step] / len(step), sorted(step)))
        worthy = (step for step in ranked if gains[step] >= _FEWEST_PROMPTS)
        if not (best := next((step for step in worthy if all(map(fit, step))), None)):
            return chosen
        chosen += sorted(best)


def _subsets(rules: frozenset[str]) -> list[frozenset[str]]:
    found: list[frozenset[str]] = [frozenset()]
    for rule in rules:
        found += [subset | {rule} for subset in found]
    return found


def _count(rules: Sequence[str], prompts: Sequence[Prompt], policy: Policy) -> Advice:
    after = policy.adding("allow", rules)
    helped: dict[str, list[tuple[Prompt, bool]]] = {rule: [] for rule in rules}
    saved = 0
    for prompt in prompts if rules else ():
        verdict = decide(prompt.call, after, prompt.scene)
        if verdict.outcome is Outcome.ALLOW:
            saved += prompt.times
            used = {part.rule.text for part in verdict.parts if part.rule} & helped.keys()
            for rule in used:
                helped[rule].append((prompt, len(used) == 1))
    proposals = [_proposal(rule, found) for rule, found in helped.items() if found]
    proposals.sort(key=lambda proposal: (-proposal.count, proposal.rule))
    return Advice(tuple(proposals), sum(prompt.times for prompt in prompts), saved)


def _proposal(rule: str, helped: Sequence[tuple[Prompt, bool]]) -> Proposal:
    subjects = dict.fromkeys(prompt.call.subject for prompt, _ in helped if prompt.call.subject)
    count, alone = sum(p.times for p, _ in helped), sum(p.times for p, alone in helped if alone)
    return Proposal(rule, count, alone, tuple(subjects)[:_MOST_EXAMPLES])
