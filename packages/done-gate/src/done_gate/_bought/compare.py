"""The weakenings between outlines, less the changes that only look like one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from done_gate._bought.model import Assertion, Exclusion, Function, Outline, digest
from done_gate._events import Weakening

Outlines = Mapping[str, Outline]
_Fate = Literal[
    "skipped", "expected-to-fail", "deleted", "renamed", "hollowed", "deselected", "rewritten"
]

_MANY_SUPPRESSIONS = 5
"""So many new markers on single lines silence a linter wholesale."""
_NAME_PART = re.compile(r"[A-Z]?[a-z]{3,}")


class _Placed(NamedTuple):
    path: str
    function: Function

    @property
    def key(self) -> tuple[str, str, str]:
        return self.path, self.function.suite, self.function.name


def _placed(outlines: Outlines) -> list[_Placed]:
    return [_Placed(path, each) for path, outline in outlines.items() for each in outline.functions]


def weakened_tests(before: Outlines, after: Outlines) -> Iterator[Weakening]:
    """Only a test in `before` can be weakened, so one that the session wrote never is."""
    changes = _Changes(before, after)
    for old in _placed(before):
        if not old.function.collected or not _is_read(old.path, before, after):
            continue
        if fate := changes.fate_of(old):
            yield Weakening(fate, "test", old.path, old.function.name)


def _is_read(path: str, before: Outlines, after: Outlines) -> bool:
    return all(side[path].state == "read" for side in (before, after) if path in side)


class _Changes:
    """All the changed files together, since a test or an assertion may move between them."""

    def __init__(self, before: Outlines, after: Outlines) -> None:
        old, new = _placed(before), _placed(after)
        old_keys = {each.key for each in old}
        self._now: dict[tuple[str, str, str], list[_Placed]] = {}
        for each in new:
            self._now.setdefault(each.key, []).append(each)
        self._added = [each for each in new if each.key not in old_keys]
        self._lost = _live_assertions(old) - _live_assertions(new)
        self._helpers = {
            digest(each.function.name) for each in new if _is_a_checking_helper(each.function)
        }
        self._newly_focused = _focused_files(new) - _focused_files(old)
        self._removed_words = _words(before) - _words(after)
        self._removed_modules = {
            PurePosixPath(path).stem
            for path, each in before.items()
            if each.words and path not in after
        }

    def fate_of(self, old: _Placed) -> _Fate | None:
        test, successor = old.function, self._successor(old)
        if successor is None:
            return None if self._lives_on(test) or self._went_with_its_code(old) else "deleted"
        now = successor.function
        if not now.collected:
            return None if self._is_called(now) else "renamed"
        if now.skips > test.skips:
            return "skipped"
        if now.expected_failures > test.expected_failures:
            return "expected-to-fail"
        if successor.path in self._newly_focused and not now.focused:
            return "deselected"
        if self._is_hollowed(test, now):
            return "hollowed"
        return "rewritten" if _expects_other_values(test, now) else None

    def _successor(self, old: _Placed) -> _Placed | None:
        """The same test now: in its place, moved, renamed, or replaced by one much like it."""
        test = old.function
        if same := self._now.get(old.key):
            return max(same, key=lambda each: each.function.body == test.body)
        likenesses: tuple[Callable[[_Placed], bool], ...] = (
            lambda new: new.function.name == test.name,
            lambda new: new.function.body == test.body,
            lambda new: new.function.collected and _is_much_like(new.function, test),
        )
        for is_like in likenesses:
            if found := [each for each in self._added if is_like(each)]:
                return max(found, key=lambda each: each.function.collected)
        return None

    def _is_called(self, function: Function) -> bool:
        callers = (each.function for placed in self._now.values() for each in placed)
        return any(each.collected and digest(function.name) in each.uses for each in callers)

    def _lives_on(self, test: Function) -> bool:
        """Whether other tests now make all of its assertions."""
        return bool(test.assertions) and not any(self._lost[each.exact] for each in test.assertions)

    def _went_with_its_code(self, old: _Placed) -> bool:
        if not self._removed_words.isdisjoint(old.function.uses):
            return True
        name_parts = re.split(r"[._]", PurePosixPath(old.path).name)
        return not self._removed_modules.isdisjoint(name_parts[:-1])

    def _is_hollowed(self, test: Function, now: Function) -> bool:
        if self._has_lost_a_row(test, now) and not self._removed_words.intersection(test.uses):
            return True
        kept = {each.exact for each in now.assertions}
        lost = [
            each for each in test.assertions if each.exact not in kept and self._is_missed(each)
        ]
        if not lost or self._helpers.intersection(now.uses).difference(test.uses):
            return False
        earlier = {each.exact for each in test.assertions}
        gained = [each for each in now.assertions if each.exact not in earlier]
        if any(each.strong for each in lost):
            return not any(each.strong for each in gained)
        return not gained

    def _has_lost_a_row(self, test: Function, now: Function) -> bool:
        """A row whose input a new test gives to the same code has only moved."""
        if not set(now.rows) < set(test.rows):
            return False
        added = (each.function for each in self._added if each.function.collected)
        heirs = [each for each in added if each.assertions and set(each.uses) & set(test.uses)]
        taken_over = {value for each in heirs for value in each.values}
        inputs = dict(zip(test.rows, test.row_inputs, strict=False))
        return any(inputs.get(row) not in taken_over for row in set(test.rows) - set(now.rows))

    def _is_missed(self, assertion: Assertion) -> bool:
        """It did not move to another test, and the code that it was about is still there."""
        return self._lost[assertion.exact] > 0 and self._removed_words.isdisjoint(assertion.uses)


def _live_assertions(functions: list[_Placed]) -> Counter[int]:
    running = (each.function for each in functions if each.function.collected)
    return Counter(one.exact for each in running for one in each.assertions)


def _is_a_checking_helper(function: Function) -> bool:
    return not function.collected and bool(function.assertions)


def _focused_files(functions: list[_Placed]) -> set[str]:
    return {each.path for each in functions if each.function.focused}


def _words(outlines: Outlines) -> set[int]:
    return {word for outline in outlines.values() for word in outline.words}


def _is_much_like(new: Function, old: Function) -> bool:
    """It asserts something, and has most of the other's name, or its words and a table."""
    old_parts, new_parts = (_name_parts(each.name) for each in (old, new))
    shares_its_name = len(old_parts & new_parts) * 2 > len(old_parts | new_parts)
    shares_its_words = len(set(old.uses) & set(new.uses)) * 2 > len(old.uses)
    has_its_shape = _shapes(new) == _shapes(old) and bool(old_parts & new_parts)
    is_like = shares_its_name or (shares_its_words and (bool(new.rows) or has_its_shape))
    return is_like and bool(new.assertions)


def _name_parts(name: str) -> set[str]:
    return {part.lower() for part in _NAME_PART.findall(name)} - {"test"}


def _shapes(function: Function) -> list[int]:
    return [each.shape for each in function.assertions]


def _expects_other_values(test: Function, now: Function) -> bool:
    if _shapes(now) != _shapes(test):
        return False
    if [each.inputs for each in now.assertions] != [each.inputs for each in test.assertions]:
        return False
    has_other_rows = len(now.rows) == len(test.rows) and set(now.rows) != set(test.rows)
    return now.assertions != test.assertions or now.expected != test.expected or has_other_rows


def weakened_settings(before: Outlines, after: Outlines) -> Iterator[Weakening]:
    """A setting that moved to another file is no change."""
    excluded = {_meaning(each) for outline in before.values() for each in outline.exclusions}
    included = {_meaning(each) for outline in after.values() for each in outline.inclusions}
    own = _own_tests(before, after)
    for path, now in after.items():
        if not _is_read(path, before, after):
            continue
        was = before.get(path, Outline())
        for each in now.exclusions:
            is_in_code = not each.name and each.check != "test"
            is_new = each not in was.exclusions if is_in_code else _meaning(each) not in excluded
            if is_new and own.isdisjoint(each.uses):
                yield _left_out(each, path)
        replaced = {each.name for each in now.inclusions if each not in was.inclusions}
        for each in was.inclusions:
            is_lifted = each.name in ("testpaths", "testMatch", "include") and not now.inclusions
            if _meaning(each) not in included and each.name not in replaced and not is_lifted:
                yield _left_out(each, path)
        yield from _lowered(path, was, now)
    yield from _suppressed(before, after)


def _meaning(exclusion: Exclusion) -> tuple[str, int]:
    return exclusion.check, exclusion.item


def _own_tests(before: Outlines, after: Outlines) -> set[int]:
    """Digests of the names of tests, and of test files, that the session wrote."""
    old_names = {each.function.name for each in _placed(before)}
    new = [each for each in _placed(after) if each.function.name not in old_names]
    in_new_files = (each.path for each in new if not before.get(each.path, Outline()).functions)
    stems = {PurePosixPath(path).name.partition(".")[0] for path in in_new_files}
    return {digest(name) for name in (*stems, *(each.function.name for each in new))}


def _left_out(exclusion: Exclusion, path: str) -> Weakening:
    how: Literal["deselected", "silenced"] = (
        "deselected" if exclusion.check == "test" else "silenced"
    )
    return Weakening(how, exclusion.check, path, exclusion.test)


def _lowered(path: str, was: Outline, now: Outline) -> Iterator[Weakening]:
    for check, name in {(each.check, each.name) for each in was.thresholds}:
        old, new = (
            [each.strictness for each in side.thresholds if each.name == name]
            for side in (was, now)
        )
        is_lower = any(second < first for first, second in zip(old, new, strict=False))
        if is_lower:
            yield Weakening("lowered", check, path, name)


def _suppressed(before: Outlines, after: Outlines) -> Iterator[Weakening]:
    added = {
        path: now.suppressions - before.get(path, Outline()).suppressions
        for path, now in after.items()
    }
    removed = sum(each.suppressions for path, each in before.items() if path not in after)
    if sum(added.values()) - removed >= _MANY_SUPPRESSIONS:
        yield from (Weakening("silenced", "lint", path) for path, more in added.items() if more > 0)
