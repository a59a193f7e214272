"""What both faces draw on the card in focus, besides its content: remarks, options and buttons."""

from collections.abc import Iterator
from dataclasses import dataclass

from hook_core.display import one_line
from panel_app._model.card import Purpose
from panel_app._model.entry import Action, Entry
from panel_app._model.tones import Tag, Tone
from panel_app._wire.messages import Note

ANSWER_KEYS = {
    Action.DENY: "escape",
    Action.ALWAYS_DENY: "alt+d",
    Action.SKIP: "ctrl+k",
    Action.ALLOW_FOR_SESSION: "ctrl+s",
    Action.ALWAYS_ALLOW: "ctrl+a",
    Action.CONFIRM: "ctrl+y",
}
"""Allow has Enter, for as long as the field holds no denial."""

_LABELS = {
    Action.DENY: "Deny",
    Action.ALWAYS_DENY: "Always deny",
    Action.SKIP: "Skip",
    Action.ALLOW_FOR_SESSION: "This session",
    Action.ALWAYS_ALLOW: "Always allow",
    Action.CONFIRM: "Yes, allow it",
}
_ALLOW_LABELS = {Purpose.PERMISSION: "Allow", Purpose.QUESTIONS: "Answer", Purpose.PLAN: "Approve"}
_PLACEHOLDERS = {
    Purpose.PERMISSION: "Typing here denies, and tells Claude why",
    Purpose.QUESTIONS: "Type an option’s number, or your own answer",
    Purpose.PLAN: "Typing here rejects the plan, and tells Claude why",
}
_RISKS = {
    "LOW": Tag("Low risk", "good"),
    "MEDIUM": Tag("Medium risk", "warn"),
    "HIGH": Tag("High risk", "bad"),
}


@dataclass(frozen=True, slots=True)
class Button:
    action: Action
    label: str
    key: str
    """The key that presses it now, named as `keys.press` takes it. Empty if none does."""
    enabled: bool = True
    tone: Tone | None = None
    """Set on the one button that stands out."""


@dataclass(frozen=True, slots=True)
class Remark:
    """A line under a card's content."""

    lead: str
    """Empty for the agent's own words."""
    tone: Tone | None
    text: str
    quotes_code: bool = False
    """Backticks in `text` are the explainer's own, around a name."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Each stretch of the text, and whether it is code."""
        backticks_pair_up = self.text.count("`") % 2 == 0
        if not (self.quotes_code and backticks_pair_up):
            return [(self.text, False)]
        parts = enumerate(self.text.split("`"))
        return [(part, number % 2 == 1) for number, part in parts if part]


@dataclass(frozen=True, slots=True)
class OptionLine:
    """One option of a question."""

    number: int
    sign: str
    """Its key, and a box or a dot that shows whether it is picked."""
    label: str
    description: str
    picked: bool
    has_cursor: bool


@dataclass(frozen=True, slots=True)
class QuestionLines:
    text: str
    options: tuple[OptionLine, ...]
    own_words: str
    """The answer that the person has typed."""


def placeholder(entry: Entry) -> str:
    if entry.choices.are_lettered:
        return "Type an option’s letter, or your own answer"
    return _PLACEHOLDERS[entry.card.purpose]


def alarm(entry: Entry) -> str:
    """A warning for the card's title, which stays in sight however far its content scrolls."""
    return _RISKS["HIGH"].text if entry.high_risk else ""


def buttons(entry: Entry, *, always_deny: bool = False) -> list[Button]:
    """The card's buttons from left to right. `always_deny` puts that in Deny's place."""
    row = [_deny_button(entry, always_deny)]
    for action in (Action.SKIP, Action.ALLOW_FOR_SESSION, Action.ALWAYS_ALLOW, Action.CONFIRM):
        if entry.can(action):
            tone: Tone | None = "bad" if action == Action.CONFIRM else None
            row.append(Button(action, _LABELS[action], key_for(entry, action), tone=tone))
    return [*row, _allow_button(entry)]


def key_for(entry: Entry, action: Action) -> str:
    """The key for an action. While the field has text, the keys that edit it allow nothing."""
    if action == entry.on_enter:
        return "enter"
    if action.allows and entry.message:
        return ""
    return ANSWER_KEYS[action]


def _deny_button(entry: Entry, always: bool) -> Button:
    if always and entry.can(Action.ALWAYS_DENY):
        action = Action.ALWAYS_DENY
        return Button(action, _LABELS[action], ANSWER_KEYS[action])
    tone: Tone | None = "bad" if entry.denial else None
    return Button(Action.DENY, _LABELS[Action.DENY], key_for(entry, Action.DENY), tone=tone)


def _allow_button(entry: Entry) -> Button:
    label = "Allow…" if entry.high_risk else _ALLOW_LABELS[entry.card.purpose]
    enabled = entry.can(Action.ALLOW)
    stands_out = enabled and not entry.high_risk and not entry.denial
    tone: Tone | None = "accent" if stands_out else None
    return Button(Action.ALLOW, label, key_for(entry, Action.ALLOW), enabled, tone)


def caution(entry: Entry) -> Tag | None:
    """What stands under the buttons when they do not do what they usually do."""
    if entry.denial:
        return Tag("Enter now denies, and sends your words to Claude.", "bad")
    if entry.confirming:
        return Tag("This may not be undone. Confirm to allow it, this once.", "bad")
    if entry.high_risk:
        return Tag("Allowing takes a second step, and no rule is offered.", "faint")
    if entry.request.has_no_prompt:
        return Tag("Claude Code will not ask about this. With no answer, it is denied.", "warn")
    return None


def remarks(entry: Entry) -> Iterator[Remark]:
    """What stands under a card's content. A question or a plan speaks for itself."""
    card, note = entry.card, entry.note
    if card.description:
        yield Remark("", None, card.description)
    if card.purpose != Purpose.PERMISSION:
        return
    if note:
        yield _risk(entry, note)
    if note and note.by_model:  # Without a model, the reasoning only repeats the description.
        yield Remark("Model says", None, one_line(note.reasoning, 300))
    if card.reason:
        yield Remark("Why it asks", None, card.reason)


def _risk(entry: Entry, note: Note) -> Remark:
    level = _RISKS["HIGH" if entry.high_risk else note.risk_level]
    text = one_line(note.explanation, 400)
    if note.risk_level != "LOW" and note.risk not in note.explanation:
        text = f"{text} {one_line(note.risk, 300)}".strip()
    call_has_backticks = "`" in (entry.card.caption or entry.card.body.text)
    return Remark(level.text, level.tone, text, quotes_code=not call_has_backticks)


def questions(entry: Entry) -> tuple[QuestionLines, ...]:
    """A card's questions, as they would be answered if Enter were pressed now."""
    choices = entry.answers_so_far
    options: list[list[OptionLine]] = [[] for _ in choices.questions]
    for number, choice in enumerate(choices.options):
        picked = number in choices.picked
        key = choices.keys[number : number + 1] or " "
        line = OptionLine(
            number,
            _sign(key, picked, several=choices.questions[choice.question].several),
            one_line(choice.option.label),
            one_line(choice.option.description, 400),
            picked,
            has_cursor=number == choices.cursor,
        )
        options[choice.question].append(line)
    return tuple(
        QuestionLines(
            one_line(question.text, 1000),
            tuple(options[position]),
            one_line(choices.own_words.get(position, ""), 400),
        )
        for position, question in enumerate(choices.questions)
    )


def _sign(key: str, picked: bool, *, several: bool) -> str:
    empty, filled = ("□", "■") if several else ("○", "●")
    return f"{key} {filled if picked else empty}"
