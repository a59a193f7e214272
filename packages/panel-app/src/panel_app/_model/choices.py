"""The options of an AskUserQuestion card, and which of them are picked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    description: str


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[Option, ...]
    several: bool


def read_questions(tool_input: Mapping[str, Any]) -> tuple[Question, ...]:
    """Empty when the input is not the few well-formed questions that the tool allows."""
    given = tool_input.get("questions")
    if not isinstance(given, list) or len(given) > 8:
        return ()
    questions = tuple(filter(None, map(_question, given)))
    return questions if len(questions) == len(given) else ()


def _question(value: object) -> Question | None:
    match value:
        case {"question": str(text), "options": list(given), **rest} if 0 < len(given) <= 12:
            options = tuple(filter(None, map(_option, given)))
            if len(options) == len(given):
                return Question(text, options, rest.get("multiSelect") is True)
    return None


def _option(value: object) -> Option | None:
    match value:
        case {"label": str(label), **rest}:
            return Option(label, str(rest.get("description") or ""))
    return None


class Choices:
    """Options are numbered from 0 across all of a card's questions."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._questions = questions
        self.options = [(q, option) for q in questions for option in q.options]
        self.picked: set[int] = set()
        self.cursor = 0

    @property
    def complete(self) -> bool:
        return all(self._labels(question) for question in self._questions)

    def pick(self, number: int) -> None:
        if not 0 <= number < len(self.options):
            return
        self.cursor, question = number, self.options[number][0]
        if question.several:
            self.picked ^= {number}
        else:
            self.picked = {n for n in self.picked if self.options[n][0] is not question} | {number}

    def press(self, key: str) -> bool:
        """Take `up`, `down`, `space` or a digit. False when the key means nothing here."""
        if not self.options:
            return False
        if key in ("up", "down"):
            self.cursor = (self.cursor + (1 if key == "down" else -1)) % len(self.options)
        elif key == "space":
            self.pick(self.cursor)
        elif key in tuple("123456789")[: len(self.options)]:
            self.pick(int(key) - 1)
        else:
            return False
        return True

    def answers(self) -> dict[str, str]:
        return {question.text: ", ".join(self._labels(question)) for question in self._questions}

    def _labels(self, question: Question) -> list[str]:
        chosen = (self.options[number] for number in sorted(self.picked))
        return [option.label for asked, option in chosen if asked is question]
