"""Times as a person gives them on the command line."""

import contextlib
from datetime import datetime, time, timedelta

from hook_core._console import CommandError
from hook_core.display import parse_duration

TIME_HELP = "an age (30m, 2h, 7d), a time of day, today, yesterday or an ISO date"
_DAYS_BACK = {"today": 0, "yesterday": 1}


def parse_time(option: str, text: str) -> float | None:
    """In seconds since the epoch. None when the option was not given."""
    if not text:
        return None
    with contextlib.suppress(ValueError, OverflowError):
        return moment(text, datetime.now())
    raise CommandError(
        f"{option} takes an age such as 30m, 2h or 7d, or a time such as 14:30, yesterday, "
        f"2026-03-01 or 2026-03-01T14:30, not {text!r}"
    )


def moment(text: str, now: datetime) -> float:
    """A day is taken from its start, and a time of day is the last such. Raises `ValueError`."""
    words = text.strip().lower()
    if (seconds := parse_duration(words.removesuffix(" ago"))) is not None:
        return now.timestamp() - seconds
    if words in _DAYS_BACK:
        return datetime.combine(now.date() - timedelta(_DAYS_BACK[words]), time()).timestamp()
    if ":" in words[1:3]:
        today = datetime.combine(now.date(), datetime.strptime(words, "%H:%M").time())
        return (today if today <= now else today - timedelta(1)).timestamp()
    return datetime.fromisoformat(text).timestamp()
