"""Listing the code that an ending's receipt speaks for."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from done_gate._changes.survey import BUILT_OR_FETCHED, MANIFESTS
from done_gate._live.tracker import Tracker
from done_gate._paths import is_code
from done_gate._receipt.evidence import Evidence
from hook_core.ledger import Session
from hook_core.repository import GitError
from hook_core.snapshot import Snapshot

_MOST_FILES = 3000
"""In one checkout, since every view of the session looks at each of them."""
_BLOB_DIGITS = 12

_Folders = dict[str, dict[str, str]]


def save_snapshot(session: Session, tracker: Tracker, evidence: Evidence) -> str:
    """Returns its name. Empty if no check speaks for the code, or that cannot be listed."""
    folders = {run.probe.folder for run in evidence.runs if run.present}
    if not folders:
        return ""
    changed = [each.path for each in evidence.changed]
    worked_in = folders | {os.path.dirname(path) for path in changed}
    places = {tracker.root_of(Path(folder)) for folder in worked_in if os.path.isabs(folder)}
    roots = places.intersection(tracker.latest) or set(tracker.latest)
    try:
        trees = {root: _code_in(root, tracker, changed) for root in roots}
        suffixes = {suffix for tree in trees.values() for suffix in _suffixes(tree)}
        snapshot = Snapshot(tracker.state.taken, trees, sorted(suffixes), sorted(BUILT_OR_FETCHED))
        return snapshot.save(session) if trees else ""
    except (GitError, OSError, TypeError):  # orjson refuses a root that is not UTF-8.
        return ""


def _code_in(root: str, tracker: Tracker, changed: list[str]) -> _Folders:
    """Of too many files, those nearest to the session's work are kept."""
    now = tracker.latest[root]
    blobs = tracker.tree(root).committed(now.head)
    blobs.update((path, state.blob) for path, state in now.files.items())
    beside_changes = _prefixes({os.path.dirname(path) for path in changed}, root)
    in_parts = _prefixes(set(tracker.state.parts), root)
    nearest_first = itertools.chain(
        (path for path in blobs if path.startswith(beside_changes)),
        (path for path in blobs if path.startswith(in_parts)),
        blobs,
    )
    # A sparse checkout lacks files that its commit has.
    kept = (
        p for p in dict.fromkeys(nearest_first) if _counts(p) and os.path.lexists(f"{root}/{p}")
    )
    folders: _Folders = {"": {}}
    for path in itertools.islice(kept, _MOST_FILES):
        folder, name = os.path.split(path)
        folders.setdefault(folder, {})[name] = blobs[path][:_BLOB_DIGITS]
        while (folder := os.path.dirname(folder)) not in folders:
            folders[folder] = {}
    return folders


def _prefixes(folders: set[str], root: str) -> tuple[str, ...]:
    inside = (folder for folder in folders if folder.startswith(f"{root}/"))
    return tuple(f"{folder.removeprefix(f'{root}/')}/" for folder in inside)


def _counts(path: str) -> bool:
    return is_code(path) or os.path.basename(path) in MANIFESTS


def _suffixes(folders: _Folders) -> Iterator[str]:
    """Those of the languages that the project has."""
    for files in folders.values():
        yield from (os.path.splitext(name)[1] for name in files if name not in MANIFESTS)
