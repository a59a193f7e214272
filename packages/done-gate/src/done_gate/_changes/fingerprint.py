"""The content of a working tree, as HEAD and a digest of each file that differs from it.

Git is only read, and told to take no lock, so the user's index is never refreshed or rewritten.
"""

import os
import stat
import subprocess
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from done_gate._changes.digest import digest
from done_gate._events import ABSENT, Change
from done_gate._paths import role

_SECONDS = 15
_LARGEST_FILE = 512 << 10
_BUDGET = 2 << 20
"""Bytes that one fingerprint reads. Further files are known by their size and times."""
_MOST_CHANGES = 200
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class GitError(Exception):
    pass


class Fingerprint(NamedTuple):
    head: str
    branch: str
    files: dict[str, list[str]]
    """For each path that differs from HEAD, its stamp and its digest."""


class Tree(NamedTuple):
    root: str
    variables: Mapping[str, str]

    def git(self, *arguments: str, given: bytes = b"") -> bytes:
        try:
            return subprocess.run(
                ("git", "--no-optional-locks", *arguments),
                cwd=self.root,
                env={**self.variables, "GIT_NO_LAZY_FETCH": "1"},
                input=given,
                capture_output=True,
                timeout=_SECONDS,
                check=True,
            ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            raise GitError(f"git {arguments[0]} failed in {self.root}") from error

    def fingerprint(self, earlier: Fingerprint | None) -> Fingerprint:
        listing = self.git(
            *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
            *("--untracked-files=all", "--ignore-submodules=all"),
        )
        about, paths = {}, []
        for entry in listing.decode(errors="replace").split("\0"):
            if entry[:1] == "#":
                about[entry.split()[1]] = entry.split()[-1]
            elif fields := _FIELDS_BEFORE_PATH.get(entry[:1]):
                paths.append(entry.split(" ", fields)[-1])
        # Git writes "(initial)" and "(detached)" where there is none.
        head, branch = (about.get(f"branch.{key}", "").partition("(")[0] for key in ("oid", "head"))
        files = dict(self._digests(paths, earlier.files if earlier else {}))
        return Fingerprint(head, branch, files)

    def _digests(
        self, paths: list[str], known: dict[str, list[str]]
    ) -> Iterator[tuple[str, list[str]]]:
        budget = _BUDGET
        for path in paths:
            if role(path) == "inert" or path.endswith("/"):
                continue
            try:
                about = os.lstat(full := f"{self.root}/{path}")
                stamp = f"{about.st_size}:{about.st_mtime_ns}:{about.st_ctime_ns}"
                if path in known and known[path][0] == stamp:
                    yield path, known[path]
                elif stat.S_ISREG(about.st_mode) and about.st_size <= min(_LARGEST_FILE, budget):
                    budget -= about.st_size + 1000
                    with open(full, "rb") as file:
                        yield path, [stamp, digest(path, file.read().decode(errors="replace"))]
                else:
                    yield path, [stamp, stamp]
            except OSError:
                yield path, ["", ABSENT]

    def changes(self, old: Fingerprint, new: Fingerprint) -> list[Change]:
        paths = {p for p in old.files.keys() | new.files if old.files.get(p) != new.files.get(p)}
        if old.head != new.head and new.head:
            listing = ("diff-tree", "-r", old.head) if old.head else ("ls-tree", "-r")
            names = self.git(*listing, new.head, "-z", "--name-only").decode(errors="replace")
            paths.update(path for path in names.split("\0") if path and role(path) != "inert")
        # Source comes first, so that a flood of generated files cannot crowd it out.
        chosen = sorted(paths, key=lambda path: (role(path) != "source", path))[:_MOST_CHANGES]
        before, after = self._contents(old, chosen), self._contents(new, chosen)
        return [
            Change(0.0, f"{self.root}/{path}", before[path], after[path], whole=True)
            for path in chosen
            if before[path] != after[path]
        ]

    def _contents(self, state: Fingerprint, paths: list[str]) -> dict[str, str]:
        digests = {path: state.files.get(path, ["", ABSENT])[1] for path in paths}
        clean = [path for path in paths if path not in state.files and "\n" not in path]
        if not (clean and state.head):
            return digests
        asked = "".join(f"{state.head}:{path}\n" for path in clean).encode()
        budget, small = _BUDGET, {}
        for path, line in zip(
            clean, self.git("cat-file", "--batch-check", given=asked).splitlines(), strict=True
        ):
            name, kind, size = line.rsplit(b" ", 2) if line[-1:].isdigit() else (b"", b"", b"")
            if kind == b"blob":
                digests[path] = name.decode()
                if int(size) <= min(_LARGEST_FILE, budget):
                    budget -= int(size)
                    small[path] = (name, int(size))
        return digests | dict(self._blobs(small))

    def _blobs(self, wanted: dict[str, tuple[bytes, int]]) -> Iterator[tuple[str, str]]:
        asked = b"".join(name + b"\n" for name, _ in wanted.values())
        output, end = self.git("cat-file", "--batch", given=asked) if wanted else b"", -1
        for path, (_, size) in wanted.items():
            start = output.index(b"\n", end + 1) + 1
            end = start + size
            yield path, digest(path, output[start:end].decode(errors="replace"))
