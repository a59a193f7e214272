"""The checks that a command runs, from what `hook_core.programs` says of it."""

import re
from typing import NamedTuple

from done_gate._events import KINDS, Kind
from done_gate._probes.runners import Runner, runner_for
from hook_core.programs import CHECKS, Description, Effect, Task, named_task

_EFFECT_OF_KIND: dict[Kind, Effect] = {
    "test": Effect.TESTS,
    "lint": Effect.LINTS,
    "build": Effect.BUILDS,
    "types": Effect.TYPES,
}
_WATCHING = ("--watch", "--watchAll")
_SCRIPT_SUFFIX = re.compile(r"\.(?:sh|bash|py|[cm]?[jt]s|rb|php)$")
_PLAIN_SCRIPT = re.compile(r"(?:(?:run|all)[_-]?)*[a-z]+(?:[_-]all)?")
"""`test`, `run-tests` and `lint_all`, but not `test_cart`."""
_TASK_WORD = re.compile(r"[a-z0-9]+")
_PLAIN_TASK_WORDS = frozenset(
    """t test tests spec specs run check checks verify validate lint build type types typecheck ci
    all full cov cover coverage quiet verbose fix default sh""".split()
)
"""The words of a task's name that do not pick one suite among several."""
_SOME_TESTS = frozenset({"smoke", "sanity", "fast", "quick", "short", "slow", "single", "one"})
"""With one of these in its name, a task says that it leaves tests out."""


class Check(NamedTuple):
    """One check that a command is meant to run."""

    kind: Kind
    runner: Runner | None = None
    """None for a task or a script, whose output may be any runner's."""
    part: bool = False
    """Something narrows it: an argument, or a name such as `test_cart.py`."""
    also: tuple[Kind, ...] = ()
    task: str = ""
    vague: bool = False
    """A name such as `check` or `ci`, which only suggests that tests are among what it runs."""
    declared: bool = False
    """The user gave its kind."""
    language: str = ""
    """That of the program that was called."""


def task_words(name: str) -> set[str]:
    return set(_TASK_WORD.findall(name.lower()))


def suite_words(name: str) -> set[str]:
    """Those that pick a suite: `unit` in `test:unit:ci`."""
    return task_words(name) - _PLAIN_TASK_WORDS


def kinds_of(effects: Effect) -> tuple[Kind, ...]:
    return tuple(kind for kind, effect in _EFFECT_OF_KIND.items() if effect in effects)


def checks_of(found: Description, path: str = "") -> tuple[Check, ...]:
    """`make lint test` has two. `path` is the program as it was typed."""
    if Effect.CHECKS_FORMAT in found.effects or _watches(found):
        return ()
    if found.tasks:
        return _of_tasks(found)
    if found.effects & CHECKS:
        return (_of_program(found),)
    script = found.script.text if found.script else path
    own = None if found.has("--help") else _of_script(script)
    return (own,) if own else ()


def _watches(found: Description) -> bool:
    """Whether it waits for changes and never ends. `--watchAll=false` does not."""
    turned_off = any(word.text == "false" for word in found.values(*_WATCHING))
    return found.has(*_WATCHING) and not turned_off


def _of_program(found: Description) -> Check:
    kind = kinds_of(found.effects)[0]
    runner = runner_for(found, kind)
    also = found.also
    if runner and runner.check != kind:  # As in `cargo test --no-run`, which prints no summary.
        runner = runner._replace(silent=True, empty=())
    if kind == "build" and found.language in ("jvm", "swift", "go", "rust"):
        also |= Effect.TYPES
    others = tuple(other for other in kinds_of(also) if other != kind)
    return Check(kind, runner, also=others, language=found.language)


def _of_tasks(found: Description) -> tuple[Check, ...]:
    checks = [check for task in found.tasks if (check := _of_task(task, found))]
    if not checks:
        return ()
    first = min(checks, key=lambda check: check.kind != "test")
    runner = runner_for(found, first.kind)
    if runner is None:
        return tuple(checks)
    # Maven, Gradle and tox sum all their tasks up in one line, so they make one check.
    kinds = dict.fromkeys(kind for check in checks for kind in (check.kind, *check.also))
    del kinds[first.kind]
    return (first._replace(runner=runner, also=tuple(kinds), task=""),)


def _of_task(task: Task, found: Description) -> Check | None:
    if not task.effects & CHECKS:
        return _of_script(task.name) if "." in task.name else None  # As in `bun run test.ts`.
    kind = kinds_of(task.effects)[0]
    also = kinds_of(task.also or found.also)
    part = kind == "test" and not _SOME_TESTS.isdisjoint(task_words(task.name))
    return Check(kind, None, part, also, task.name, task.vague, language=found.language)


def _of_script(path: str) -> Check | None:
    """What a project's own script checks, going by its name."""
    name = path.rpartition("/")[2]
    stem = _SCRIPT_SUFFIX.sub("", name)
    is_in_project = "/" in path and not path.startswith("/") and "." not in name
    task = named_task(stem)
    if not (stem != name or is_in_project) or not task.effects & CHECKS:
        return None
    is_plain = bool(_PLAIN_SCRIPT.fullmatch(stem))
    # `test_cart.py` runs some tests, but `check_prices.py` and `build_index.py` may be anything.
    if not is_plain and (task.effects != Effect.TESTS or task.vague):
        return None
    kind = kinds_of(task.effects)[0]
    return Check(kind, part=not is_plain, also=kinds_of(task.also), task=stem, vague=task.vague)


def declared(checks: tuple[Check, ...], kind: str, command: str) -> Check:
    """A command with these checks, which the user says is one of this kind, if one is given."""
    if checks and kind in (checks[0].kind, ""):
        return checks[0]._replace(declared=bool(kind))
    named: Kind = next((each for each in KINDS if each == kind), "run")
    return Check(named, task=command, declared=True)
