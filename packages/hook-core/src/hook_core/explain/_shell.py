"""The effects of a command line: each command's, and those that come from how they are joined."""

import re
from collections.abc import Iterator

from hook_core.explain import _effect as risks
from hook_core.explain._catalogue import look_up
from hook_core.explain._effect import Effect, listed, quoted
from hook_core.explain._files import FILE_CHANGERS, Files
from hook_core.explain._git import git_effects
from hook_core.explain._network import network_effect
from hook_core.permissions._cover import hazard
from hook_core.permissions._programs import HARMLESS_VARIABLES
from hook_core.permissions._read_only import is_local_name, is_read_only, replaces_in_place
from hook_core.permissions._scene import Scene
from hook_core.shell import Command, parse
from hook_core.shell._options import split_options
from hook_core.shell._words import literal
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
_NAMES_A_PROGRAM = re.compile(
    r"(--?(?:exec|toolexec|vettool|script-shell|node-options|eval|to-command))(?:=|$)"
)
_SECRET_VARIABLE = re.compile(r"\$\{?\w{0,40}(?:TOKEN|SECRET|PASSWORD|_KEY)")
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
    effects = [e for command in commands[:_MOST_COMMANDS] for e in _effects(command, files)]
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
    if name == "git":
        yield from (effects := list(git_effects(command)))
        if any(effect.risk != risks.NONE for effect in effects):
            yield from files.elsewhere(command)
    elif effect := network_effect(command):
        yield effect
        yield from (e for e in files.of_arguments(command) if e.risk != risks.NONE)
    elif effect := look_up(command):
        yield effect
        yield from (outputs := list(files.of_outputs(command)))
        if effect.risk in (risks.ROUTINE, risks.CHANGES) and not outputs:
            yield from files.elsewhere(command)
        if options := [m[1] for text in command.argv if (m := _NAMES_A_PROGRAM.match(text))]:
            yield Effect(f"can run another program through {listed(options)}", risks.OPAQUE)
    elif name in _EVALUATORS or _INTERPRETER.fullmatch(name):
        yield _interpreter(command)
    elif name in FILE_CHANGERS or _only_names_files(command):
        yield from list(files.of_arguments(command)) or [Effect("names no file", risks.NONE, True)]
    elif _only_reads(command):
        yield from _reader(command, files)
    elif name in ("export", "unset", "alias"):
        yield Effect("changes the shell's environment for later commands", risks.OPAQUE)


def _only_names_files(command: Command) -> bool:
    if command.name == "find":
        return bool(command.inner) or "-delete" in command.argv
    return command.name == "sed" and replaces_in_place(command.words)


def _only_reads(command: Command) -> bool:
    """A variable makes no reader a writer, unless that reader has an option that writes."""
    if command.name in ("awk", "gawk"):
        return not hazard(command) and "-f" not in command.argv
    plain = command.name in ("echo", "cat", "ls", "head", "tail", "wc", "cd", "grep")
    return plain or is_read_only([literal(command.name), *command.words[1:]])


def _reader(command: Command, files: Files) -> Iterator[Effect]:
    if any(_SECRET_VARIABLE.search(word.text) for word in command.words if not word.known):
        yield Effect("prints or uses a variable that holds a credential", risks.SECRETS)
    effects = list(files.of_arguments(command))
    yield from (e._replace(minor=command.name == "cd" and e.risk == risks.NONE) for e in effects)
    if not effects:
        does = _SHOWS.get(command.name, f"runs {quoted(command.name)}, which only reads")
        yield Effect(does, risks.NONE, minor=command.name not in ("ps", "pgrep", "lsof"))


def _interpreter(command: Command) -> Effect:
    name, found = quoted(command.name), split_options(command.words[1:], _INLINE)
    script = [word.text for word in found.operands[:1] if word.text != "-"]
    if command.argv[1:] in (["--version"], ["-V"]):
        return Effect(f"prints the version of {name}", risks.NONE)
    if script and not found.has(*_INLINE):
        return Effect(
            f"runs the script {listed(script)}, which ClaudeNext does not read", risks.OPAQUE
        )
    if command.before == "|" and not found.has(*_INLINE):
        return Effect(f"pipes text into {name}, which runs it as code", risks.BLIND)
    if any(word.live for word in found.values(*_INLINE)):
        return Effect(f"has {name} run text that cannot be seen in advance", risks.BLIND)
    return Effect(f"runs inline {name} code, which ClaudeNext does not read", risks.OPAQUE)
