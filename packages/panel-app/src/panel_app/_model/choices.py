"""A card of questions: its options, and what the person has picked or typed so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from hook_core.calls import AnswerOption, Question

_DIGITS = "123456789"
_LETTERS = "abcdefghi"


@dataclass(frozen=True, slots=True)
class Choice:
    """One option, with the position of its question on the card."""

    question: int
    option: AnswerOption


class Choices:
    """The answers so far. Options are numbered from 0 across all of a card's questions."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = questions
        self.options = [
            Choice(position, option)
            for position, question in enumerate(questions)
            for option in question.options
        ]
        self.picked: set[int] = set()
        self.own_words: dict[int, str] = {}
        """Typed answers, by the position of their question."""
        self.cursor = 0
        """The option that Space picks. Typed words answer its question."""

    @property
    def are_lettered(self) -> bool:
        """Beside options such as `3` or `2 hours`, a typed number is an answer in itself."""
        return any(choice.option.label[:1].isdigit() for choice in self.options)

    @property
    def keys(self) -> str:
        """What is typed for each option, as far as there are keys."""
        return (_LETTERS if self.are_lettered else _DIGITS)[: len(self.options)]

    @property
    def complete(self) -> bool:
        return not self._unanswered()

    def answers(self) -> dict[str, str]:
        questions = enumerate(self.questions)
        return {question.text: self._answer_to(position) for position, question in questions}

    def pick(self, number: int) -> None:
        """Choose an option. Where several may be chosen, a second pick takes it back."""
        self.cursor = number
        position = self.options[number].question
        if self.questions[position].several:
            self.picked ^= {number}
        else:
            self._clear(position)
            self.picked.add(number)

    def move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.options)

    def take(self, typed: str) -> None:
        """Take the field's text: the keys of options, as in `1 3`, or else an answer."""
        if not (self.options and typed.strip()):
            return
        if numbers := self._numbers_in(typed):
            for number in set(numbers) - self.picked:
                self.pick(number)
            return
        position = self.options[self.cursor].question
        if not self.questions[position].several:
            self._clear(position)
        self.own_words[position] = typed.strip()

    def with_typed(self, typed: str) -> "Choices":
        """What the answers would be, were the field's text taken."""
        preview = Choices(self.questions)
        preview.picked = set(self.picked)
        preview.own_words = dict(self.own_words)
        preview.cursor = self.cursor
        preview.take(typed)
        return preview

    def go_to_unanswered(self) -> None:
        if unanswered := self._unanswered():
            self.cursor = self._options_of(unanswered[0])[0]

    def _numbers_in(self, typed: str) -> list[int]:
        """Empty unless the text names options that can all be chosen: `12` may be an answer."""
        words = typed.lower().replace(",", " ").split()
        keys = words if self.are_lettered else list("".join(words))  # `bad` is a word.
        if not set(keys) <= set(self.keys):
            return []
        numbers = [self.keys.index(key) for key in keys]
        positions = [self.options[number].question for number in numbers]
        single = [position for position in positions if not self.questions[position].several]
        return numbers if len(single) == len(set(single)) else []

    def _clear(self, position: int) -> None:
        self.picked -= set(self._options_of(position))
        self.own_words.pop(position, None)

    def _options_of(self, position: int) -> list[int]:
        return [number for number, choice in enumerate(self.options) if choice.question == position]

    def _unanswered(self) -> list[int]:
        return [position for position in range(len(self.questions)) if not self._said(position)]

    def _answer_to(self, position: int) -> str:
        return ", ".join(self._said(position))

    def _said(self, position: int) -> list[str]:
        chosen = [number for number in self._options_of(position) if number in self.picked]
        said = [self.options[number].option.label for number in chosen]
        if position in self.own_words:
            said.append(self.own_words[position])
        return said
