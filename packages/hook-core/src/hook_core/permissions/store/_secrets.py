"""Credentials inside rules, which are never shown and never copied to our state."""

from hook_core._patterns import regex
from hook_core.masking import mask

_ENDING = regex(r"(?::\*| ?\*)?\)\Z")
"""A rule's last `)`, `*)` or `:*)`, which masking would take for part of a password."""


def masked(rule: str) -> str:
    """A rule's text without its credentials."""
    ending = _ENDING.search(rule)
    end = ending.start() if ending else len(rule)
    return mask(rule[:end]) + rule[end:]


def holds_secret(rule: str) -> bool:
    return masked(rule) != rule
