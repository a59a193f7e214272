"""The content of a working tree, as HEAD and an entry for each file that differs from it.

Git is only read, and told to take no lock, so the user's index is never refreshed or rewritten.
A project without git has no HEAD, so each of its files has an entry.
"""

import itertools
import os
import stat
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from done_gate._changes.digest import digest
from done_gate._changes.survey import files_under
from done_gate._events import ABSENT, Change
from done_gate._paths import is_code, role
from hook_core.repository import run_git
from hook_core.snapshot import blob_name

LARGEST_READ = 512 << 10
"""A larger file is known by its bytes, so that even a new comment is a change."""
_MEANING_BUDGET = 600 << 10
_HASHING_BUDGET = 64 << 20
"""Bytes for one fingerprint. Further files are known by their size and time."""
_MOST_CHANGES = 200
_MOST_MEANINGS = 3000
_MOST_FILES_WITHOUT_GIT = 5000
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
_HEAD_LINE = "# branch.oid "
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=all"),
)


class TooLarge(Exception):
    """A folder without git holds more files than can be looked at around each check."""


class FileState(NamedTuple):
    stamp: str
    """Its size and times, which spare reading it again."""
    blob: str
    """Its bytes, named as git names them."""


class _Blob(NamedTuple):
    name: str
    size: int


_NO_FILE = FileState("", ABSENT)


@dataclass(frozen=True, slots=True)
class Fingerprint:
    head: str = ""
    files: dict[str, FileState] = field(default_factory=dict)
    meanings: dict[str, str] = field(default_factory=dict)
    """The digest of each blob met so far. The first one stays, so that an undoing cancels out."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Fingerprint | None":
        try:
            files = {path: FileState(*state) for path, state in stored["files"].items()}
            return cls(stored["head"], files, dict(stored["meanings"]))
        except (KeyError, TypeError, AttributeError, ValueError):
            return None

    def to_json(self) -> dict[str, Any]:
        files = {path: list(state) for path, state in self.files.items()}
        kept = list(self.meanings.items())[-_MOST_MEANINGS - len(files) :]
        return {"head": self.head, "files": files, "meanings": dict(kept)}


class Tree:
    """One look at a checkout. Its methods raise `GitError` and `TooLarge`."""

    def __init__(self, root: str, variables: Mapping[str, str], deadline: float) -> None:
        self.root = root
        self.has_git = os.path.exists(f"{root}/.git")
        self._variables, self._deadline = variables, deadline
        self._meaning_budget, self._hashing_budget = _MEANING_BUDGET, _HASHING_BUDGET
        self._texts: dict[tuple[str, str], str] = {}
        """What this look has read from commits, by commit and path."""

    def git(self, *arguments: str, given: bytes = b"") -> bytes:
        seconds = max(0.5, self._deadline - time.monotonic())
        return run_git(
            self.root, *arguments, variables=self._variables, seconds=seconds, given=given
        )

    def fingerprint(self, earlier: Fingerprint | None) -> Fingerprint:
        earlier = earlier or Fingerprint()
        head, paths = self._status() if self.has_git else ("", self._listing())
        new = Fingerprint(head, meanings=dict(earlier.meanings))
        for path in _source_first(paths):
            new.files[path] = self._state(path, earlier.files.get(path), new.meanings)
        return new

    def changes(self, old: Fingerprint, new: Fingerprint) -> list[Change]:
        paths = old.files.keys() | new.files.keys()
        paths = {path for path in paths if old.files.get(path) != new.files.get(path)}
        if old.head != new.head and new.head:
            listing = ("diff-tree", "-r", old.head) if old.head else ("ls-tree", "-r")
            names = self.git(*listing, new.head, "-z", "--name-only")
            paths.update(names.decode(errors="replace").split("\0"))
        # A commit moves a file into HEAD, and leaves it as it was.
        touched = (path for path in _source_first(paths) if not self._is_as_it_was(path, old))
        chosen = list(itertools.islice(touched, _MOST_CHANGES))
        before = self._blobs(old, chosen, new.meanings)
        after = self._blobs(new, chosen, new.meanings)
        changes = [
            self._change(path, before[path], after[path], new.meanings)
            for path in chosen
            if before[path] != after[path]
        ]
        # Of the rest, one file in each folder is enough to tell which parts have changed.
        rest = {os.path.dirname(path): path for path in touched if is_code(path)}
        unread = itertools.islice(rest.values(), _MOST_CHANGES)
        return changes + [
            self._change(path, f"?{old.head}", f"?{time.time()}", {}) for path in unread
        ]

    def committed(self, head: str) -> dict[str, str]:
        """The blob of each file in a commit."""
        if not head:
            return {}
        entries = self.git("ls-tree", "-r", "-z", head).decode(errors="replace").split("\0")
        halves = (entry.partition("\t") for entry in entries)  # MODE blob NAME, and the path.
        return {path: about.rpartition(" ")[2] for about, _, path in halves if " blob " in about}

    def texts_at(self, head: str, paths: list[str]) -> dict[str, str]:
        """What these files hold in a commit. Those that are large or not in it are left out."""
        known = {path: self._texts[head, path] for path in paths if (head, path) in self._texts}
        blobs = self._look_up(head, (path for path in paths if path not in known))
        return known | self._read(
            {path: blob for path, blob in blobs.items() if blob.size <= LARGEST_READ}
        )

    def _change(self, path: str, before: str, after: str, meanings: dict[str, str]) -> Change:
        old, new = meanings.get(before, before), meanings.get(after, after)
        full = f"{self.root}/{path}"
        return Change(path=full, before=old, after=new, whole=True, cosmetic=old == new)

    def _status(self) -> tuple[str, list[str]]:
        head, paths = "", []
        for entry in self.git(*_STATUS).decode(errors="replace").split("\0"):
            if entry.startswith(_HEAD_LINE) and entry != f"{_HEAD_LINE}(initial)":
                head = entry.removeprefix(_HEAD_LINE)
            elif fields := _FIELDS_BEFORE_PATH.get(entry[:1]):
                paths.append(entry.split(" ", fields)[-1])
        return head, paths

    def _listing(self) -> list[str]:
        paths = []
        for path in files_under(self.root, stop_at=(".git",)):
            paths.append(path)
            if len(paths) > _MOST_FILES_WITHOUT_GIT:
                raise TooLarge(self.root)
        return paths

    def _is_as_it_was(self, path: str, old: Fingerprint) -> bool:
        try:
            stamp = _stamp(os.lstat(f"{self.root}/{path}"))
        except OSError:
            return False
        return path in old.files and old.files[path].stamp == stamp

    def _state(self, path: str, known: FileState | None, meanings: dict[str, str]) -> FileState:
        full = f"{self.root}/{path}"
        try:
            about = os.lstat(full)
            if known and known.stamp == _stamp(about):
                return known
            # A folder without git may be any folder, whose documents are not ours to open.
            may_read = stat.S_ISREG(about.st_mode) and (self.has_git or is_code(path))
            if not may_read or about.st_size > self._hashing_budget:
                return FileState(_stamp(about), f"{about.st_size}:{about.st_mtime_ns}")
            self._hashing_budget -= about.st_size + 4096
            with open(full, "rb") as file:
                content = file.read()
        except OSError:
            return _NO_FILE
        blob = blob_name(content)
        if blob not in meanings:
            is_read = self._can_afford(len(content))
            meanings[blob] = digest(path, content.decode(errors="replace")) if is_read else blob
        return FileState(_stamp(about), blob)

    def _can_afford(self, size: int) -> bool:
        if size > min(LARGEST_READ, self._meaning_budget):
            return False
        self._meaning_budget -= size + 200
        return True

    def _blobs(self, at: Fingerprint, paths: list[str], meanings: dict[str, str]) -> dict[str, str]:
        """Each file's blob at the time of a fingerprint. Adds what they mean to `meanings`."""
        committed = self._look_up(at.head, (path for path in paths if path not in at.files))
        unread = {path: blob for path, blob in committed.items() if blob.name not in meanings}
        texts = self._read({p: blob for p, blob in unread.items() if self._can_afford(blob.size)})
        self._texts.update(((at.head, path), text) for path, text in texts.items())
        for path, blob in unread.items():
            meanings[blob.name] = digest(path, texts[path]) if path in texts else blob.name
        found = {path: at.files.get(path, _NO_FILE).blob for path in paths}
        return found | {path: blob.name for path, blob in committed.items()}

    def _look_up(self, head: str, paths: Iterable[str]) -> dict[str, _Blob]:
        asked = [path for path in paths if "\n" not in path]
        if not asked or not head:
            return {}
        question = "".join(f"{head}:{path}\n" for path in asked).encode()
        answers = self.git("cat-file", "--batch-check", given=question).decode(errors="replace")
        found = {}
        for path, answer in zip(asked, answers.split("\n"), strict=False):
            match answer.split(" "):
                case [name, "blob", size] if size.isdigit():
                    found[path] = _Blob(name, int(size))
        return found

    def _read(self, blobs: dict[str, _Blob]) -> dict[str, str]:
        if not blobs:
            return {}
        question = "".join(f"{blob.name}\n" for blob in blobs.values()).encode()
        output = self.git("cat-file", "--batch", given=question)
        texts, end = {}, -1
        for path, blob in blobs.items():
            start = output.index(b"\n", end + 1) + 1
            end = start + blob.size
            texts[path] = output[start:end].decode(errors="replace")
        return texts


def _stamp(about: os.stat_result) -> str:
    return f"{about.st_size}:{about.st_mtime_ns}:{about.st_ctime_ns}"


def _source_first(paths: Iterable[str]) -> list[str]:
    """Without what no check reads. A flood of generated files cannot crowd out the source."""
    files = (path for path in paths if path and not path.endswith("/") and role(path) != "inert")
    return sorted(files, key=lambda path: (role(path) != "source", path))
