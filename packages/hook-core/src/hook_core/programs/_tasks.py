"""What a project's task does, going by its name."""

import functools
import re
from typing import NamedTuple

from hook_core.programs._effects import SHIPS, Effect
from hook_core.programs._rows import Task

_OTHER_CHECKS = Effect.LINTS | Effect.TYPES | Effect.BUILDS


class _Meaning(NamedTuple):
    words: str
    """A pattern for a whole word of the name."""
    effects: Effect
    also: Effect = Effect.NONE
    vague: bool = False


_CHECKS = (
    _Meaning("type-?checks?|types?|typing|tsc|mypy|pyright", Effect.TYPES, Effect.BUILDS),
    _Meaning(
        "lint(?:ers?|ing)?|clippy|vet|eslint|ruff|biome|style|analy[sz]e",
        Effect.LINTS,
        Effect.TYPES,
    ),
    _Meaning("build|compile|bundle|dist|all", Effect.BUILDS, Effect.TYPES),
    _Meaning(
        "(?:run|unit|py|vi|smoke)?tests?(?:only)?|t|spec|e2e|cover(?:age)?|jest|integration",
        Effect.TESTS,
    ),
    _Meaning(
        "checks?|ci|verify|validate|pre-?(?:commit|push|flight)|qa|gate|quality",
        Effect.TESTS,
        _OTHER_CHECKS,
        vague=True,
    ),
)
_SHIPS = r"\S*(?:deploy|publish)\S*|(?!build|test)(?:\S*[:_-])?release(?::\S*)?"
"""`deploy:prod` and `gh-release`, but not `build:release`."""
_DROPS_A_DATABASE = r"(?:db|ecto)[:._-](?:drop|reset|wipe|purge)\S*"
_FORMATS = r"(?:fmt|format|prettier|spotless)\S*"
_NO_CHECK = r"(?:^|[^a-z])(?:watch|dev|clean|gen\w*|setup|install|fmt|format|docs?)\b"
"""`test:watch` never ends, and `build:docs` proves nothing about the code."""


@functools.lru_cache(maxsize=512)
def named_task(name: str) -> Task:
    lowered = name[:200].lower()
    if re.fullmatch(_SHIPS, lowered):
        return Task(name, SHIPS)
    if re.fullmatch(_DROPS_A_DATABASE, lowered):
        return Task(name, Effect.DESTROYS)
    if re.fullmatch(_FORMATS, lowered):
        return Task(name, Effect.FORMATS)
    meaning = _check_named(lowered)
    if meaning is None or "/" in name or re.search(_NO_CHECK, lowered):
        return Task(name, Effect.RUNS_TASK)
    return Task(name, meaning.effects, meaning.also, meaning.vague)


def _check_named(name: str) -> _Meaning | None:
    """The first word that tells decides, but `check:types` is what its more exact word says."""
    found = []
    for meaning in _CHECKS:
        if match := re.search(rf"(?:^|[^a-z])(?:{meaning.words})(?:$|[^a-z])", name):
            found.append((meaning.vague, match.start(), meaning))
    return min(found, key=lambda each: each[:2])[2] if found else None
