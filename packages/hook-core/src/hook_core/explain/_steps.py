"""One thing that a call does, and how several become an explanation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hook_core.display import counted, shorten
from hook_core.explain._risks import NONE, UNKNOWN, Risk, RiskLevel
from hook_core.masking import mask

_MOST_STEPS = 4
_MOST_RISKS = 3
_MOST_NAMES = 3


@dataclass(frozen=True, slots=True)
class Explanation:
    """What a call would do, and at what risk.

    Secrets are masked. The texts quote the call, so show them as plain text.
    """

    explanation: str
    reasoning: str
    """Why the agent wants it."""
    risk: str
    risk_level: RiskLevel
    by_model: bool = False


class Step(NamedTuple):
    """One thing that a call does."""

    does: str
    """A phrase that follows "It", such as "deletes `a.txt`"."""
    risk: Risk
    minor: bool = False
    """Not worth a word when the call does anything else."""


def one_masked_line(text: str, longest: int) -> str:
    return shorten(" ".join(mask(text[:4000]).split()), longest)


def quoted(text: str) -> str:
    return f"`{one_masked_line(text, 80)}`"


def listed(names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    shown = ["this folder" if name == "." else quoted(name) for name in unique[:_MOST_NAMES]]
    if others := len(unique) - len(shown):
        shown.append(f"{others:,} more")
    return _joined(shown)


def _joined(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    *leading, last = items
    needs_a_comma = any(", " in item or " and " in item for item in leading)
    return ", ".join(leading) + (", and " if needs_a_comma else " and ") + last


def summarise(every: Iterable[Step], reasoning: str) -> Explanation:
    """The gravest steps are always among those named, in the order in which they run."""
    distinct = list(dict.fromkeys(every)) or [Step("runs nothing", NONE)]
    steps = [step for step in distinct if not step.minor] or distinct
    by_gravity = sorted(steps, key=lambda step: -step.risk.level.rank)
    named = by_gravity[:_MOST_STEPS]
    text = _joined([step.does for step in steps if step in named])
    text = f"{text[0].upper()}{text[1:]}."
    if others := len(steps) - len(named):
        text += f" It has {counted(others, 'more step')}, none riskier."
    risks = _worth_saying([step.risk for step in by_gravity])
    return Explanation(text, reasoning, " ".join(risk.text for risk in risks), risks[0].level)


def _worth_saying(by_gravity: Sequence[Risk]) -> list[Risk]:
    """The gravest few. That something is unknown is never left out."""
    distinct = list(dict.fromkeys(by_gravity))
    grave = [risk for risk in distinct if risk.level is not RiskLevel.LOW]
    mild = [risk for risk in distinct if risk != NONE]
    said = (grave or mild or [NONE])[:_MOST_RISKS]
    if UNKNOWN in distinct and UNKNOWN not in said:
        said.append(UNKNOWN)
    return said
