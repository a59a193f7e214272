"""What one check finds, and how several findings become one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hook_core.permissions._verdict import Ground, Mode, Rule
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.rules import Policy

_PRECEDENCE = {ground: rank for rank, ground in enumerate(Ground)}


class Ruling(NamedTuple):
    ground: Ground
    reason: str
    rule: Rule | None = None
    speak: bool = True
    """Whether the hook may say so. When not, the ground is our forecast of Claude Code's answer."""

    def quietly(self) -> "Ruling":
        return self._replace(speak=False)


@dataclass(frozen=True, slots=True)
class Context:
    policy: Policy
    scene: Scene
    mode: Mode

    @property
    def accepts_edits(self) -> bool:
        return self.mode in (Mode.ACCEPT_EDITS, Mode.AUTO)


def by_rule(rule: Rule) -> Ruling:
    ground = {"deny": Ground.DENY_RULE, "ask": Ground.ASK_RULE, "allow": Ground.ALLOW_RULE}
    return Ruling(ground[rule.kind], f"the {rule.kind} rule {rule.text} matches", rule)


def uncovered(reason: str) -> Ruling:
    return Ruling(Ground.UNCOVERED, reason)


READ_ONLY = Ruling(Ground.READ_ONLY, "it is read-only")
NO_OPINION = READ_ONLY.quietly()
"""Changes no forecast, but keeps the hook from allowing the call."""
NO_RULE = uncovered("no allow rule covers it")


def strictest(rulings: Iterable[Ruling]) -> Ruling:
    """Needs one ruling at least: nothing to go on must never turn into an allow."""
    rulings = list(rulings)
    first = min(rulings, key=lambda ruling: (_PRECEDENCE[ruling.ground], not ruling.speak))
    allows = _PRECEDENCE[first.ground] > _PRECEDENCE[Ground.UNCOVERED]
    return first.quietly() if allows and not all(ruling.speak for ruling in rulings) else first
