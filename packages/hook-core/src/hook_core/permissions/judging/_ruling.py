"""What one check finds, and how several findings become one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hook_core.permissions._verdict import Ground, Mode, Rule
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.rules import Policy

_PRECEDENCE = {ground: rank for rank, ground in enumerate([*Ground, None])}
_GROUND_OF_KIND = {"deny": Ground.DENY_RULE, "ask": Ground.ASK_RULE, "allow": Ground.ALLOW_RULE}


class Ruling(NamedTuple):
    """One finding about a call, or about a part of it."""

    ground: Ground | None
    """None is no opinion."""
    reason: str
    rule: Rule | None = None
    speak: bool = True
    """Whether the hook may say so. When not, the ground is our forecast of Claude Code's answer."""
    ours: bool = False
    """Claude Code would not find this by itself."""

    def quietly(self) -> "Ruling":
        return self._replace(speak=False)

    def as_ours(self) -> "Ruling":
        return self._replace(ours=True)

    @property
    def asks_anyway(self) -> bool:
        """Whether Claude Code asks about this with no help from us."""
        return self.ground in (Ground.UNCOVERED, Ground.PERSON)


@dataclass(frozen=True, slots=True)
class Context:
    """All that a call is judged by."""

    policy: Policy
    scene: Scene
    mode: Mode

    @property
    def accepts_edits(self) -> bool:
        return self.mode in (Mode.ACCEPT_EDITS, Mode.AUTO)


def by_rule(rule: Rule) -> Ruling:
    return Ruling(_GROUND_OF_KIND[rule.kind], f"the {rule.kind} rule {rule.text} matches", rule)


def uncovered(reason: str) -> Ruling:
    return Ruling(Ground.UNCOVERED, reason)


READ_ONLY = Ruling(Ground.READ_ONLY, "it is read-only")
NO_OPINION = Ruling(None, "", speak=False)
"""Changes no forecast, but keeps the hook from allowing the call."""
NO_RULE = uncovered("no allow rule covers it")


def strictest(rulings: Iterable[Ruling]) -> Ruling:
    """Needs one ruling at least: nothing to go on must never turn into an allow."""
    rulings = list(rulings)
    first = min(rulings, key=lambda each: (_PRECEDENCE[each.ground], not each.speak, each.ours))
    if _PRECEDENCE[first.ground] <= _PRECEDENCE[Ground.UNCOVERED]:
        return first
    speak = all(ruling.speak for ruling in rulings)
    return first._replace(speak=speak, ours=any(ruling.ours for ruling in rulings))
