"""The code that a receipt speaks for, kept so that any view can tell whether it is still there.

No hook hears of an edit that a person, another session or git makes after an ending. The gate
says which files count. Comparing them with the disk takes one `lstat` each, and never runs git.
"""

import hashlib
import itertools
import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from hook_core.ledger import Session

__all__ = ["Snapshot", "blob_name"]

_CLOCK_SLACK = 1.0
"""A file's clock is coarser than ours."""
_LARGEST_READ = 8 << 20
_MOST_NEW_FOLDERS = 50
"""How many are searched for code in and under one that is new."""


def blob_name(content: bytes) -> str:
    """What git calls a file with this content."""
    header = f"blob {len(content)}\0".encode()
    return hashlib.sha1(header + content, usedforsecurity=False).hexdigest()


@dataclass(frozen=True, slots=True)
class Snapshot:
    taken: float
    """The files were as listed at this time, so one that was not touched since is not read."""
    trees: Mapping[str, Mapping[str, Mapping[str, str]]]
    """By checkout, folder within it and file name, the start of each file's `blob_name`."""
    suffixes: Sequence[str]
    """A new file counts if its name ends in one of these."""
    passed_over: Sequence[str]
    """The names of folders whose new files are not the project's, such as `node_modules`."""

    def save(self, session: Session) -> str:
        """Keep it in place of the session's last one. Raises `OSError`.

        Returns its name, which is the same for the same code in any session.
        """
        listed = orjson.dumps(self.trees, option=orjson.OPT_SORT_KEYS)
        name = hashlib.sha256(listed).hexdigest()[:16]
        draft = session.folder / "snapshot.draft"
        draft.touch(0o600)
        draft.write_bytes(orjson.dumps({"name": name, "snapshot": self}))
        draft.replace(_file_of(session))
        return name


def load_snapshot(session: Session, name: str) -> Snapshot | None:
    """None if it is damaged, or a later ending has replaced it."""
    try:
        stored = orjson.loads(_file_of(session).read_bytes())
        fields = {field: stored["snapshot"][field] for field in Snapshot.__match_args__}
        return Snapshot(**fields) if stored["name"] == name else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def first_change(snapshot: Snapshot, suspects: Iterable[str] = ()) -> str:
    """The path of a file that has other content now, is gone, or is new. Empty if there is none.

    `suspects` differed from other snapshots. Trying them first spares most searches.
    """
    likely = (path for path in suspects if _is_changed(snapshot, path))
    return next(itertools.chain(likely, _changed_files(snapshot)), "")


def _is_changed(snapshot: Snapshot, path: str) -> bool:
    for root, folders in snapshot.trees.items():
        if path.startswith(f"{root}/") and os.path.isdir(root):
            folder, name = os.path.split(path.removeprefix(f"{root}/"))
            if blob := folders.get(folder, {}).get(name):
                return _differs(path, blob, snapshot.taken - _CLOCK_SLACK)
    return False


def _changed_files(snapshot: Snapshot) -> Iterator[str]:
    since = snapshot.taken - _CLOCK_SLACK
    for root, folders in snapshot.trees.items():
        if not os.path.isdir(root):  # A worktree that was cleared away holds no other code.
            continue
        for folder, files in folders.items():
            place = f"{root}/{folder}" if folder else root
            for name, blob in files.items():
                if _differs(f"{place}/{name}", blob, since):
                    yield f"{place}/{name}"
            if touched_at(place) > since:
                yield from _new_files(snapshot, root, folder)


def touched_at(path: str) -> float:
    """When it was last written or moved, which no program can set back. 0 if it is not there."""
    try:
        return os.lstat(path).st_ctime
    except OSError:
        return 0.0


def _file_of(session: Session) -> Path:
    return session.folder / "snapshot.json"


def _differs(path: str, blob: str, since: float) -> bool:
    try:
        about = os.lstat(path)
        if about.st_ctime <= since:
            return False
        if stat.S_ISLNK(about.st_mode):
            return not blob_name(os.fsencode(os.readlink(path))).startswith(blob)
        if not stat.S_ISREG(about.st_mode) or about.st_size > _LARGEST_READ:
            return True
        return not blob_name(Path(path).read_bytes()).startswith(blob)
    except OSError:
        return True


def _new_files(snapshot: Snapshot, root: str, folder: str) -> Iterator[str]:
    """In a folder that the snapshot lists, and in those under it that it does not."""
    listed, suffixes = snapshot.trees[root], tuple(snapshot.suffixes)

    def is_new_folder(path: str) -> bool:
        name = os.path.basename(path)
        is_aside = name.startswith(".") or name in snapshot.passed_over
        is_another_checkout = os.path.exists(f"{path}/.git")
        return not (is_aside or is_another_checkout or os.path.relpath(path, root) in listed)

    walk = os.walk(os.path.normpath(f"{root}/{folder}"))
    known = listed[folder]
    for place, folders, names in itertools.islice(walk, _MOST_NEW_FOLDERS):
        folders[:] = [name for name in folders if is_new_folder(f"{place}/{name}")]
        unlisted = (name for name in names if name.endswith(suffixes) and name not in known)
        # What is unlisted and older was there at the ending, and the gate did not count it.
        paths = (f"{place}/{name}" for name in unlisted if not name.startswith("."))
        yield from (path for path in paths if touched_at(path) > snapshot.taken)
        known = {}
