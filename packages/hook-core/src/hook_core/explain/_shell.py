"""The effects of a command line: each command's, and those that come from how they are joined."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hook_core._script.model import Redirect
from hook_core._script.words import literal
from hook_core.explain import _effect as risks
from hook_core.explain._catalogue import further_effects, look_up
from hook_core.explain._effect import Effect, listed, quoted
from hook_core.explain._files import FILE_CHANGERS, Files, sweepers
from hook_core.explain._git import git_effects
from hook_core.explain._network import network_effect
from hook_core.permissions.judging import (
    Scene,
    file_arguments,
    hazard,
    is_local_name,
    is_read_only,
    options_of,
)
from hook_core.permissions.rules import HARMLESS_VARIABLES
from hook_core.shell import Command, parse
from hook_core.shell._options import split_options
from hook_core.shell._wrapper_table import SHELLS

_MOST_COMMANDS = 500
_AS_ROOT = frozenset({"sudo", "doas", "pkexec", "su", "runuser"})
_EVALUATORS = SHELLS | {"eval", "source", "."}
_INTERPRETER = re.compile(r"python[\d.]*|pypy3?|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|pwsh")
_INLINE = ("-c", "-e", "-E", "-p", "-r", "--eval")
_FETCHES = re.compile(r"npx|bunx|pnpx|uvx|pipx run|uv tool run|\w+ dlx|npm (?:exec|x)|bun x")
_USUAL_FOLDER = re.compile(
    r"(?:/usr(?:/local)?|/opt/homebrew)?/s?bin|(?:\./)?(?:\.?venv/bin|node_modules/\.bin)"
)
_SECRET_VARIABLE = re.compile(r"\$\{?\w{0,40}(?:TOKEN|SECRET|PASS|_KEY|_DSN|DATABASE_URL)")
_SED_SHOWS = re.compile(
    r"(?:(?:(?:\d+|\$|/[^/\\\n\[]*+/),?){0,2}[pdq](?:; ?|$)"
    r"|s/(?:[^/\\\n\[]|\\.)*+/(?:[^/\\\n]|\\.)*+/[gpi\d]*+(?:; ?|$))++"
)
_VIEWERS = frozenset("echo cat ls head tail wc cd grep diff basename dirname zcat shasum".split())
_FORK_BOMB = re.compile(r"(?:^|[\s;])([\w:]{1,40}) ?\(\) ?\{\s*\1 ?\| ?\1 ?&")
_ACT_THEMSELVES = frozenset({"git", "find"})
_SHOWS = {
    "pwd": "prints the current folder",
    "ps": "lists running processes",
    "pgrep": "lists running processes",
    "lsof": "lists open files and ports",
    "sleep": "waits",
    **dict.fromkeys(("echo", "printf"), "prints text"),
}
_SENDS = (risks.NETWORK, risks.UPLOADS, risks.REMOTE)


def line_effects(line: str, scene: Scene) -> list[Effect]:
    script, files = parse(line), Files(scene)
    # The parser stands `…` in for text that it cannot see.
    commands = [command for command in script.walk() if command.argv != ["…"]]
    read = commands[:_MOST_COMMANDS]
    told = [inner for command in read for inner in sweepers(command)]
    effects = [e for command in read if command not in told for e in _effects(command, files)]
    effects += _joint_effects(read)
    if len(commands) > _MOST_COMMANDS:
        effects.append(Effect("runs more commands than ClaudeNext reads", risks.UNKNOWN))
    if script.problem:
        effects.append(Effect(f"cannot be read in full ({script.problem})", risks.UNKNOWN))
    if _FORK_BOMB.search(line[:4000]):
        effects.append(Effect("starts copies of itself until the machine stalls", risks.SYSTEM))
    found = {effect.risk for effect in effects}
    if risks.SECRETS in found and not found.isdisjoint(_SENDS):
        effects = [e._replace(risk=risks.LEAKS) if e.risk == risks.SECRETS else e for e in effects]
    return effects


def _joint_effects(commands: Sequence[Command]) -> Iterator[Effect]:
    """What one command does with that which an earlier one gave it."""
    fetched: set[str] = set()
    for before, command in zip([None, *commands], commands, strict=False):
        runs_a_script = command.name in _EVALUATORS or _INTERPRETER.fullmatch(command.name)
        paths = [text for text in command.argv[:1] if "/" in text]
        run = {t.removeprefix("./") for t in (command.argv[1:2] if runs_a_script else paths)}
        if run & fetched:
            yield Effect(f"runs {listed(run & fetched)} as it was downloaded", risks.BLIND)
        if command.name in ("curl", "wget"):
            fetched |= {text.removeprefix("./") for text in command.argv[1:] if text[:1] != "-"}
            fetched |= {text.rpartition("/")[2] for text in command.argv[1:] if "://" in text}
        if before and before.name in ("echo", "printf") and command.before == "|":
            fed = tuple(Redirect("text", (0,), word) for word in before.words[1:])
            effect = look_up(replace(command, redirects=fed))
            if effect and effect.risk == risks.DESTROYS:
                yield effect


def _effects(command: Command, files: Files) -> Iterator[Effect]:
    if names := [a.name for a in command.assignments if not _harmless(a.name, command)]:
        yield Effect(f"sets {listed(names)}, which can change what runs", risks.OPAQUE)
    if command.name:
        yield from _program(command, files)
    elif command.words and not _EVALUATORS.intersection(command.via):
        yield Effect(f"runs whatever {quoted(command.words[0].source)} stands for", risks.UNKNOWN)
    elif command.caveat and not command.words:
        yield Effect(command.caveat.removeprefix("it "), risks.OPAQUE)
    yield from files.of_redirects(command)


def _harmless(name: str, command: Command) -> bool:
    if command.words:
        return name in HARMLESS_VARIABLES or (name, command.name) == ("IFS", "read")
    return is_local_name(name)


def _program(command: Command, files: Files) -> Iterator[Effect]:
    name, path = command.name, command.words[0].text
    folder = path.rpartition("/")[0]
    if folder and not _USUAL_FOLDER.fullmatch(folder) and name not in ("gradlew", "mvnw"):
        yield _unknown(path)  # It may be anything, but is described by its name as well.
    if name in _AS_ROOT:
        yield Effect("runs as root", risks.ROOT)
    elif command.inner and name not in _ACT_THEMSELVES:
        yield from _wrapper(command)
        yield from files.of_outputs(command)
    elif known := list(_known(command, files)):
        yield from known
    elif not folder or _USUAL_FOLDER.fullmatch(folder):
        yield from files.of_arguments(command)
        words = [name, *_subcommand(command)]
        if name == "sed" or any(is_read_only([*map(literal, words[:n])]) for n in (1, 2)):
            does = f"runs {quoted(name)} with arguments that ClaudeNext does not know"
            yield Effect(does, risks.UNKNOWN)
        else:
            yield _unknown(" ".join(words))


def _unknown(name: str) -> Effect:
    return Effect(f"runs {quoted(name)}, which ClaudeNext does not know", risks.UNKNOWN)


def _subcommand(command: Command) -> list[str]:
    return [text for text in command.argv[1:2] if re.fullmatch(r"[a-z][a-z-]{1,20}", text)]


def _wrapper(command: Command) -> Iterator[Effect]:
    inner = command.inner[0]
    if command.name in _EVALUATORS and command.before == "|" and "-c" not in command.argv:
        yield Effect(
            f"pipes text into a shell ({quoted(command.name)}), which runs it", risks.BLIND
        )
    elif command.name in _EVALUATORS and command.caveat:
        yield Effect("has a shell run text that cannot be seen in advance", risks.BLIND)
    elif {"--with", "--from", "--package"} & set(command.argv[: -len(inner.words)]):
        yield Effect("downloads packages", risks.INSTALLS)
    elif inner.via and _FETCHES.fullmatch(inner.via[-1]) and not look_up(inner):
        yield Effect(f"downloads {listed(inner.argv[:1])} if it is missing", risks.INSTALLS)


def _known(command: Command, files: Files) -> Iterator[Effect]:
    """Nothing for a program that is not known."""
    name = command.name
    if effect := look_up(command):
        yield effect
        yield from (outputs := list(files.of_outputs(command)))
        if effect.risk in (risks.ROUTINE, risks.CHANGES, risks.REFORMATS) and not outputs:
            yield from files.elsewhere(command, rewriting=effect.risk == risks.REFORMATS)
        yield from further_effects(command, effect)
    elif name == "git":
        yield from _git(command, files)
    elif effect := network_effect(command):
        yield effect
        yield from _secret_variables(command)
        yield from (e for e in files.of_arguments(command) if e.risk != risks.NONE)
    elif name in _EVALUATORS or _INTERPRETER.fullmatch(name):
        yield _interpreter(command)
        if name == "perl":
            yield from files.of_arguments(command)
    elif name in FILE_CHANGERS or _only_names_files(command):
        yield from list(files.of_arguments(command)) or [
            Effect("filters text" if name in ("sed", "tee") else "names no file", risks.NONE, True)
        ]
    elif _only_reads(command):
        yield from _reader(command, files)
    elif name in ("export", "unset", "alias"):
        yield Effect("changes the shell's environment for later commands", risks.OPAQUE)


def _git(command: Command, files: Files) -> Iterator[Effect]:
    yield from (effects := list(git_effects(command)))
    if any(effect.risk != risks.NONE for effect in effects):
        yield from files.elsewhere(command)
    if effects:
        shown = (each.word for each in file_arguments(command) if each.use == "read")
        yield from files.credentials(command, "reads", shown)
    if command.argv[1:2] == ["add"]:
        yield from files.credentials(command, "stages", command.words[2:])


def _secret_variables(command: Command) -> Iterator[Effect]:
    if any(_SECRET_VARIABLE.search(word.text) for word in command.words if not word.known):
        yield Effect("prints or uses a variable that holds a credential", risks.SECRETS)


def _only_names_files(command: Command) -> bool:
    if command.name == "find":
        return bool(command.inner) or "-delete" in command.argv
    if command.name != "sed":
        return False
    # The matcher knows fewer scripts than these, as it must allow no more than Claude Code.
    found = options_of("sed", command.words[1:])
    script = next((word for word in found.operands if word.text), None)
    plain = all(option in ("-n", "-i", "-E", "-r") for option, _ in found.options)
    return bool(plain and script and script.known and _SED_SHOWS.fullmatch(script.text))


def _only_reads(command: Command) -> bool:
    """A variable makes no reader a writer, unless that reader has an option that writes."""
    if command.name in ("awk", "gawk"):
        return not hazard(command) and "-f" not in command.argv
    return command.name in _VIEWERS or is_read_only([literal(command.name), *command.words[1:]])


def _reader(command: Command, files: Files) -> Iterator[Effect]:
    yield from _secret_variables(command)
    effects = list(files.of_arguments(command))
    yield from (e._replace(minor=command.name == "cd" and e.risk == risks.NONE) for e in effects)
    if not effects:
        does = _SHOWS.get(command.name, f"runs {quoted(command.name)}, which only reads")
        yield Effect(does, risks.NONE, minor=command.name not in ("ps", "pgrep", "lsof"))


def _interpreter(command: Command) -> Effect:
    name, found = quoted(command.name), split_options(command.words[1:], _INLINE)
    script = [word.text for word in found.operands[:1] if word.text not in ("-", "/dev/stdin")]
    if command.argv[1:] in (["--version"], ["-V"]):
        return Effect(f"prints the version of {name}", risks.NONE)
    given = found.values(*_INLINE)
    if any(word.live for word in given) or any(text.startswith("<(") for text in script):
        return Effect(f"has {name} run text that cannot be seen in advance", risks.BLIND)
    if script and not found.has(*_INLINE):
        return Effect(
            f"runs the script {listed(script)}, which ClaudeNext does not read", risks.OPAQUE
        )
    if command.before == "|" and not found.has(*_INLINE):
        return Effect(f"pipes text into {name}, which runs it as code", risks.BLIND)
    return Effect(f"runs inline {name} code, which ClaudeNext does not read", risks.OPAQUE)
