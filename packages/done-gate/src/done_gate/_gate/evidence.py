"""What a session's facts say about the code as it is now."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from done_gate._events import ABSENT, Change, Denied, Fact, Judged, Probe, Prompt, Unseen
from done_gate._paths import is_aside, is_test, is_within, language, role
from done_gate._settings import Settings

_F = TypeVar("_F", bound=Fact)

Placed = tuple[int, Probe]


def net_changes(changes: Iterable[Change]) -> list[Change]:
    """What is left once the changes that undo each other are taken out."""
    pending: dict[str, list[Change]] = {}
    for change in changes:
        if change.before == change.after:
            continue
        if not (open_ := pending.setdefault(change.path, [])):
            open_.append(change)
            continue
        undone = next((i for i, c in enumerate(open_) if c.before == change.after), None)
        if undone is not None and change.whole and open_[undone].whole:
            del open_[undone:]
        elif earlier := next((c for c in reversed(open_) if c.after == change.before), None):
            open_.remove(earlier)
            if earlier.before != change.after:
                by = "edit" if "edit" in (earlier.by, change.by) else change.by
                open_.append(change._replace(before=earlier.before, by=by))
        else:
            open_.append(change)
    return [change for open_ in pending.values() for change in open_]


class Evidence:
    def __init__(self, facts: Sequence[Fact], settings: Settings) -> None:
        self.facts = facts
        self.settings = settings
        self._by_type: dict[type, list[tuple[int, Fact]]] = {}
        for index, fact in enumerate(facts):
            self._by_type.setdefault(type(fact), []).append((index, fact))
        self._stale: dict[tuple[int, str], tuple[list[Change], list[Change]]] = {}
        self._net: dict[int, list[Change]] = {}
        placed: dict[object, Placed] = {}
        for index, probe in self.all(Probe):
            key = probe.id or index
            placed[key] = (placed[key][0] if key in placed else index, probe)
        self.probes = list(placed.values())
        prompts = [index for index, prompt in self.all(Prompt) if prompt.human]
        self.turn = prompts[-1] if prompts else -1
        """Where the user last spoke."""
        self._turn_before = prompts[-2] if len(prompts) > 1 else -1
        self._changes = self._changes_that_count()
        self._last_of = {change.path: index for index, change in self._changes}

    def _changes_that_count(self) -> list[tuple[int, Change]]:
        """Not those to exempt paths, nor to scratch files that were made and removed again."""
        changes = self.all(Change)
        first = {change.path: change for _, change in reversed(changes)}
        last = {change.path: change for _, change in changes}
        left_out = {path for path in first if first[path].before == last[path].after == ABSENT}
        left_out.update(filter(self.settings.exempts, first) if self.settings.exempt else ())
        return [pair for pair in changes if pair[1].path not in left_out] if left_out else changes

    def all(self, kind: type[_F], after: int = -1) -> list[tuple[int, _F]]:
        found: list[tuple[int, _F]] = self._by_type.get(kind, [])  # type: ignore[assignment]
        return found[bisect_right(found, after, key=_index) :] if after >= 0 else found

    def changes_since(self, index: int) -> list[Change]:
        first = bisect_right(self._changes, index, key=_index)
        if first not in self._net:
            self._net[first] = net_changes(change for _, change in self._changes[first:])
        return self._net[first]

    def last_change(self) -> int:
        """Where the latest edit of code is."""
        edits = (
            i for i, c in reversed(self._changes) if c.by == "edit" and role(c.path) == "source"
        )
        return next(edits, -1)

    def staleness(self, placed: Placed, kind: str) -> tuple[list[Change], list[Change]]:
        """The changes since a probe that surely bear on it, and those that only might."""
        if (key := (placed[0], kind)) not in self._stale:
            weighed = [
                (self._bearing(c, placed[1], kind), c) for c in self.changes_since(placed[0])
            ]
            self._stale[key] = (
                [change for bearing, change in weighed if bearing == "sure"],
                [change for bearing, change in weighed if bearing == "possible"],
            )
        return self._stale[key]

    def fresh(self, probes: list[Placed], kind: str) -> list[Placed]:
        """Those that ran on the present code. An undoing is looked for two turns back."""
        found, stale = [], set()
        for placed in reversed(probes):
            suite = (placed[1].language, placed[1].folder)
            if suite not in stale and not self.staleness(placed, kind)[0]:
                found.append(placed)
            elif placed[0] < self._turn_before:
                stale.add(suite)
        return found[::-1]

    def _bearing(
        self, change: Change, probe: Probe, kind: str
    ) -> Literal["sure", "possible", "none"]:
        what, spoken = role(change.path), language(change.path)
        if what in ("inert", "tooling") or (kind == "build" and is_test(change.path)):
            return "none"
        foreign = spoken and probe.language not in ("", spoken)
        apart = probe.folder and change.path and not is_within(change.path, probe.folder)
        if (foreign or apart) and self._checked_otherwise(change, probe):
            return "none" if foreign else "possible"
        doubtful = (
            change.by != "edit"
            or what == "data"
            or (what == "script" and foreign)
            or (kind in ("test", "build") and is_aside(self.settings.relative(change.path)))
            or (apart and not is_within(change.path, self.settings.root))
            or (kind in ("lint", "types") and is_test(change.path) and self._passed_after(change))
            or (change.before == ABSENT and self._was_run(change))
        )
        return "possible" if doubtful else "sure"

    def _was_run(self, change: Change) -> bool:
        """A new file that is run by itself is likely a script to try something out."""
        name = change.path.rpartition("/")[2]
        return any(name in probe.command for probe in self._passed_after(change))

    def _checked_otherwise(self, change: Change, stale: Probe) -> bool:
        """Whether the change is in another part of the project, whose own check has passed."""
        return any(
            (probe.language, probe.folder) != (stale.language, stale.folder)
            and probe.language in ("", language(change.path))
            and (not probe.folder or is_within(change.path, probe.folder))
            for probe in self._passed_after(change)
        )

    def _passed_after(self, change: Change) -> list[Probe]:
        first = bisect_right(self.probes, self._last_of[change.path], key=_index)
        return [probe for _, probe in self.probes[first:] if probe.outcome == "pass"]

    def unseen(self, after: int) -> Unseen | None:
        return next((fact for _, fact in reversed(self.all(Unseen, after))), None)

    def user_said(self, what: str, after: int = -1) -> bool:
        return any(what in prompt.said for _, prompt in self.all(Prompt, after))

    def denied(self) -> list[str]:
        """The lines that were refused in this turn or the one before."""
        return [fact.command for _, fact in self.all(Denied, self._turn_before)]

    def sent_back(self, prompt_id: str) -> bool:
        earlier = self.all(Judged, self.turn)
        return any(each.verdict == "block" and each.prompt_id == prompt_id for _, each in earlier)


def _index(pair: tuple[int, object]) -> int:
    return pair[0]
