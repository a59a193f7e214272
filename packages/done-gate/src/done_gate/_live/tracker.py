"""A session's fingerprints, and the lines of its that have not finished."""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from done_gate._changes.authorship import Writer, attribute, other_sessions, writers_in
from done_gate._changes.fingerprint import Fingerprint, GitError, Tree
from done_gate._events import Change
from done_gate._settings import Settings
from hook_core.environment import Environment
from hook_core.files import FileError, read_json
from hook_core.ledger import Session
from hook_core.log import log_error
from hook_core.repository import find_repository

_MOST_TREES = 3


def root_of(folder: Path) -> str:
    repository = find_repository(folder)
    return str(repository.root) if repository else ""


def _tree_file(session: Session, root: str) -> Path:
    return session.folder / f"tree-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}.json"


def is_fingerprinted(session: Session, folder: Path) -> bool:
    return bool(root := root_of(folder)) and _tree_file(session, root).exists()


class Tracker:
    def __init__(self, env: Environment, session: Session, settings: Settings) -> None:
        self._env, self._session, self._settings = env, session, settings
        self._file = session.folder / "gate.json"
        self._state = _load(self._file)
        self.open: dict[str, dict[str, Any]] = self._state.setdefault("open", {})
        """By call: its `cwd`, whether it `writes`; in the background `line`, `task` and `file`."""
        self.heads: dict[str, str] = self._state.setdefault("heads", {})
        """Each tree's HEAD when the user last spoke."""
        self.latest: dict[str, Fingerprint] = {}

    @staticmethod
    @contextlib.contextmanager
    def held(env: Environment, session: Session, settings: Settings) -> Iterator["Tracker"]:
        """Subagents' hooks run at the same time as the main agent's."""
        with session.lock("gate").acquire(20, poll_interval=0.005):
            yield (tracker := Tracker(env, session, settings))
            tracker._save()

    def _save(self) -> None:
        # Taken after the rows were added, so that no later change can be sorted before them.
        if self.latest:
            self._state["taken"] = time.time()
        _store(self._file, self._state)

    def differences(self, cwd: Path, *, keep: bool = True) -> list[Change]:
        """Everything that changed since the last fingerprint, whoever changed it."""
        roots = [root_of(cwd), root_of(self._env.project_dir), *self._state.get("roots", ())]
        roots = list(dict.fromkeys(filter(None, roots)))
        self._state["roots"] = roots[:_MOST_TREES]
        changes = []
        for root in roots:
            file, tree = _tree_file(self._session, root), Tree(root, self._env.variables)
            stored = _load(file)
            old = Fingerprint(**stored) if stored.keys() == set(Fingerprint._fields) else None
            new = None
            try:
                if root in self._state["roots"] and os.path.isdir(root):
                    self.latest[root] = new = tree.fingerprint(old)
                    changes += tree.changes(old, new) if old else []
            except GitError as error:
                if keep and self._session.first_time(f"git {root}"):
                    log_error(self._env, "done-gate could not fingerprint a tree", error)
            if keep and new is None:
                file.unlink(missing_ok=True)
            elif keep and new and new != old:
                _store(file, new._asdict())
        return changes

    def own_changes(self, cwd: Path, more: Sequence[Writer] = ()) -> list[Change]:
        """Take a fingerprint. Returns what this session changed since the last one."""
        offset, since = self._state.get("offset", 0), self._state.get("taken", 0.0)
        with contextlib.suppress(OSError):
            self._state["offset"] = self._session.ledger.stat().st_size
        if not (changes := self.differences(cwd)):
            return []
        rows, _ = self._session.rows_since(offset, "call", "result", "probe")
        ours = [*more, *writers_in(rows, self._settings.probes, self.open)]
        ours += [Writer() for line in self.open.values() if line.get("writes")]
        theirs, claimed = other_sessions(self._env, self._session, since) if ours else ([], set())
        found = (attribute(change, ours, theirs, claimed, since) for change in changes)
        now = time.time()
        return [change._replace(at=min(change.at, now)) for change in found if change]


def _load(path: Path) -> dict[str, Any]:
    try:
        return read_json(path)
    except FileError:
        return {}


def _store(path: Path, content: dict[str, Any]) -> None:
    draft = path.with_suffix(".draft")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(orjson.dumps(content))
    draft.replace(path)
