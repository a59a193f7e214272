"""The words that both faces use around the cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hook_core.display import one_line
from hook_core.ledger import Row
from hook_core.overview import State, Summary
from panel_app._model.card import locate
from panel_app._model.choices import Choices
from panel_app._model.queue import Action, Entry

Tone = Literal["accent", "good", "warn", "bad", "busy", "faint"]

SWITCHES = {
    "sound": ("Sound", "sound"),
    "autoOpenOnRequest": ("Open by itself", "auto_open_on_request"),
    "hideWhenIdle": ("Hide icon when idle", "hide_when_idle"),
}
"""Each switch's label and its field of `Config`, by its key in the file."""

DONE: dict[Action, tuple[str, Tone]] = {
    Action.ALLOW: ("Allowed", "good"),
    Action.ALLOW_FOR_SESSION: ("For session", "good"),
    Action.ALWAYS_ALLOW: ("Always", "good"),
    Action.DENY: ("Denied", "bad"),
    Action.ALWAYS_DENY: ("Never", "bad"),
    Action.SKIP: ("Skipped", "faint"),
}
RISKS: dict[str, tuple[str, Tone]] = {
    "LOW": ("Low risk", "good"),
    "MEDIUM": ("Medium risk", "warn"),
    "HIGH": ("High risk", "bad"),
}
PLACEHOLDER = "Deny with a message…"

_STATES: dict[State, Tone] = {
    State.WAITING: "accent",
    State.WORKING: "busy",
    State.VERIFIED: "good",
    State.UNVERIFIED: "warn",
}
_PULLS: dict[str, Tone] = {
    **dict.fromkeys(("ready", "merged"), "good"),
    **dict.fromkeys(("failing", "merged-failing", "conflict", "changes-requested"), "bad"),
    **dict.fromkeys(("blocked", "behind", "needs-review"), "warn"),
}


@dataclass(frozen=True, slots=True)
class SessionLine:
    name: str
    branch: str
    state: str
    tone: Tone
    detail: str
    """What waits in its terminal."""
    pulls: tuple[tuple[str, Tone], ...]


@dataclass(frozen=True, slots=True)
class Remark:
    lead: str
    """Empty for the agent's own words."""
    tone: Tone | None
    text: str
    quotes_code: bool = False
    """Backticks in `text` are the explainer's own, around a name."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Each stretch of the text, and whether it is code."""
        parts = self.text.split("`")
        if not self.quotes_code or len(parts) % 2 == 0:
            return [(self.text, False)]
        return [(part, bool(number % 2)) for number, part in enumerate(parts) if part]


def session_line(summary: Summary, home: Path) -> SessionLine:
    name, _, branch = locate(summary.project, summary.project, home)
    unseen = [wait for wait in summary.waiting if not wait.has_card]
    return SessionLine(
        name,
        branch,
        "waiting in the terminal" if unseen else summary.state.value,
        _STATES.get(summary.state, "faint"),
        one_line(f"{unseen[0].tool}  {unseen[0].subject}".strip()) if unseen else "",
        tuple(map(_pull, summary.pulls[-2:])),
    )


def _pull(row: Row) -> tuple[str, Tone]:
    verdict = str(row.get("verdict") or "unknown")
    name = f"#{row['number']}" if row.get("number") else "CI"
    return one_line(f"{name} {verdict.replace('-', ' ')}", 40), _PULLS.get(verdict, "faint")


def headline(cards: int, in_terminal: int, paused: bool) -> tuple[str, str]:
    """The number waiting, and a remark on it."""
    total = cards + in_terminal
    remark = f"{in_terminal} in the terminal" if in_terminal else ""
    return f"{total} waiting" if total else "Paused" if paused else "Nothing waiting", remark


def empty_text(in_terminal: int, paused: bool) -> tuple[str, str]:
    """What stands where the cards would."""
    if paused:
        return "The panel is paused", "Claude Code asks in its own terminal until you resume."
    if in_terminal:
        return "Waiting in the terminal", "A prompt with no card is answered in its own session."
    return "All clear", "When a session needs you, its request appears here."


def remarks(entry: Entry) -> Iterator[Remark]:
    """What stands under a card's content. A question or a plan speaks for itself."""
    card, note = entry.card, entry.note
    if card.description:
        yield Remark("", None, card.description)
    if entry.request.tool_name in ("AskUserQuestion", "ExitPlanMode"):
        return
    if note:
        risk = "" if note.risk_level == "LOW" or note.risk in note.explanation else note.risk
        text = f"{one_line(note.explanation, 400)} {one_line(risk, 300)}".strip()
        yield Remark(*RISKS[note.risk_level], text, "`" not in (card.caption or card.body.text))
        # Without a model, the reasoning only repeats the description.
        if note.by_model:
            yield Remark("Model says", None, one_line(note.reasoning, 300))
    if card.reason:
        yield Remark("Why it asks", None, card.reason)


def alarm(entry: Entry) -> str:
    """For a card's title, which stays in sight however far its content is scrolled."""
    return RISKS["HIGH"][0] if entry.note and entry.note.risk_level == "HIGH" else ""


def option_sign(choices: Choices, number: int) -> str:
    """The option's key, and a box or a dot that shows whether it is picked."""
    signs = "□■" if choices.options[number][0].several else "○●"
    return f"{number + 1 if number < 9 else ' '} {signs[number in choices.picked]}"
