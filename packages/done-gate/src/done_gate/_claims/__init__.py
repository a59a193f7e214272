"""Reading a final message: what it asserts, and what it owns up to."""

from collections.abc import Collection
from typing import NamedTuple

from done_gate._claims.admissions import admissions_in
from done_gate._claims.message import claims_in
from done_gate._claims.prompt import read_prompt
from done_gate._events import Claim

__all__ = ["Reading", "excuses", "read_message", "read_prompt"]


class Reading(NamedTuple):
    claims: tuple[Claim, ...] = ()
    admits: tuple[str, ...] = ()
    readable: bool = True


def read_message(message: str) -> Reading:
    admits = admissions_in(message)
    if "failure" in admits:
        admits += tuple(f"failure-{kind}" for kind in ("test", "lint", "types", "build", "ci"))
    return Reading(claims_in(message), admits)


def excuses(admits: Collection[str], admission: str, about: str) -> bool:
    """Whether a message makes that admission about the subject of a claim."""
    if about in ("done", "checks"):
        return admission in admits
    return f"{admission}-{about}" in admits
