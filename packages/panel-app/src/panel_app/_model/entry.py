"""A card that waits in the queue, and the ways in which it can be answered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from panel_app._model.card import Card, Purpose
from panel_app._model.choices import Choices
from panel_app._wire.messages import PASS, Answer, Note, Request


class Action(Enum):
    ALLOW = auto()
    """On a High-risk card it only brings up CONFIRM."""
    CONFIRM = auto()
    ALLOW_FOR_SESSION = auto()
    ALWAYS_ALLOW = auto()
    DENY = auto()
    ALWAYS_DENY = auto()
    SKIP = auto()

    @property
    def allows(self) -> bool:
        return self not in (Action.DENY, Action.ALWAYS_DENY, Action.SKIP)


@dataclass(eq=False, slots=True)
class Entry:
    """A request, its card, and what the person has done with it so far."""

    request: Request
    card: Card
    wake: Callable[[], None] = lambda: None
    """Called once `answer` is set."""
    answer: Answer | None = None
    note: Note | None = None
    high_risk: bool = False
    """Some note has said so. No later one takes it back."""
    awaits_note: bool = False
    """Its risk is still being worked out, so it cannot be allowed yet."""
    awaits_hook: bool = False
    """It was announced, and no hook is there yet to take an answer."""
    confirming: bool = False
    """Allow was chosen on a High-risk card, and the second step is on offer."""
    message: str = ""
    """What stands in the card's field."""
    unfolded: int = 0
    """How many times the person has asked for more of its content."""
    choices: Choices = field(init=False)

    def __post_init__(self) -> None:
        self.choices = Choices(self.card.questions)
        if self.request.note:
            self.annotate(self.request.note)

    def annotate(self, note: Note) -> None:
        self.note = note
        if note.risk_level == "HIGH" and self.card.purpose == Purpose.PERMISSION:
            self.high_risk = True

    def type(self, text: str) -> None:
        """The field has changed. Typing backs out of a High-risk card's second step."""
        if text != self.message:
            self.message = text
            self.confirming = False

    def pick(self, number: int) -> None:
        """Choose an option of a question. The options that were typed stay chosen."""
        self.take_typed()
        self.choices.pick(number)

    def take_typed(self) -> None:
        """Move the field's text into the answers to the card's questions."""
        self.choices.take(self.message)
        self.message = ""

    @property
    def answers_so_far(self) -> Choices:
        return self.choices.with_typed(self.message)

    @property
    def denial(self) -> str:
        """What the agent is told with a denial. On a question, typed text is an answer instead."""
        return "" if self.card.purpose == Purpose.QUESTIONS else self.message.strip()

    @property
    def on_enter(self) -> Action:
        return Action.DENY if self.denial else Action.ALLOW

    def can(self, action: Action) -> bool:
        """Whether the card offers this action now."""
        match action:
            case Action.ALWAYS_ALLOW | Action.ALLOW_FOR_SESSION:
                is_permission = self.card.purpose == Purpose.PERMISSION
                return is_permission and bool(self.request.allow_rules) and not self.high_risk
            case Action.ALWAYS_DENY:
                return self.card.purpose == Purpose.PERMISSION and bool(self.request.deny_rules)
            case Action.ALLOW:
                return self.answers_so_far.complete and not self.confirming
            case Action.CONFIRM:
                return self.confirming
            case Action.SKIP:
                return not self.request.has_no_prompt
        return True

    def answer_for(self, action: Action) -> Answer:
        if action == Action.SKIP:
            return PASS
        if not action.allows:
            remember = action == Action.ALWAYS_DENY
            return Answer("deny", remember=remember, message=self.message.strip())
        return Answer(
            "allow",
            remember=action == Action.ALWAYS_ALLOW,
            for_session=action == Action.ALLOW_FOR_SESSION,
            answers=self.answers_so_far.answers(),
        )
