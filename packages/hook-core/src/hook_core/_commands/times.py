"""Times as a person gives them on the command line."""

import contextlib
import time
from datetime import datetime

from hook_core.cli import CommandError
from hook_core.display import parse_duration

TIME_HELP = "an age (30m, 2h, 7d) or an ISO date or time"


def parse_time(option: str, text: str) -> float | None:
    """In seconds since the epoch. None when the option was not given."""
    if not text:
        return None
    if (seconds := parse_duration(text)) is not None:
        return time.time() - seconds
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text).timestamp()
    raise CommandError(
        f"{option} takes an age such as 30m, 2h or 7d, or a time such as 2026-03-01 or "
        f"2026-03-01T14:30, not {text!r}"
    )
