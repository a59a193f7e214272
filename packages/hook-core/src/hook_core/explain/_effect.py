"""One thing that a call does, and how several become an explanation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from hook_core.masking import mask

_MOST_STEPS = 4
_MOST_RISKS = 3
_MOST_NAMES = 3


class RiskLevel(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"

    @property
    def rank(self) -> int:
        return list(RiskLevel).index(self)


@dataclass(frozen=True, slots=True)
class Explanation:
    """Secrets are masked. The texts quote the call, so show them as plain text."""

    explanation: str
    reasoning: str
    """Why the agent wants it."""
    risk: str
    risk_level: RiskLevel
    by_model: bool = False


class Risk(NamedTuple):
    level: RiskLevel
    text: str


_low, _medium, _high = (partial(Risk, level) for level in RiskLevel)

NONE = _low("It changes nothing.")
ROUTINE = _low("It runs the project's own code or tools.")
UNDOABLE = _low("The change is local and easy to undo.")
LOOKS_UP = _medium("It uses the network, with your account, to read.")
CHANGES = _medium("It changes files in the project.")
REFORMATS = _medium("It rewrites files in place.")
HISTORY = _medium("It changes your branch or working tree.")
DELETES = _medium("Deleted files do not go to the trash.")
SCRATCH = _medium("It changes files outside the project, in a temporary folder.")
ELSEWHERE = _medium("It may run code or change files outside the project.")
NETWORK = _medium("It uses the network, and a request can carry data out.")
LOCAL = _medium("It talks to a server on this machine.")
UNPLACED = _medium("The path may lie outside the project.")
INSTALLS = _medium("Packages come from the network and can run code as they install.")
SHARES = _medium("It goes over the network, and other people will see it.")
OPAQUE = _medium("The code that it runs can do anything that you can.")
UNKNOWN = _medium("What an unknown command does cannot be judged, so read it yourself.")
PROCESSES = _medium("It starts or stops programs, which may lose their unsaved work.")
SECRETS = _medium("Credentials may end up in the conversation.")
KEYS = _medium("That file holds credentials, and git seldom has a copy.")
DESTROYS = _high("What is deleted cannot be brought back.")
DISCARDS = _high("Work that git has no other copy of is lost.")
SWEEPING = _high("It changes every file in the project, git's own included.")
OUTSIDE = _high("It changes files outside the project.")
PROTECTED = _high("That path controls what runs later, or what the agent may do.")
UPLOADS = _high("Data leaves this machine over the network.")
LEAKS = _high("The same line reads credentials and uses the network.")
ROOT = _high("As root it can change anything on this machine.")
REWRITES = _high("It overwrites the remote's history, other people's commits included.")
BLIND = _high("Code that nobody has read runs with your rights.")
REMOTE = _high("It changes another system over the network, perhaps for good.")
SYSTEM = _high("It changes this machine beyond the project.")


class Effect(NamedTuple):
    does: str
    """A phrase that follows "It", such as "deletes `a.txt`"."""
    risk: Risk
    minor: bool = False
    """Not worth a word when the call does anything else."""


def quoted(text: str, limit: int = 80) -> str:
    text = " ".join(mask(text[:4000]).split())
    return f"`{text if len(text) <= limit else text[: limit - 1] + '…'}`"


def listed(names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    shown = ["this folder" if name == "." else quoted(name) for name in unique[:_MOST_NAMES]]
    return _joined(shown + [f"{len(unique) - len(shown):,} more"] * (len(unique) > len(shown)))


def _joined(items: Sequence[str]) -> str:
    last = ", and " if any(", " in item or " and " in item for item in items[:-1]) else " and "
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def summarise(effects: Iterable[Effect], reasoning: str) -> Explanation:
    """The gravest steps are always among those named, in the order in which they run."""
    every = list(dict.fromkeys(effects))
    steps = [e for e in every if not e.minor] or every or [Effect("runs nothing", NONE)]
    by_gravity = sorted(steps, key=lambda step: -step.risk.level.rank)
    level, named = by_gravity[0].risk.level, by_gravity[:_MOST_STEPS]
    text = _joined([step.does for step in steps if step in named])
    text = f"{text[0].upper()}{text[1:]}."
    if others := len(steps) - len(named):
        text += f" It has {others:,} more step{'s' * (others > 1)}, none riskier."
    risks = [step.risk for step in by_gravity]
    worth_saying = [r for r in risks if r.level is not RiskLevel.LOW] or [
        r for r in risks if r != NONE
    ]
    said = list(dict.fromkeys(worth_saying or [NONE]))[:_MOST_RISKS]
    said += [UNKNOWN] * (UNKNOWN in risks and UNKNOWN not in said)
    return Explanation(text, reasoning, " ".join(risk.text for risk in said), level)
