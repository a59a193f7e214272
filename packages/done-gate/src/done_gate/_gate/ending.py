"""What a turn's messages own up to, in the form that the gate judges."""

from collections.abc import Sequence

from done_gate._claims import Reading, read_message

_MOST_MESSAGES = 30


def admissions_of(reading: Reading) -> tuple[str, ...]:
    return reading.admits if reading.readable else (*reading.admits, "foreign")


def mentioned_in(messages: Sequence[str]) -> tuple[str, ...]:
    """What any of a turn's latest messages owns up to."""
    readings = map(read_message, messages[-_MOST_MESSAGES:])
    return tuple(sorted({name for reading in readings for name in reading.admits}))
