"""A session's fingerprints: what changed between them, whose change it is, and in which part."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from done_gate._changes.authorship import (
    Authored,
    Others,
    Writer,
    attribute,
    other_sessions,
    writers_in,
)
from done_gate._changes.edits import Edits
from done_gate._changes.fingerprint import Fingerprint, TooLarge, Tree
from done_gate._changes.survey import MANIFESTS, part_around, survey
from done_gate._events import Change, Fact, Probe
from done_gate._live.origins import Origins
from done_gate._live.roots import checkout_around, root_of, steps_in
from done_gate._live.state import load, load_state, save_state, store, tree_file
from done_gate._paths import is_code, is_within, relative
from done_gate._probes.line import Step
from done_gate._rows import append
from done_gate._settings import Settings
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.log import log_error
from hook_core.records import Record, read_since
from hook_core.records.core import CallRow, ResultRow
from hook_core.records.gate import PartRow, ProbeRow, ShippedRow, UnseenRow
from hook_core.repository import GitError

_MOST_TREES = 4
_MOST_RECORDED = 8
_SECONDS = 9
"""For all of one hook's git commands. After 15, the shim would run the whole hook a second time."""


class Tracker:
    def __init__(self, env: Environment, session: Session, settings: Settings) -> None:
        self._env, self._session, self._settings = env, session, settings
        self._deadline = time.monotonic() + _SECONDS
        self._trees: dict[str, Tree] = {}
        self._unsaved: dict[str, Fingerprint] = {}
        """Those whose changes are not yet in the ledger. If the hook dies, the next finds them."""
        self.state = load_state(session)
        self.origins = Origins(session)
        self.latest: dict[str, Fingerprint] = {}
        """The fingerprints that were taken just now."""

    @staticmethod
    @contextlib.contextmanager
    def held(env: Environment, session: Session, settings: Settings) -> Iterator["Tracker"]:
        """Subagents' hooks run at the same time as the main agent's."""
        with session.lock("gate").acquire(20, poll_interval=0.005):
            tracker = Tracker(env, session, settings)
            yield tracker
            tracker.origins.save()
            save_state(session, tracker.state)

    def root_of(self, folder: Path) -> str:
        return root_of(folder, self._env)

    def steps(self, command: str, cwd: str) -> list[Step]:
        return steps_in(command, cwd, self._env, self._settings)

    def tree(self, root: str) -> Tree:
        if root not in self._trees:
            self._trees[root] = Tree(root, self._env.variables, self._deadline)
        return self._trees[root]

    def record(self, facts: Iterable[Fact], agent: str = "") -> None:
        """Add facts to the ledger, each after the row of the part that it is in."""
        for fact in facts:
            for part in self.new_parts(fact):
                append(self._session, part)
            append(self._session, fact, agent)
        while self._unsaved:
            root, fingerprint = self._unsaved.popitem()
            store(tree_file(self._session, root), fingerprint.to_json())

    def new_parts(self, fact: Fact) -> Iterator[PartRow]:
        for folder in _folders_of(fact):
            root = root_of(Path(folder), self._env) if os.path.isabs(folder) else ""
            if root and (part := part_around(folder, root)) not in self.state.parts:
                self.state.parts.append(part)
                yield survey(part, checkout_around(root, self._env))

    def adopt(self, folder: Path) -> None:
        """Take a tree's first fingerprint, before a call writes there."""
        root = root_of(folder, self._env)
        if root and root not in (*self.state.roots, *self.state.given_up):
            self.state.roots.insert(0, root)
            self._differences_in(root)

    def changes(self, folders: Iterable[Path], own: Sequence[Writer] = ()) -> list[Authored]:
        """Take a fingerprint of each tree, and say what changed, for the caller to `record`."""
        state = self.state
        offset, since = state.offset, state.taken
        state.offset, state.taken = self.ledger_length(), time.time()
        found, lost = [], []
        for root in self._roots(folders):
            if (differences := self._differences_in(root)) is None:
                lost.append(root)
            else:
                found += differences
        self._drop_the_oldest_trees()
        if not found and not lost:
            return []
        rows, _ = read_since(self._session, offset, CallRow, ResultRow, *_FACTS_OF_CALLS)
        ours = [*self._writers_in(rows), *own]
        others = other_sessions(self._env, self._session, since) if ours else Others()
        authored = [attribute(change, ours, others) for change in found]
        authored += [each for root in lost for each in self._by_their_calls(root, ours)]
        kept = [each for each in authored if self._matters(each.change)]
        self.origins.note(each.change for each in kept)
        return [each._replace(change=_placed(each.change, rows)) for each in kept]

    def pending(self, folder: Path) -> list[Change]:
        """What changed since the last fingerprint, whoever changed it. Nothing is kept."""
        changes = []
        for root in dict.fromkeys((root_of(folder, self._env), *self.state.roots)):
            if old := Fingerprint.from_json(load(tree_file(self._session, root))):
                with contextlib.suppress(GitError, TooLarge):
                    tree = self.tree(root)
                    self.latest[root] = tree.fingerprint(old)
                    changes += tree.changes(old, self.latest[root])
        return changes

    def close(self, call: str) -> None:
        """This call's changes are all recorded."""
        self.state.open.pop(call, None)
        self.state.recorded = [*self.state.recorded[-_MOST_RECORDED:], call]

    def ledger_length(self) -> int:
        try:
            return self._session.ledger.stat().st_size
        except OSError:
            return 0

    def _roots(self, folders: Iterable[Path]) -> list[str]:
        wanted = [root_of(folder, self._env) for folder in (*folders, self._env.project_dir)]
        roots = dict.fromkeys(filter(None, (*wanted, *self.state.roots)))
        self.state.roots = [root for root in roots if root not in self.state.given_up]
        return list(self.state.roots)

    def _drop_the_oldest_trees(self) -> None:
        for root in self.state.roots[_MOST_TREES:]:
            self._drop(root)

    def _drop(self, root: str) -> None:
        tree_file(self._session, root).unlink(missing_ok=True)
        self._unsaved.pop(root, None)
        self.state.roots.remove(root)

    def _differences_in(self, root: str) -> list[Change] | None:
        """None when a tree that had a fingerprint can no longer be looked at."""
        if not os.path.isdir(root):
            self._drop(root)
            self.state.parts = [part for part in self.state.parts if not is_within(part, root)]
            append(self._session, PartRow(folder=root, checkout=root, gone=True))
            return []
        file, tree = tree_file(self._session, root), self.tree(root)
        old = Fingerprint.from_json(load(file))
        try:
            new = tree.fingerprint(old)
            changes = tree.changes(old, new) if old else []
        except (GitError, TooLarge) as error:
            self._give_up(root, error)
            return None if old else []
        self.latest[root] = new
        self.origins.look(root, old, new)
        if changes:
            self._unsaved[root] = new
        elif new != old:
            store(file, new.to_json())
        return changes

    def _give_up(self, root: str, error: Exception) -> None:
        """From now on its changes come from the tool calls. A slow tree is not waited for again."""
        self._drop(root)
        if isinstance(error, TooLarge) or time.monotonic() >= self._deadline:
            self.state.given_up.append(root)
        if isinstance(error, GitError) and self._session.first_time(f"git {root}"):
            log_error(self._env, "done-gate could not fingerprint a tree", error)

    def _writers_in(self, rows: Sequence[Record]) -> list[Writer]:
        running = self.state.open
        writers = writers_in(rows, self._settings.probes, {*running, *self.state.recorded})
        return writers + [Writer(call=call) for call, line in running.items() if line.writes]

    def _by_their_calls(self, root: str, writers: Sequence[Writer]) -> Iterator[Authored]:
        """What the calls since the last fingerprint say that they changed."""
        edits = Edits(root, str(self.state.offset))
        for writer in writers:
            for path in writer.paths:
                if is_within(path, root):
                    yield Authored(replace(edits.opaque(path), call=writer.call), [writer])
            if not writer.paths and writer.kind in ("edit", "git"):
                yield Authored(replace(edits.opaque(""), call=writer.call, by="guess"), [writer])

    def _matters(self, change: Change) -> bool:
        """Checks and running programs leave reports and databases, which are no change of code."""
        if change.by not in ("tool", "other"):
            return True
        path = relative(change.path, self._settings.root)
        return is_code(path) or os.path.basename(path) in MANIFESTS


_FACTS_OF_CALLS = (ProbeRow, ShippedRow, UnseenRow)


def _placed(change: Change, rows: Sequence[Record]) -> Change:
    """Notes the first call that is known to have come after a change. That is never a check."""
    ahead_of, has_happened = "", False
    for row in rows if change.call else ():
        if isinstance(row, ResultRow) and row.id == change.call:
            has_happened = True
        elif isinstance(row, ProbeRow) and row.check != "run":
            ahead_of = ""
        elif isinstance(row, _FACTS_OF_CALLS) and (has_happened or row.call == change.call):
            ahead_of = ahead_of or row.call
    checked = {row.call for row in rows if isinstance(row, ProbeRow) and row.check != "run"}
    return change if ahead_of in checked else replace(change, ahead_of=ahead_of)


def _folders_of(fact: Fact) -> Sequence[str]:
    if isinstance(fact, Change):
        return (os.path.dirname(fact.path),)
    if isinstance(fact, Probe) and fact.check != "run":
        return (fact.folder, *fact.targets[:20])
    return ()
