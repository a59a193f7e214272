"""The words and the risk for each of a command's effects."""

from collections.abc import Iterator
from typing import NamedTuple

from hook_core.explain import _risks as risks
from hook_core.explain._risks import Risk
from hook_core.explain._steps import Step, listed, quoted
from hook_core.permissions.rules import host_of
from hook_core.programs import Description, Effect

_THIS_MACHINE = frozenset({"localhost", "127.0.0.1", "[::1]", "0.0.0.0"})


class _Meaning(NamedTuple):
    effect: Effect
    risk: Risk
    does: str = ""
    """For a row that has no phrase of its own."""


_MEANINGS = (
    _Meaning(Effect.DESTROYS, risks.DESTROYS, "deletes a database"),
    _Meaning(Effect.DISCARDS, risks.DISCARDS),
    _Meaning(Effect.REWRITES, risks.REWRITES),
    _Meaning(Effect.UPLOADS, risks.UPLOADS),
    _Meaning(Effect.CHANGES_REMOTE, risks.REMOTE, "runs a task that deploys or publishes"),
    _Meaning(Effect.SYSTEM, risks.SYSTEM),
    _Meaning(Effect.READS_SECRETS, risks.SECRETS),
    _Meaning(Effect.INSTALLS, risks.INSTALLS, "downloads and installs packages"),
    _Meaning(Effect.SHARES, risks.SHARES),
    _Meaning(Effect.DELETES, risks.DELETES),
    _Meaning(Effect.STOPS_PROCESSES, risks.PROCESSES, "stops running processes"),
    _Meaning(Effect.RUNS_TASK, risks.OPAQUE, "runs a task or a build that the project defines"),
    _Meaning(Effect.FORMATS, risks.REFORMATS, "reformats source files"),
    _Meaning(Effect.LOOKS_UP, risks.LOOKS_UP),
    _Meaning(Effect.NETWORK, risks.NETWORK),
    _Meaning(Effect.MOVES_BRANCH | Effect.SKIPS_HOOKS, risks.HISTORY),
    _Meaning(Effect.RECORDS | Effect.COMMITS, risks.UNDOABLE),
    _Meaning(Effect.WRITES | Effect.OVERWRITES, risks.CHANGES),
    _Meaning(Effect.TESTS, risks.ROUTINE, "runs the project's tests"),
    _Meaning(Effect.LINTS | Effect.TYPES, risks.ROUTINE, "checks the code"),
    _Meaning(Effect.BUILDS, risks.ROUTINE, "builds the project"),
    _Meaning(Effect.RUNS_CODE | Effect.SETS_SHELL, risks.OPAQUE),
)
"""The first that a command has stands for it."""


def main_step(found: Description) -> Step | None:
    """What the command is for. None when only its files tell, or nothing does."""
    effects = found.effects
    if not found.does:
        effects &= ~(Effect.DELETES | Effect.OVERWRITES | Effect.RECORDS | Effect.WRITES)
    meaning = next((each for each in _MEANINGS if each.effect & effects), None)
    if found.does:
        return Step(_filled_in(found), _risk(meaning, found))
    if meaning is None or not meaning.does or found.takes_files:
        return None
    is_vague = meaning.effect is Effect.TESTS and any(task.vague for task in found.tasks)
    return Step("runs the project's checks" if is_vague else meaning.does, meaning.risk)


def hinted_steps(found: Description, main: Step) -> Iterator[Step]:
    """What a known program's arguments add to the work that it is known for."""
    settings = [option.typed for option in found.options if option.role == "code"]
    if settings and not found.interprets:
        does = f"gives {quoted(found.program)} other settings, which can name programs to run"
        yield Step(does, risks.OPAQUE)
    options = (hint for hint in found.hints if hint.word not in found.named_action)
    if running := [hint.word for hint in options if Effect.RUNS_CODE in hint.effects]:
        yield Step(f"can run another program through {listed(running)}", risks.OPAQUE)
    changing = [hint.word for hint in found.hints if Effect.WRITES in hint.effects]
    if changing and main.risk.level is risks.RiskLevel.LOW:
        yield Step(f"may change files or data through {listed(changing)}", risks.CHANGES)


def _risk(meaning: _Meaning | None, found: Description) -> Risk:
    hosts = _hosts(found)
    if hosts and _THIS_MACHINE.issuperset(hosts) and not found.contained:
        return risks.LOCAL
    return meaning.risk if meaning else risks.NONE


def _hosts(found: Description) -> list[str]:
    urls = (word.text if "://" in word.text else f"http://{word.text}" for word in found.hosts)
    return [host_of(url) or url.removeprefix("http://") for url in urls]


def _filled_in(found: Description) -> str:
    if "{" not in found.does:
        return found.does
    return found.does.format(
        program=quoted(found.program),
        hosts=listed(_hosts(found)) or "another machine",
        sent=listed(file.word.text for file in found.files if file.is_read) or "data",
        method=listed(word.text.upper() for word in found.values("-X")),
        to=f" to {quoted(' '.join(found.texts))}" if found.texts else "",
    )
