"""How the session found each file that it changed. It keeps a commit or an outline, never text."""

import contextlib
import functools
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from done_gate._bought import outline, weakenings
from done_gate._changes.fingerprint import LARGEST_READ, Fingerprint, Tree
from done_gate._events import ABSENT, Change, Weakening
from done_gate._live.state import load, store
from done_gate._paths import is_test, is_within
from done_gate._receipt.bought import may_be_bought
from done_gate._receipt.evidence import Evidence
from hook_core.ledger import Session
from hook_core.records.gate import ChangedFile
from hook_core.repository import GitError

_MOST_FILES = 100
_OUTLINE_BUDGET = 400 << 10
"""Bytes of uncommitted files that one fingerprint outlines, tests first."""

_Trees = Callable[[str], Tree]


class Origins:
    """`origins.json` has three objects, each by path.

    `found` says where a changed file's first content is: in a `commit` of a `root`, or in an
    `outline`. It is empty for a file that the session created, and a file whose first content is
    lost has `lost`. `uncommitted` holds outlines of files that the session has not changed yet.
    `counts` holds the lines added and removed, with the file's size and time at that count.
    """

    def __init__(self, session: Session) -> None:
        self._file = session.folder / "origins.json"
        self._looks: dict[str, tuple[Fingerprint, Fingerprint]] = {}
        self._is_changed = False

    @functools.cached_property
    def _stored(self) -> dict[str, dict[str, Any]]:
        return {"found": {}, "uncommitted": {}, "counts": {}} | load(self._file)

    def look(self, root: str, old: Fingerprint | None, new: Fingerprint) -> None:
        self._looks[root] = (old or Fingerprint(), new)

    def note(self, changes: Iterable[Change]) -> None:
        """These changes were found between the fingerprints that were just looked at."""
        for change in changes:
            if change.by not in ("git", "other") and change.path not in self._stored["found"]:
                self._stored["found"][change.path] = self._origin(change)
                self._is_changed = True

    def save(self) -> None:
        for root, (old, new) in self._looks.items():
            self._outline_uncommitted(root, old, new)
        if self._is_changed:
            store(self._file, self._stored)

    def changed_files(self, evidence: Evidence, trees: _Trees) -> tuple[ChangedFile, ...]:
        paths = sorted(each.path for each in evidence.changed if each.path)[:_MOST_FILES]
        if not paths:
            return ()
        counts = self._stored["counts"]
        stamps = {path: _stamp(path) for path in paths}
        outdated = [path for path in paths if counts.get(path, [None])[0] != stamps[path]]
        first_texts = dict(self._first_texts(outdated, trees))
        for path in outdated:
            counts[path] = [stamps[path], *_count(first_texts.get(path), _text(path))]
            self._is_changed = True
        return tuple(ChangedFile(evidence.settings.relative(p), *counts[p][1:]) for p in paths)

    def weakenings(self, evidence: Evidence, trees: _Trees) -> tuple[Weakening, ...]:
        if not may_be_bought(evidence):
            return ()
        found = self._stored["found"]
        known = [path for path, origin in found.items() if "lost" not in origin]
        paths = sorted(known, key=lambda path: not is_test(path))[:_MOST_FILES]
        before = {path: found[path]["outline"] for path in paths if "outline" in found[path]}
        committed = [path for path in paths if "commit" in found[path]]
        before |= {path: outline(path, text) for path, text in self._first_texts(committed, trees)}
        after = {}
        for path in paths:
            text = _text(path)
            if text is None or (path in committed and path not in before):
                before.pop(path, None)
            elif os.path.exists(path):
                after[path] = outline(path, text)
        return tuple(weakenings(before, after))

    def _origin(self, change: Change) -> dict[str, Any]:
        if change.before == ABSENT:
            return {}
        roots = [root for root in self._looks if is_within(change.path, root)]
        if not roots or not change.whole:
            return {"lost": True}
        root = max(roots, key=len)
        old = self._looks[root][0]
        if change.path.removeprefix(f"{root}/") not in old.files:
            return {"root": root, "commit": old.head}
        if change.path in self._stored["uncommitted"]:
            return {"outline": self._stored["uncommitted"].pop(change.path)}
        return {"lost": True}

    def _outline_uncommitted(self, root: str, old: Fingerprint, new: Fingerprint) -> None:
        fresh = [name for name, state in new.files.items() if state != old.files.get(name)]
        fresh = [name for name in fresh if new.files[name].blob in new.meanings]  # It was read.
        budget = _OUTLINE_BUDGET
        for name in sorted(fresh, key=lambda name: not is_test(name)):
            path = f"{root}/{name}"
            if path in self._stored["found"]:
                continue
            self._stored["uncommitted"].pop(path, None)
            self._is_changed = True
            if budget > 0 and (text := _text(path)) is not None:
                budget -= len(text) + 200
                self._stored["uncommitted"][path] = outline(path, text)

    def _first_texts(self, paths: Iterable[str], trees: _Trees) -> Iterator[tuple[str, str]]:
        """Of those that the session created, or found as they are in a commit."""
        by_commit = defaultdict(list)
        for path in paths:
            origin = self._stored["found"].get(path)
            if origin == {}:
                yield path, ""
            elif origin and "commit" in origin:
                root = origin["root"]
                by_commit[root, origin["commit"]].append(path.removeprefix(f"{root}/"))
        for (root, commit), names in by_commit.items():
            with contextlib.suppress(GitError):
                texts = trees(root).texts_at(commit, names)
                yield from ((f"{root}/{name}", text) for name, text in texts.items())


def _stamp(path: str) -> str:
    try:
        about = os.stat(path)
    except OSError:
        return ABSENT
    return f"{about.st_size}:{about.st_mtime_ns}"


def _text(path: str) -> str | None:
    """Empty for a file that is gone, and None for one that is not read."""
    if not os.path.lexists(path):
        return ""
    with contextlib.suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= LARGEST_READ:
            with open(path, "rb") as file:
                return file.read().decode(errors="replace")
    return None


def _count(before: str | None, after: str | None) -> tuple[int, int] | tuple[None, None]:
    """Lines added and removed. A line that only moved is neither."""
    if before is None or after is None:
        return None, None
    old, new = Counter(before.splitlines()), Counter(after.splitlines())
    return (new - old).total(), (old - new).total()
