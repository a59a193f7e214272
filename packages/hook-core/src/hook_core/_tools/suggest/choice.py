"""Choosing the few rules that save the most prompts. Every count is the matcher's own."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._claude.tools import SHELL_TOOL
from hook_core._tools.danger import path_danger
from hook_core._tools.suggest.caution import destructive_commands, is_sound, touches
from hook_core._tools.suggest.folders import gather
from hook_core._tools.suggest.history import PastCall
from hook_core.calls import input_for
from hook_core.permissions import Outcome, Rule, ToolCall
from hook_core.permissions.judging import Scene, decide, suggest
from hook_core.permissions.rules import Policy

SceneOf = Callable[[Path, Path], Scene]
"""Makes a scene from a checkout and the shell's folder."""
Bundle = frozenset[str]
"""The rules that one call needs, all together: `a && b` needs two."""

_FEWEST_PROMPTS = 2
"""A rule for something that happened once is how rule lists rot."""
_MOST_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class AskedCall:
    """A call that today's rules would ask about, and how often it was made."""

    call: ToolCall
    scene: Scene
    times: int


@dataclass(frozen=True, slots=True)
class Proposal:
    """One rule that is put to the person."""

    rule: str
    count: int
    """The prompts that it helps to save."""
    alone: int
    """Those of them that need no other proposed rule."""
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Advice:
    """All the proposals, the most useful first."""

    proposals: tuple[Proposal, ...]
    prompts: int
    saved: int
    """By all the proposals together."""


def advise(history: Sequence[PastCall], policy: Policy, scene_of: SceneOf, most: int) -> Advice:
    """At most `most` rules to add to `policy`."""
    asked = _asked_calls((past for past in history if not past.refused), policy, scene_of)
    refused = [
        (past.call, scene_of(past.checkout, past.call.cwd)) for past in history if past.refused
    ]
    needs = [(suggest(each.call, policy, each.scene, "allow"), each) for each in asked]
    examples = {rule: each for rules, each in needs for rule in rules}
    vetting = _Vetting(examples, [*refused, *_destructive_calls(asked)], policy)
    wider = gather(set(examples), vetting.may_replace)

    bundles: Counter[Bundle] = Counter()
    for rules, each in needs:
        bundles[frozenset(wider.get(rule, rule) for rule in rules)] += each.times
    return _count(_choose(bundles, vetting.is_fit, most), asked, policy)


def _asked_calls(history: Iterable[PastCall], policy: Policy, scene_of: SceneOf) -> list[AskedCall]:
    """Each once, the most frequent first."""
    alike: dict[tuple[object, ...], list[PastCall]] = {}
    for past in history:
        call = past.call
        key = (call.tool, call.subject, call.cwd, call.mode, past.checkout)
        alike.setdefault(key, []).append(past)
    asked = []
    for group in sorted(alike.values(), key=len, reverse=True):
        call = group[0].call
        scene = scene_of(group[0].checkout, call.cwd)
        if decide(call, policy, scene).outcome is Outcome.ASK:
            asked.append(AskedCall(call, scene, len(group)))
    return asked


def _destructive_calls(asked: Sequence[AskedCall]) -> list[tuple[ToolCall, Scene]]:
    """Each destructive command of the history once, as a call of its own."""
    found = {}
    for each in asked:
        for line in destructive_commands(each.call, each.scene):
            call = ToolCall(SHELL_TOOL, input_for(SHELL_TOOL, line), each.call.cwd)
            found[line] = (call, each.scene)
    return list(found.values())


class _Vetting:
    """Decides which rules may be proposed. That is slow, so each is looked at only on demand."""

    def __init__(
        self,
        examples: dict[str, AskedCall],
        taboos: Sequence[tuple[ToolCall, Scene]],
        policy: Policy,
    ) -> None:
        """`examples` has a call that needs each rule. No rule may touch one of the `taboos`."""
        self._examples = dict(examples)
        self._taboos = taboos
        self._policy = policy
        self._fitness: dict[str, bool] = {}

    def is_fit(self, rule: str) -> bool:
        if rule not in self._fitness:
            self._fitness[rule] = self._vet(rule, self._examples[rule])
        return self._fitness[rule]

    def may_replace(self, wider: str, rule: str) -> bool:
        if not self.is_fit(rule):
            return False
        self._examples.setdefault(wider, self._examples[rule])
        return self.is_fit(wider)

    def _vet(self, rule: str, example: AskedCall) -> bool:
        if not is_sound(rule, example.call, example.scene):
            return False
        if path_danger(Rule(rule, "allow", Path(), "local"), self._policy, example.scene):
            return False
        return not any(touches(rule, call, scene) for call, scene in self._taboos)


def _choose(bundles: Counter[Bundle], is_fit: Callable[[str], bool], most: int) -> list[str]:
    """Greedily: each step adds the rules that save the most prompts for each rule added."""
    uses: Counter[str] = Counter()
    for bundle, times in bundles.items():
        uses.update(dict.fromkeys(bundle, times))
    recurring = {
        bundle: times
        for bundle, times in bundles.items()
        if all(uses[rule] >= _FEWEST_PROMPTS for rule in bundle)
    }
    chosen: list[str] = []
    while True:
        steps = _ranked_steps(recurring, chosen, room=most - len(chosen))
        best = next((step for step in steps if all(map(is_fit, step))), None)
        if best is None:
            return chosen
        chosen += sorted(best)


def _ranked_steps(bundles: dict[Bundle, int], chosen: Sequence[str], room: int) -> list[Bundle]:
    """The sets of rules that would complete a bundle and are worth adding, the best first."""
    missing: Counter[Bundle] = Counter()
    for bundle, times in bundles.items():
        rest = bundle.difference(chosen)
        if 0 < len(rest) <= room:
            missing[rest] += times
    gains = {step: sum(missing[part] for part in _subsets(step)) for step in missing}
    worthwhile = [step for step, gain in gains.items() if gain >= _FEWEST_PROMPTS]
    return sorted(worthwhile, key=lambda step: (-gains[step] / len(step), sorted(step)))


def _subsets(rules: Bundle) -> list[Bundle]:
    found: list[Bundle] = [frozenset()]
    for rule in rules:
        found += [subset | {rule} for subset in found]
    return found


def _count(rules: Sequence[str], asked: Sequence[AskedCall], policy: Policy) -> Advice:
    """Run the matcher again with `rules`, and credit each with the prompts that it saves."""
    prompts = sum(each.times for each in asked)
    if not rules:
        return Advice((), prompts, 0)
    after = policy.adding("allow", rules)
    helped: dict[str, list[AskedCall]] = {rule: [] for rule in rules}
    alone: Counter[str] = Counter()
    saved = 0
    for each in asked:
        verdict = decide(each.call, after, each.scene)
        if verdict.outcome is not Outcome.ALLOW:
            continue
        saved += each.times
        used = {part.rule.text for part in verdict.parts if part.rule} & helped.keys()
        for rule in used:
            helped[rule].append(each)
            if len(used) == 1:
                alone[rule] += each.times
    proposals = [_proposal(rule, calls, alone[rule]) for rule, calls in helped.items() if calls]
    proposals.sort(key=lambda proposal: (-proposal.count, proposal.rule))
    return Advice(tuple(proposals), prompts, saved)


def _proposal(rule: str, helped: Sequence[AskedCall], alone: int) -> Proposal:
    subjects = dict.fromkeys(each.call.subject for each in helped if each.call.subject)
    count = sum(each.times for each in helped)
    return Proposal(rule, count, alone, tuple(subjects)[:_MOST_EXAMPLES])
