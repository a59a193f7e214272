"""The text of edited files, as far as a transcript shows it, to tell how a check changed."""

from collections.abc import Iterable, Sequence

from done_gate._bought import outline, weakenings
from done_gate._events import ABSENT, Change, Fact, Weakening
from done_gate._receipt.bought import may_be_bought
from done_gate._receipt.evidence import Evidence
from hook_core.calls import FileEdit

_MOST_FILES = 100
_LARGEST = 256 << 10


class Texts:
    def __init__(self) -> None:
        self._first: dict[str, str | None] = {}
        """As the session found each file. None for one that it created."""
        self._now: dict[str, str | None] = {}
        """None for a file that is gone. One whose text is no longer known is left out."""
        self._lost: set[str] = set()
        """Those whose first text is not known."""

    def note(self, edit: FileEdit, original: str | None, changes: Sequence[Change]) -> None:
        if not changes:
            return
        path, is_new = changes[0].path, changes[0].before == ABSENT
        if path not in self._first and path not in self._lost:
            has_room = len(self._first) < _MOST_FILES and len(original or "") <= _LARGEST
            if has_room and (is_new or original is not None):
                self._first[path] = original
            else:
                self._lost.add(path)
        before = self._now.pop(path, None) if original is None else original
        if path in self._first and (text := _edited(edit, before)) is not None:
            self._now[path] = text

    def forget(self, facts: Iterable[Fact]) -> None:
        """A command changed these files, and the transcript does not show to what."""
        for fact in facts:
            if not isinstance(fact, Change):
                continue
            self._now.pop(fact.path, None)
            if fact.path not in self._first:
                self._lost.add(fact.path)
            elif fact.after == ABSENT:
                self._now[fact.path] = None

    def weakenings(self, evidence: Evidence) -> tuple[Weakening, ...]:
        if not self._now or not may_be_bought(evidence):
            return ()
        first = {path: self._first[path] for path in self._now}
        before = {path: outline(path, text) for path, text in first.items() if text is not None}
        after = {path: outline(path, text) for path, text in self._now.items() if text is not None}
        return tuple(weakenings(before, after))


def _edited(edit: FileEdit, text: str | None) -> str | None:
    if edit.content is not None or text is None or not edit.replacements:
        return edit.content
    for each in edit.replacements:
        text = text.replace(each.old, each.new, -1 if each.everywhere else 1)
    return text
