"""Reading and changing JSON files that people and other programs also edit."""

import contextlib
import copy
import json
import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hook_core.repository import find_repository

__all__ = ["FileError", "edit_json", "make_private_dir", "read_json"]

Json = dict[str, Any]

_LOCK = ".claudenext.lock"
_LARGEST = 64 << 20


class FileError(Exception):
    """A file cannot be read, parsed or written. The message names it and the cause."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause


def make_private_dir(folder: Path) -> Path:
    """Create `folder`, and any parent that is missing, for its owner alone."""
    if not folder.is_dir():
        make_private_dir(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def read_bytes(path: Path) -> bytes:
    """The file's content; empty when there is no such file."""
    try:
        about = os.stat(path)
        if not stat.S_ISREG(about.st_mode):
            raise FileError(path, "it is not a regular file")
        if about.st_size > _LARGEST:
            raise FileError(path, f"it is larger than {_LARGEST >> 20} MiB")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise FileError(path, f"it cannot be read ({error.strerror})") from error


def parse_json(path: Path, data: bytes) -> Json:
    # Not orjson: it refuses half a surrogate pair, which Claude Code writes and reads.
    try:
        content = json.loads(data.decode("utf-8-sig").rstrip() or "{}", parse_constant=int)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FileError(path, f"it is not valid JSON at {place} ({error.msg})") from error
    except UnicodeDecodeError as error:
        raise FileError(path, f"it is not UTF-8 at byte {error.start}; save it as that") from error
    except (ValueError, RecursionError) as error:
        raise FileError(path, "it holds a number or a nesting that JSON cannot") from error
    if not isinstance(content, dict):
        raise FileError(path, "it must hold a JSON object")
    return content


def read_json(path: Path) -> Json:
    """The file's object; empty when the file is missing or blank. Raises `FileError`."""
    return parse_json(path, read_bytes(path))


def edit_json(path: Path, change: Callable[[Json], object], *, private: bool = False) -> bool:
    """Lock, read afresh, let `change` alter the object in place, and rename the result into place.

    Returns whether anything changed. Other keys, the file's mode and a symlink survive. Raises
    `FileError`, and leaves the file alone, when it does not parse or cannot be written.
    """
    target = Path(os.path.realpath(path))
    try:
        if private:
            make_private_dir(target.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(_LOCK), mode=0o600).acquire(20, poll_interval=0.005):
            keep_out_of_git(target.parent, ".claudenext.*")
            before = parse_json(path, read_bytes(path))
            after = copy.deepcopy(before)
            change(after)
            changed = json.dumps(after) != json.dumps(before)  # To Python, 1 == True.
            if changed:
                _replace(target, after, 0o600 if private else 0o666)
            return changed
    except Timeout as error:
        raise FileError(path, f"another program holds {error.lock_file}") from error
    except OSError as error:
        raise FileError(path, f"it cannot be written ({error.strerror})") from error


def remove_lock(path: Path) -> None:
    """Take away what `edit_json` leaves beside `path`, once nothing of ours will write there."""
    with contextlib.suppress(OSError):
        Path(os.path.realpath(path)).with_name(_LOCK).unlink()


def _replace(target: Path, content: Json, new_mode: int) -> None:
    try:
        text = json.dumps(content, ensure_ascii=False, indent=2, allow_nan=False)
    except ValueError as error:
        raise FileError(target, "it holds a number too large to write back") from error
    draft = target.with_name(".claudenext.draft")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, new_mode)) as file:
            if target.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
            file.write(text.encode(errors="backslashreplace") + b"\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def keep_out_of_git(folder: Path, name: str) -> None:
    """Hide `name` from `git status` in the repository that holds `folder`, if one does."""
    if repository := find_repository(folder):
        exclude = repository.common_dir / "info" / "exclude"
        with contextlib.suppress(OSError, FileError):
            present = read_bytes(exclude)
            if name.encode() not in present.splitlines():
                exclude.parent.mkdir(exist_ok=True)
                gap = "" if present[-1:] in (b"", b"\n") else "\n"
                with exclude.open("a", encoding="utf-8") as file:
                    file.write(f"{gap}{name}\n")
