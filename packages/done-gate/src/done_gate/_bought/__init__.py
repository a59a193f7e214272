"""How checks were made easier to pass, told from outlines of files before and after.

It is pure, and knows nothing of the order of events. A weakening is a bought green only if the
check had failed before it, which `_receipt.bought` decides.
"""

from collections.abc import Mapping
from typing import Any

from done_gate._bought.compare import weakened_settings, weakened_tests
from done_gate._bought.model import Outline
from done_gate._bought.reading import outline_of
from done_gate._events import Weakening

__all__ = ["outline", "weakenings"]


def outline(path: str, text: str) -> dict[str, Any]:
    """JSON to keep in place of a file. It holds names of tests and settings, and digests."""
    return outline_of(path, text).to_json()


def weakenings(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Weakening]:
    """Each maps the changed files' paths to their outlines. An absent file has no key."""
    old = {path: Outline.from_json(stored) for path, stored in before.items()}
    new = {path: Outline.from_json(stored) for path, stored in after.items()}
    return list(dict.fromkeys([*weakened_tests(old, new), *weakened_settings(old, new)]))
