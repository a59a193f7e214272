"""Whether a turn ended at a denial that the agent did not get past."""

from hook_core._claude.tools import PERSON_TOOLS, SHELL_TOOLS
from hook_core.records import Attempt
from hook_core.records.core import CallRow, TurnRow


def may_change_things(call: CallRow) -> bool:
    return call.ground != "read-only"


class Denials:
    """Follows the main agent's calls in one turn, and on for as long as a denial stands."""

    def __init__(self) -> None:
        self._without_result: dict[Attempt, None] = {}
        self._progress_at = 0.0
        """When the latest call began that did more than look, and succeeded."""
        self._pushed_at = 0.0

    def take(self, attempt: Attempt) -> None:
        call = attempt.call
        if call is None or call.agent:
            return
        if attempt.result is None:
            self._without_result[attempt] = None
            return
        self._without_result.pop(attempt, None)
        for other in list(self._without_result):
            if other.over and _is_same_call(other, call):  # It was tried again, and got through.
                del self._without_result[other]
        if attempt.result.ok and may_change_things(call):
            self._progress_at = max(self._progress_at, call.at)
            if self._without_result and _pushes(attempt):
                self._pushed_at = call.at

    def standing(self, end: TurnRow) -> Attempt | None:
        """The latest that stands. Once the agent has stopped, a call with no result was denied."""
        return next(
            (each for each in reversed(self._without_result) if self.stands(each, end)), None
        )

    def stands(self, denied: Attempt, end: TurnRow) -> bool:
        """Whether this call was denied, and the agent has not got past that."""
        if denied.started or denied not in self._without_result:
            return False
        if denied.first.at > self._progress_at:
            return True
        # The person knows of their own refusal, and the agent has done other work since.
        if denied.refused_by_person or denied.first.tool in PERSON_TOOLS:
            return False
        if _pushes(denied):  # No other work takes the place of a push.
            return denied.first.at > self._pushed_at
        return end.tells_of_denial


def _is_same_call(attempt: Attempt, call: CallRow) -> bool:
    return (attempt.first.tool, attempt.subject) == (call.tool, call.subject)


def _pushes(attempt: Attempt) -> bool:
    if attempt.first.tool not in SHELL_TOOLS or "push" not in attempt.subject:
        return False
    # These are slow to import, and few sessions come this far.
    from hook_core.programs import Effect, describe
    from hook_core.shell import parse

    return any(describe(each).effects & Effect.PUSHES for each in parse(attempt.subject).walk())
