"""What the gate has against one claim, and the words for it."""

import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from done_gate._events import Change, Probe
from done_gate._gate.evidence import Evidence

Level = Literal["warn", "block"]

NOUNS = {
    "test": "test run",
    "lint": "lint run",
    "types": "type check",
    "build": "build",
    "run": "run",
    "checks": "check",
}


class Objection(NamedTuple):
    level: Level
    ground: str
    """A short name for scripts, such as `stale` or `failed`."""
    fact: str
    command: str = ""
    """What would settle it."""
    claim: str = ""


def quoted(command: str) -> str:
    line = command.partition("\n")[0]
    return f"`{line if len(line) <= 100 else line[:99] + '…'}`"


def files(changes: Sequence[Change], evidence: Evidence) -> str:
    names = list(dict.fromkeys(evidence.settings.relative(c.path) for c in changes if c.path))
    if not names:
        return "files"
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more


def failed(probe: Probe) -> str:
    verb = "failed" if probe.outcome == "fail" else "checked nothing"
    return f"{quoted(probe.command)} {verb}" + (f" ({probe.detail})" if probe.detail else "")


def again(probe: Probe, evidence: Evidence) -> str:
    """The command that repeats a probe. A commit or a push is not asked for to set off its hook."""
    if probe.command.startswith(("git ", "mcp__")):
        return ""
    elsewhere = probe.folder and evidence.settings.root not in ("", probe.folder)
    return f"cd {shlex.quote(probe.folder)} && {probe.command}" if elsewhere else probe.command


def command_for(kind: str, evidence: Evidence) -> str:
    """How this project runs a check: by its settings, or else by this session's habit."""
    kinds = ("test", "build", "types", "lint") if kind == "checks" else (kind,)
    for wanted in kinds:
        if named := next((c for k, c in evidence.settings.probes if k == wanted), ""):
            return named
    for wanted in kinds:
        ran = [p for _, p in evidence.probes if p.check == wanted and p.outcome != "empty"]
        for probe in reversed(sorted(ran, key=lambda probe: probe.scope == "whole")):  # noqa: C413
            if command := again(probe, evidence):
                return command
    return ""
