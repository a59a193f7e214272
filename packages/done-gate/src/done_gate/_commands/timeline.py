"""Facts as lines for a person."""

import time
from collections.abc import Sequence

from rich.text import Text

from done_gate._events import Change, Denied, Fact, Probe, Prompt, PullRequest, Shipped, Unseen
from done_gate._settings import Settings
from hook_core.display import shorten, visible
from hook_core.masking import mask

STYLES = {"pass": "green", "warn": "yellow", "block": "red", "fail": "red"}
_LONGEST = 10


def safe(text: str, width: int = 400) -> str:
    """Someone else's text on one line, without secrets or anything that a terminal obeys."""
    return shorten(visible(" ".join(mask(text).split())), width)


def clock(at: float, form: str = "%H:%M:%S") -> str:
    return time.strftime(form, time.localtime(at)) if 0 < at < 1e11 else "--:--:--"


def timeline(facts: Sequence[Fact], settings: Settings) -> list[Text]:
    """The latest edits and probes. A run of edits takes one line."""
    entries: list[tuple[float, str, str, list[str]]] = []
    for fact in reversed(facts):
        if not (entry := _entry(fact, settings)):
            continue
        what, outcome, text = entry
        if entries and what == entries[-1][1] and what in ("edit", "prompt", "unseen"):
            entries[-1][3].insert(0, text)
        elif len(entries) == _LONGEST:
            break
        else:
            entries.append((fact.at, what, outcome, [text]))
    return [
        Text.assemble(
            (f"{clock(at)}  ", "dim"),
            (f"{what:<7}", "dim" if what == "prompt" else ""),
            (f"{outcome:<8}", STYLES.get(outcome, "yellow")),
            safe(", ".join(dict.fromkeys(texts)), 100),
        )
        for at, what, outcome, texts in reversed(entries)
    ]


def _entry(fact: Fact, settings: Settings) -> tuple[str, str, str] | None:
    match fact:
        case Change():
            unnamed = "files that git brought in" if fact.by == "git" else "files not named"
            return "edit", "", settings.relative(fact.path) or unnamed
        case Probe():
            return fact.check, fact.outcome, fact.command
        case Shipped():
            return fact.action, fact.outcome, fact.command
        case PullRequest():
            return "github", "", f"{fact.url or fact.branch} {fact.verdict}"
        case Denied():
            return "denied", "", fact.command
        case Unseen():
            return "unseen", "", fact.what
        case Prompt(human=True):
            return "prompt", "", ""
    return None
