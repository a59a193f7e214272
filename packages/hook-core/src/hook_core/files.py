"""Reading and changing JSON files that people and other programs also edit."""

import contextlib
import copy
import json
import os
import stat
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hook_core.repository import find_repository

__all__ = ["FileError", "edit_json", "make_private_dir", "read_json"]

Json = dict[str, Any]

_LOCK = ".claudenext.lock"
_DRAFT = ".claudenext.draft"
_LARGEST = 64 << 20
_SECONDS_TO_WAIT = 20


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
    """The file's content; empty when there is no such file. Raises `FileError`."""
    return read_if_present(path) or b""


def read_if_present(path: Path) -> bytes | None:
    """The file's content; None when there is no such file. Raises `FileError`."""
    try:
        about = os.stat(path)
        if not stat.S_ISREG(about.st_mode):
            raise FileError(path, "it is not a regular file")
        if about.st_size > _LARGEST:
            raise FileError(path, f"it is larger than {_LARGEST >> 20} MiB")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise FileError(path, f"it cannot be read ({error.strerror})") from error


def _decoded(data: bytes, errors: str = "replace") -> str:
    return data.decode(json.detect_encoding(data), errors)


def is_blank(data: bytes) -> bool:
    return not _decoded(data).strip()


def parse_json(path: Path, data: bytes) -> Json:
    """The object in `data`; empty when that is blank. A `FileError` names `path`."""
    if is_blank(data):
        return {}
    try:
        # Not orjson: it refuses half a surrogate pair, which Claude Code writes and reads.
        content = json.loads(_decoded(data), parse_constant=int)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FileError(path, f"it is not valid JSON at {place} ({error.msg})") from error
    except (ValueError, RecursionError) as error:
        raise FileError(path, "it holds a number or a nesting that JSON cannot") from error
    if not isinstance(content, dict):
        raise FileError(path, "it must hold a JSON object")
    return content


def read_json(path: Path) -> Json:
    """The file's object; empty when the file is missing or blank. Raises `FileError`."""
    return parse_json(path, read_bytes(path))


def repeated_keys(data: bytes) -> list[str]:
    """The keys that stand twice in one object of `data`. Readers keep only the last value."""
    repeated: list[str] = []

    def note(pairs: list[tuple[str, object]]) -> None:
        counts = Counter(key for key, _ in pairs)
        repeated.extend(key for key, count in counts.items() if count > 1)

    with contextlib.suppress(ValueError, RecursionError):
        json.loads(_decoded(data), object_pairs_hook=note)
    return list(dict.fromkeys(repeated))


def loss_on_rewriting(data: bytes) -> str:
    """What writing the parsed `data` back would lose, and how to mend that. Empty for nothing."""
    try:
        _decoded(data, "strict")
    except UnicodeDecodeError as error:
        return f"it is not UTF-8 at byte {error.start}, and a change would lose that; save as UTF-8"
    if repeated := repeated_keys(data):
        key = json.dumps(repeated[0])
        return f"the key {key} stands twice, and a change would lose one; merge the two"
    return ""


def edit_json(path: Path, change: Callable[[Json], object], *, private: bool = False) -> bool:
    """Lock, read afresh, let `change` alter the object in place, and rename the result into place.

    Returns whether anything changed. Other keys, the file's mode and a symlink survive. Raises
    `FileError`, and leaves the file alone, when it does not parse, cannot be written, or holds
    something that would be lost.
    """
    from filelock import FileLock, Timeout  # Slow to import, and most runs only read.

    target = Path(os.path.realpath(path))
    try:
        if private:
            make_private_dir(target.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_name(_LOCK), mode=0o600)
        with lock.acquire(_SECONDS_TO_WAIT, poll_interval=0.005):
            keep_out_of_git(target.parent, ".claudenext.*")
            content = _changed_content(path, change)
            if content is not None:
                _replace(target, content, 0o600 if private else 0o666)
            return content is not None
    except Timeout as error:
        raise FileError(path, f"another program holds {error.lock_file}") from error
    except OSError as error:
        raise FileError(path, f"it cannot be written ({error.strerror})") from error


def _changed_content(path: Path, change: Callable[[Json], object]) -> Json | None:
    """The file's object after `change`; None when that is what the file holds already."""
    data = read_bytes(path)
    before = parse_json(path, data)
    after = copy.deepcopy(before)
    change(after)
    if json.dumps(after) == json.dumps(before):  # As text, since to Python 1 == True.
        return None
    if loss := loss_on_rewriting(data):
        raise FileError(path, loss)
    return after


def remove_lock(path: Path) -> None:
    """Take away what `edit_json` leaves beside `path`, once nothing of ours will write there."""
    with contextlib.suppress(OSError):
        Path(os.path.realpath(path)).with_name(_LOCK).unlink()


def _replace(target: Path, content: Json, new_mode: int) -> None:
    try:
        text = json.dumps(content, ensure_ascii=False, indent=2, allow_nan=False)
    except ValueError as error:
        raise FileError(target, "it holds a number too large to write back") from error
    draft = target.with_name(_DRAFT)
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
    repository = find_repository(folder)
    if repository is None:
        return
    exclude = repository.common_dir / "info" / "exclude"
    with contextlib.suppress(OSError, FileError):
        present = read_bytes(exclude)
        if name.encode() in present.splitlines():
            return
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("a", encoding="utf-8") as file:
            if present and not present.endswith(b"\n"):
                file.write("\n")
            file.write(f"{name}\n")
