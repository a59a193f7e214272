"""The differences between two recordings of one consumer, in groups that a person can read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

Recording = Mapping[str, Mapping[str, object]]
"""For each command line, the answer to each question."""

_SHORT_ANSWER = 45


@dataclass(frozen=True)
class Change:
    command: str
    question: str
    before: object
    after: object

    @property
    def alarm(self) -> str:
        """Why this change fails the comparison, if it does."""
        if self.question == "crash":
            return "CRASH" if self.after else ""
        if _ways_allowed(self.after) - _ways_allowed(self.before):
            return "NEW ALLOW"
        return ""

    @property
    def is_short(self) -> bool:
        """Whether both answers are of a few fixed words, which many lines will share."""
        answers = (self.before, self.after)
        return all(not isinstance(a, list) and len(str(a)) <= _SHORT_ANSWER for a in answers)

    @property
    def heading(self) -> str:
        if self.is_short:
            return f"{self.question}: {self.before} -> {self.after}"
        if not self.before:
            return f"{self.question}: gained"
        return f"{self.question}: {'changed' if self.after else 'lost'}"


def _ways_allowed(answer: object) -> set[str]:
    """Of a matcher's answer such as `allow hook=allow allow-rule`, the words that let a call by."""
    if not isinstance(answer, str) or " hook=" not in answer:
        return set()
    return set(answer.split()) & {"allow", "hook=allow"}


def changes_between(old: Recording, new: Recording) -> list[Change]:
    """Over the lines that both recordings hold."""
    found = []
    for command in sorted(old.keys() & new.keys(), key=lambda line: (len(line), line)):
        before, after = old[command], new[command]
        for question in {**before, **after}:
            if before.get(question) != after.get(question):
                found.append(Change(command, question, before.get(question), after.get(question)))
    return found


def report(changes: list[Change], examples: int, width: int) -> Iterator[str]:
    """Alarms come first and are shown in full. Other groups show their shortest lines."""
    groups = defaultdict(list)
    for change in changes:
        groups[change.alarm, change.heading].append(change)
    for alarm, heading in sorted(groups, key=lambda key: (not key[0], key)):
        members = groups[alarm, heading]
        yield f"  {alarm} {heading} ({len(members)})"
        for change in members if alarm else members[:examples]:
            yield f"      {change.command!r:.{width}}"
            if not change.is_short:
                yield f"          - {change.before!s:.{width}}"
                yield f"          + {change.after!s:.{width}}"
