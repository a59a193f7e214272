"""The bounded log of our own failures. A hook's stdout belongs to Claude Code's protocol."""

import contextlib
import os
import sys
import time
import traceback
from pathlib import Path

import orjson

from hook_core.environment import Environment
from hook_core.files import make_private_dir
from hook_core.masking import mask

__all__ = ["log_error"]

_LARGEST = 512 << 10


def log_path(env: Environment) -> Path:
    return env.state_dir / "errors.log"


def log_error(env: Environment, what: str, error: BaseException | None = None) -> None:
    """Record a failure, as one line of JSON. Never raises."""
    trace = "".join(traceback.format_exception(error))[-8000:] if error else ""
    entry = {"what": what, "trace": trace, "python": sys.version.split()[0]}
    entry = {key: mask(text.encode(errors="replace").decode()) for key, text in entry.items()}
    with contextlib.suppress(OSError):
        path = log_path(env)
        make_private_dir(path.parent)
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(orjson.dumps({"at": time.time(), **entry}) + b"\n")
            if file.tell() > _LARGEST:
                path.replace(path.with_suffix(".log.1"))


def logged_errors(env: Environment) -> list[tuple[float, str]]:
    """When each failure in the log happened and what it was, oldest first."""
    found = []
    with contextlib.suppress(OSError):
        for line in log_path(env).read_bytes().splitlines():
            with contextlib.suppress(ValueError, LookupError, TypeError):
                entry = orjson.loads(line)
                cause = "".join(f" ({last})" for last in str(entry["trace"]).splitlines()[-1:])
                found.append((float(entry["at"]), f"{entry['what']}{cause}"))
    return found
