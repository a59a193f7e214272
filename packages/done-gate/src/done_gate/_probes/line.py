"""A command line as a list of steps: its checks, its writes and everything between."""

import functools
import itertools
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from done_gate._probes.checks import Check, checks_of, declared
from done_gate._probes.effects import Effect, effects_of
from done_gate._probes.glances import stand_ins
from done_gate._probes.reach import absolute, limits_of, passed_on_by_script
from done_gate._probes.step import Argv, Step, leaves_the_tree_alone
from done_gate._settings import Named
from hook_core import programs
from hook_core.programs import Description, Selection, describe
from hook_core.shell import Assignment, Command, Move, Word, parse

__all__ = ["Step", "only_looks", "read_line", "steps_of"]

_LONGEST_CACHED = 2000
_MOST_EXPORTS = 20
_MOST_FOLDERS = 16
_UNEVENTFUL = (
    programs.Effect.RECORDS
    | programs.Effect.SETS_SHELL
    | programs.Effect.STOPS_PROCESSES
    | programs.Effect.READS_SECRETS
)
_KEEP_THE_STATUS = frozenset({"tmux", "screen", "setsid", "find", "xargs"})
"""These succeed when what they start is still running, has failed or never ran."""
_ADD_OPERANDS = frozenset({"find", "xargs", "parallel"})
_UNREAD = Command((Word("sh", "sh"), Word("…", "…")), "sh …", (0, 0), before=";", conditional=True)
"""Stands for the part of a line that could not be read, which may do anything."""


class _Leaf(NamedTuple):
    """A command that does work of its own."""

    command: Command
    found: Description
    launchers: tuple[Command, ...] = ()
    """The wrappers that run it and nothing else, outermost first."""


class _Setting(NamedTuple):
    """What the line has set up for one of its commands."""

    cwd: str
    """Where the line started."""
    folder: str
    variables: tuple[Assignment, ...]


def only_looks(line: str) -> bool:
    """Whether a line surely checks nothing, writes nothing and ships nothing."""
    if len(line) > _LONGEST_CACHED:
        return _only_looks(line)
    simpler = stand_ins(line)
    return (bool(simpler) and all(map(_cached_looks, simpler))) or _cached_looks(line)


def _only_looks(line: str) -> bool:
    return all(
        leaf.found.effects in _UNEVENTFUL
        and leaves_the_tree_alone(leaf.found)
        and not _outputs(leaf)
        for leaf in _leaves_of(line)
        if leaf.command.words or leaf.command.redirects
    )


def read_line(line: str, cwd: str, named: Named = ()) -> tuple[Step, ...]:
    """`named` holds the commands that the project's settings call checks."""
    if len(line) > _LONGEST_CACHED:
        return steps_of(line, cwd, named)
    return _cached_steps(line, cwd, named)


def steps_of(line: str, cwd: str = "", named: Named = ()) -> tuple[Step, ...]:
    """The same without the cache, for text that is only looked at once."""
    leaves = _leaves_of(line)
    free = [index for index, leaf in enumerate(leaves) if not _needs_success(leaf.command)]
    last_free = max(free, default=0)
    steps: list[Step] = []
    exported: list[Assignment] = []
    follows_a_check = False
    for index, leaf in enumerate(leaves):
        variables = (*exported[-_MOST_EXPORTS:], *_assigned(leaf))
        ends_line = last_free <= _end_of_pipeline(leaves, index)
        for folder in _folders_after(leaf.command, cwd):
            step = _step(leaves, index, _Setting(cwd, folder, variables), named)
            steps.append(step._replace(ends_line=ends_line, follows_a_check=follows_a_check))
            if not (step.checks or step.effects):
                break
        exported += _exported(leaf)
        follows_a_check = follows_a_check or bool(step.checks) or step.runs
    return tuple(steps)


_cached_steps = functools.lru_cache(maxsize=512)(steps_of)
_cached_looks = functools.lru_cache(maxsize=2048)(_only_looks)


@functools.lru_cache(maxsize=2)
def _leaves_of(line: str) -> tuple[_Leaf, ...]:
    """Of zsh's other reading of a line only the writes count, so that no check counts twice."""
    script = parse(line)
    in_bash = _leaves([command for command in script.commands if not command.zsh_only])
    in_zsh = _leaves([command for command in script.commands if command.zsh_only])
    writers = [leaf for leaf in in_zsh if _outputs(leaf) or effects_of(leaf.found, "")]
    unread = _leaves([_UNREAD] if script.problem else [])
    return (*in_bash, *writers, *unread)


def _leaves(commands: Sequence[Command], launchers: tuple[Command, ...] = ()) -> Iterator[_Leaf]:
    for command in commands:
        found = describe(command) if command.words else _NOTHING
        if not command.inner:
            yield _Leaf(command, found, launchers)
        elif not found.wraps:  # As with `find -exec`, what it runs has steps of its own.
            own = replace(found, effects=found.effects & ~programs.Effect.RUNS_CODE)
            yield _Leaf(command, own, launchers)
        only_launches = found.wraps and len(command.inner) == 1 and found.program != "xargs"
        yield from _leaves(command.inner, (*launchers, command) if only_launches else ())


_NOTHING = programs.describe_words([Word(":", ":")])


def _step(leaves: Sequence[_Leaf], index: int, setting: _Setting, named: Named) -> Step:
    leaf = leaves[index]
    command = leaf.command
    end = _end_of_pipeline(leaves, index)
    shell_folder = setting.folder
    folder = functools.reduce(_into, (word.text for word in leaf.found.folders), shell_folder)
    outermost = leaf.launchers[0] if leaf.launchers else command
    launcher_moves = outermost.moves != command.moves
    started_in = _folders_after(outermost, setting.cwd)[0] if launcher_moves else shell_folder
    checker = _in_container(leaf) or leaf
    checks = _checks(checker, named)
    outputs = [absolute(path, shell_folder) for path in _outputs(leaf, descriptor=1)]
    step = Step(
        argv=_argv(leaf),
        shown=_shown(outermost),
        folder=folder,
        before=command.before,
        after=leaves[end].command.after,
        found=leaf.found,
        started_in=started_in,
        variables=setting.variables,
        pipe=tuple(
            each.found for each in leaves[index + 1 : end + 1] if each.command.before == "|"
        ),
        log=next(iter(outputs), "/dev/null" if _is_silenced(command) else ""),
        sure=not (command.conditional or command.substituted or command.background),
        masked=bool(checks) and _is_masked(leaf, checker),
    )
    if checks:
        return _as_check(step, checks, checker)
    return step._replace(effects=tuple(_effects(leaf, folder, shell_folder)))


def _is_masked(leaf: _Leaf, checker: _Leaf) -> bool:
    launchers = (via.partition(" ")[0] for via in leaf.command.via)
    if leaf.command.negated or not _KEEP_THE_STATUS.isdisjoint(launchers):
        return True
    if checker is leaf:
        return False
    inside = checker.command
    is_followed = inside.after not in ("", "&&") or inside.background
    return is_followed or inside.negated or leaf.found.has("-d", "--detach")


def _argv(leaf: _Leaf) -> Argv:
    if not leaf.command.words:
        return ()
    return (leaf.found.program or leaf.command.words[0].text, *leaf.command.argv[1:])


def _end_of_pipeline(leaves: Sequence[_Leaf], index: int) -> int:
    while index + 1 < len(leaves) and leaves[index].command.piped:
        index += 1
    return index


def _needs_success(command: Command) -> bool:
    """Whether it runs only if the pipeline before it succeeded, or has no place in the order."""
    return command.before in ("&&", "|") or command.substituted or command.zsh_only


def _as_check(step: Step, checks: tuple[Check, ...], checker: _Leaf) -> Step:
    selections = [each.selection for each in (*map(describe, checker.launchers), checker.found)]
    for variable in step.variables if any(check.kind == "test" for check in checks) else ():
        selections += (programs.selected_by(variable.name, each.text) for each in variable.values)
    if any(check.kind == "test" for check in checks):
        selections += _selections_for_tests(checker, checks)
    limits = limits_of(selections, step.folder)
    homes = [home for selection in selections for home in selection.homes]
    folder = absolute(homes[-1], step.folder) if homes else step.folder
    if limits.narrows(folder):
        checks = tuple(check._replace(part=True) for check in checks)
    return step._replace(folder=folder, checks=checks, limits=limits)


def _selections_for_tests(checker: _Leaf, checks: tuple[Check, ...]) -> Iterator[Selection]:
    """What picks tests though no row says so: a script's arguments, and a launcher's."""
    feeders = _ADD_OPERANDS.intersection(via.partition(" ")[0] for via in checker.command.via)
    yield Selection(names=tuple(sorted(feeders)))
    if not checker.found.tasks and all(check.task and not check.declared for check in checks):
        yield passed_on_by_script(checker.found)


def _in_container(leaf: _Leaf) -> _Leaf | None:
    """The check that a local container is told to run. Another machine has other code."""
    is_remote = programs.Effect.CHANGES_REMOTE in leaf.found.effects
    if is_remote or not leaf.found.contained:
        return None
    inside = _leaves(parse(" ".join(word.source for word in leaf.found.contained)).commands)
    return next((each for each in inside if checks_of(each.found)), None)


def _checks(leaf: _Leaf, named: Named) -> tuple[Check, ...]:
    if not leaf.command.words:
        return ()
    own = checks_of(leaf.found, leaf.command.words[0].text)
    kinds: list[str] = [kind for kind, text in named if _starts_with(leaf, text)]
    for launcher in map(describe, leaf.launchers):
        if not kinds and (launcher.program, *launcher.action) == ("done-gate", "probe"):
            kinds = [word.text for word in launcher.values("--kind")] or [""]
    if not kinds:
        return own
    return tuple(declared(own, kind, " ".join(_argv(leaf))) for kind in dict.fromkeys(kinds))


def _starts_with(leaf: _Leaf, text: str) -> bool:
    wanted = _named_words(text)
    return bool(wanted) and _own_words(leaf)[: len(wanted)] == wanted


@functools.lru_cache(maxsize=256)
def _named_words(text: str) -> Argv:
    """The words of a check that the settings name. Of `cd web && npm run verify`, the last part."""
    leaves = [leaf for leaf in _leaves(parse(text).commands) if leaf.command.before != "|"]
    return _own_words(leaves[-1]) if leaves else ()


def _own_words(leaf: _Leaf) -> Argv:
    """`bash tools/check -q` and `./tools/check -q` are both `check -q`."""
    if leaf.found.script and leaf.found.language == "shell":
        script, *arguments = leaf.found.texts
        return (script.rpartition("/")[2], *arguments)
    return _argv(leaf)


def _effects(leaf: _Leaf, folder: str, shell_folder: str) -> Iterator[Effect]:
    command = leaf.command
    given = next((each.target.text for each in command.redirects if each.kind == "text"), None)
    for effect in effects_of(leaf.found, given or ""):
        yield effect._replace(paths=tuple(absolute(path, folder) for path in effect.paths))
    is_whole_file = command.argv == ["cat"] and ">>" not in command.text
    for path in _outputs(leaf):
        paths = (absolute(path, shell_folder),)
        yield Effect("create", paths, given) if is_whole_file else Effect("edit", paths)


def _outputs(leaf: _Leaf, descriptor: int | None = None) -> list[str]:
    """The files that its redirects write."""
    return [
        redirect.target.text
        for redirect in leaf.command.redirects
        if redirect.kind == "write"
        and descriptor in (None, *redirect.descriptors)
        and not redirect.target.text.startswith("/dev/")
    ]


def _is_silenced(command: Command) -> bool:
    return any(1 in r.descriptors and r.target.text == "/dev/null" for r in command.redirects)


def _exported(leaf: _Leaf) -> Iterator[Assignment]:
    for word in leaf.found.operands if leaf.found.program == "export" else ():
        name, _, value = word.text.partition("=")
        yield Assignment(name, (replace(word, text=value),))


def _assigned(leaf: _Leaf) -> Iterator[Assignment]:
    for command in (*leaf.launchers, leaf.command):
        yield from command.assignments


def _shown(command: Command) -> str:
    settings = [f"{a.name}={a.values[0].source}" for a in command.assignments if a.values]
    return " ".join((*settings, *map(_typed, command.words)))


def _typed(word: Word) -> str:
    """As it was written, but with the value of a variable that the line itself sets."""
    return shlex.quote(word.text) if word.known and "$" in word.source else word.source


def _folders_after(command: Command, cwd: str) -> list[str]:
    """Where the shell is when a command runs: one folder, or one for each turn of a loop.

    A move to a folder that is not named is `cd -` or `popd`, and goes back.
    """
    history = [[cwd]]
    for targets in _choices(command.moves):
        if targets:
            reached = [_into(folder, target) for folder in history[-1] for target in targets]
            history.append(reached[:_MOST_FOLDERS])
        elif len(history) > 1:
            history.pop()
        else:
            history = [["$OLDPWD"]]
    return history[-1]


def _choices(moves: Sequence[Move]) -> Iterator[list[str]]:
    """The targets of each `cd`. The parser gives `cd $d` as one move for each value of `d`."""
    for source, group in itertools.groupby(moves, lambda move: move.target and move.target.source):
        targets = [move.target for move in group]
        if not source or "$" not in source:
            yield from ([target.text] if target else [] for target in targets)
            continue
        known = [each.text for each in targets if each and each.known and not each.pattern]
        yield list(dict.fromkeys(known)) or [source.replace('"', "")]


def _into(folder: str, target: str) -> str:
    is_unknown = target.startswith("`")
    return absolute(f"$({target})" if is_unknown else target, folder)
