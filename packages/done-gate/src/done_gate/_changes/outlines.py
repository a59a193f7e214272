"""Outlines of files, from which weakened checks are told. None are read yet."""

from collections.abc import Mapping

from done_gate._events import Weakening


def outline(path: str, text: str) -> object:
    return None


def weakenings(before: Mapping[str, object], after: Mapping[str, object]) -> list[Weakening]:
    return []
