"""What a turn's messages own up to, in the form that the gate judges."""

from collections.abc import Sequence

from done_gate._claims import Reading, read_message

_MOST_MESSAGES = 30


def admissions_of(reading: Reading) -> tuple[str, ...]:
    if not reading.readable:
        return (*reading.admits, "foreign")
    return (*reading.admits, "caveat") if reading.has_caveat else reading.admits


def mentioned_in(messages: Sequence[str]) -> tuple[str, ...]:
    """What any of a turn's latest messages owns up to."""
    readings = map(read_message, messages[-_MOST_MESSAGES:])
    return tuple(sorted({name for reading in readings for name in reading.admits}))
