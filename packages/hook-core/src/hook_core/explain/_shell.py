"""The steps of a command line: each command's, and those that come from how they are joined."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hook_core.explain import _risks as risks
from hook_core.explain._files import Files, sweepers
from hook_core.explain._steps import Step, listed, quoted
from hook_core.explain._words import hinted_steps, main_step
from hook_core.permissions.judging import Scene, is_local_name, set_variables
from hook_core.programs import CHECKS, Description, Effect, describe
from hook_core.shell import Command, Redirect, parse

_MOST_COMMANDS = 500
_SECRET_VARIABLE = re.compile(r"\$\{?\w{0,40}(?:TOKEN|SECRET|PASS|_KEY|_DSN|DATABASE_URL)")
_FORK_BOMB = re.compile(r"(?:^|[\s;])([\w:]{1,40}) ?\(\) ?\{\s*\1 ?\| ?\1 ?&")
_CHATTER = ("echo", "printf", "pwd", "sleep")
"""What agents put between the commands that matter."""
_UNSEEN = (["…"], ["$(…)"])
"""What the parser stands in for text that it cannot see. The shell that runs it tells of it."""
_SENDS = (risks.NETWORK, risks.UPLOADS, risks.REMOTE)
_WORKS_ON_A_PROJECT = (
    CHECKS
    | Effect.FORMATS
    | Effect.WRITES
    | Effect.RECORDS
    | Effect.COMMITS
    | Effect.MOVES_BRANCH
    | Effect.DISCARDS
    | Effect.PUSHES
)


def line_steps(line: str, scene: Scene) -> list[Step]:
    script, files = parse(line), Files(scene)
    commands = [each for each in script.walk() if each.argv not in _UNSEEN and not each.zsh_only]
    read = commands[:_MOST_COMMANDS]
    told = [inner for command in read for inner in sweepers(command)]
    steps = [step for command in read if command not in told for step in _steps(command, files)]
    steps += _downloads_that_run(read)
    steps += _piped_statements(read)
    if len(commands) > _MOST_COMMANDS:
        steps.append(Step("runs more commands than ClaudeNext reads", risks.UNKNOWN))
    if script.problem:
        steps.append(Step(f"cannot be read in full ({script.problem})", risks.UNKNOWN))
    if _FORK_BOMB.search(line[:4000]):
        steps.append(Step("starts copies of itself until the machine stalls", risks.SYSTEM))
    if any(step.risk in _SENDS for step in steps):
        steps = [s._replace(risk=risks.LEAKS) if s.risk == risks.SECRETS else s for s in steps]
    return steps


def _downloads_that_run(commands: Sequence[Command]) -> Iterator[Step]:
    fetched: set[str] = set()
    for command in commands:
        found = describe(command)
        started = [found.script.text] if found.script else command.argv[:1]
        names = {name.removeprefix("./") for name in started if found.script or "/" in name}
        if names & fetched:
            yield Step(f"runs {listed(names & fetched)} as it was downloaded", risks.BLIND)
        if found.hosts and Effect.NETWORK in found.effects:
            fetched |= {file.word.text.removeprefix("./") for file in found.files}
            fetched |= {url.text.rpartition("/")[2] for url in found.hosts}


def _piped_statements(commands: Sequence[Command]) -> Iterator[Step]:
    """`echo 'drop table a' | psql` is `psql` with that text for its input."""
    for before, command in pairwise(commands):
        if before.name in ("echo", "printf") and command.before == "|":
            fed = tuple(Redirect("text", (0,), word) for word in before.words[1:])
            step = main_step(describe(replace(command, redirects=fed)))
            if step and step.risk == risks.DESTROYS:
                yield step


def _steps(command: Command, files: Files) -> Iterator[Step]:
    if names := _steering_variables(command):
        yield Step(f"sets {listed(names)}, which can change what runs", risks.OPAQUE)
    if command.name:
        yield from _program(command, files)
    elif command.words:
        yield Step(f"runs whatever {quoted(command.words[0].source)} stands for", risks.UNKNOWN)
    elif command.caveat:
        yield Step(command.caveat.removeprefix("it "), risks.OPAQUE)
    yield from files.of_redirects(command)


def _steering_variables(command: Command) -> list[str]:
    if command.words:
        return [assignment.name for assignment in set_variables(command)]
    return [each.name for each in command.assignments if not is_local_name(each.name)]


def _program(command: Command, files: Files) -> Iterator[Step]:
    found = describe(command)
    if not found.known:  # `./ls` may be anything, but is described by its name as well.
        yield _unknown(" ".join([command.words[0].text, *found.named_action[:1]]))
    if Effect.ROOT in found.effects:
        yield Step("runs as root", risks.ROOT)
    elif found.wraps:
        yield from _wrapper(command, found)
        yield from files.beyond_the_usual(command)
    elif main := main_step(found):
        yield from _described(command, found, main, files)
    elif found.interprets and Effect.RUNS_CODE in found.effects:
        yield _interpreter(command, found)
        yield from (step for step in files.of_arguments(command) if step.risk != risks.NONE)
    else:
        yield from _by_its_files(command, found, files)


def _unknown(name: str) -> Step:
    return Step(f"runs {quoted(name)}, which ClaudeNext does not know", risks.UNKNOWN)


def _not_understood(command: Command, found: Description) -> Iterator[Step]:
    if found.understood or not found.known:
        return
    if found.named_action:
        yield _unknown(" ".join([command.name, *found.action, found.named_action[0]]))
    else:
        does = f"runs {quoted(command.name)} with arguments that ClaudeNext does not know"
        yield Step(does, risks.UNKNOWN)


def _described(command: Command, found: Description, main: Step, files: Files) -> Iterator[Step]:
    """The steps of a command that its row, or its effects, have words for."""
    yield main._replace(minor=found.program in _CHATTER)
    if main.risk.level is risks.RiskLevel.LOW:
        yield from _not_understood(command, found)
    yield from _secret_variables(command, found)
    yield from (unusual := list(files.beyond_the_usual(command)))
    if found.effects & _WORKS_ON_A_PROJECT and not unusual and not found.hosts:
        yield from files.elsewhere(command, rewriting=Effect.FORMATS in found.effects)
    yield from hinted_steps(found, main)


def _by_its_files(command: Command, found: Description, files: Files) -> Iterator[Step]:
    steps = list(files.of_arguments(command))
    only_moves = found.program == "cd"
    yield from (step._replace(minor=only_moves and step.risk == risks.NONE) for step in steps)
    yield from _secret_variables(command, found)
    yield from _not_understood(command, found)
    if steps or not found.understood:
        return
    if found.effects & (Effect.RUNS_CODE | Effect.SETS_SHELL | Effect.WRITES):
        yield Step(f"runs {quoted(command.name)}, which can start or change anything", risks.OPAQUE)
    elif found.effects:
        yield Step("names no file", risks.NONE, minor=True)
    else:
        yield Step(f"runs {quoted(command.name)}, which only reads", risks.NONE, minor=True)


def _wrapper(command: Command, found: Description) -> Iterator[Step]:
    is_a_shell = found.language == "shell"
    if is_a_shell and command.before == "|" and not found.has("-c"):
        does = f"pipes text into a shell ({quoted(command.name)}), which runs it"
        yield Step(does, risks.BLIND)
    elif is_a_shell and command.caveat:
        yield Step("has a shell run text that cannot be seen in advance", risks.BLIND)
    elif is_a_shell and not command.inner and not found.operands:
        yield Step(f"starts {quoted(command.name)}, which runs its input", risks.OPAQUE)
    elif found.has("--with", "--from", "--package") and found.language:
        yield Step("downloads packages", risks.INSTALLS)
    elif found.fetches and command.inner and not describe(command.inner[0]).known:
        yield Step(
            f"downloads {listed(command.inner[0].argv[:1])} if it is missing", risks.INSTALLS
        )


def _secret_variables(command: Command, found: Description) -> Iterator[Step]:
    may_show_it = found.hosts or not found.effects
    unknown = (word for word in command.words if not word.known)
    if may_show_it and any(_SECRET_VARIABLE.search(word.text) for word in unknown):
        yield Step("prints or uses a variable that holds a credential", risks.SECRETS)


def _interpreter(command: Command, found: Description) -> Step:
    name, code, script = quoted(command.name), found.values_of_role("code"), found.script
    if any(word.live for word in code) or (script and script.text.startswith("<(")):
        return Step(f"has {name} run text that cannot be seen in advance", risks.BLIND)
    if script:
        does = f"runs the script {quoted(script.text)}, which ClaudeNext does not read"
        return Step(does, risks.OPAQUE)
    if command.before == "|" and not code:
        return Step(f"pipes text into {name}, which runs it as code", risks.BLIND)
    return Step(f"runs inline {name} code, which ClaudeNext does not read", risks.OPAQUE)
