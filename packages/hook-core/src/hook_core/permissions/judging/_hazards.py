"""What keeps an allow rule from covering a command that it names."""

from collections.abc import Sequence

from hook_core._patterns import regex
from hook_core._script.words import literal, pieces
from hook_core.display import visible
from hook_core.permissions.judging._read_only import is_read_only
from hook_core.permissions.judging._variables import DECLARERS, stays_local
from hook_core.programs import Description, describe
from hook_core.shell import Assignment, Command, Word

_NEVER = frozenset(
    "eval source . exec trap alias hash enable bind complete compgen fc let mapfile "
    "readarray coproc builtin watch setsid ionice flock zmodload emulate autoload "
    "functions ((".split()
)
"""Claude Code asks about these whatever the rules say."""
_EVALUATE_NAMES = frozenset(
    {"read", "getopts", "wait", "test", "[", "[[", "set", "shopt", "setopt"}
)
_PROCESS_SECRETS = regex(r"/proc/[^ ]{0,100}/environ")


def hazard(command: Command) -> str:
    """Why no rule that names the command can cover it. Empty when one can."""
    words = _own_words(command)
    if any(word.live for word in words):
        return "it holds a substitution or arithmetic, which can run anything"
    if command.caveat:
        return command.caveat
    if command.words and not (command.name and command.words[0].known):
        return "the program's name cannot be known"
    bare = "".join(piece.text for word in words for piece in pieces(word) if not piece.quoted)
    if not bare.isascii() and visible(bare) != bare:
        return "it has an invisible character"
    if command.name in _NEVER:
        return f"{command.name} can run anything"
    if any(_PROCESS_SECRETS.search(word.text) for word in command.words[1:]):
        return "it names another process's environment"
    if not command.words:
        return ""
    return _builtin_hazard(command) or _program_hazard(command, describe(command))


def _own_words(command: Command) -> tuple[Word, ...]:
    """Every word of a command that the shell expands."""
    values = (value for assignment in command.assignments for value in assignment.values)
    return (*command.words, *values, *(redirect.target for redirect in command.own_redirects))


def _builtin_hazard(command: Command) -> str:
    name, arguments = command.name, command.words[1:]
    if name in DECLARERS and not _declares_only_locals(arguments):
        return "it changes the environment of later commands"
    if _evaluates_names(command) and not is_read_only(command.words):
        return f"{name} can evaluate its arguments or change the shell"
    names_a_folder = any(word.text[:1] not in "-+" for word in arguments)
    if name in ("cd", "pushd") and not names_a_folder:
        return "where it goes cannot be known"
    return ""


def _declares_only_locals(arguments: Sequence[Word]) -> bool:
    for word in arguments:
        name, _, value = word.text.partition("=")
        if not (word.known and stays_local(Assignment(name, (literal(value),)))):
            return False
    return bool(arguments)


def _evaluates_names(command: Command) -> bool:
    if command.name != "printf":
        return command.name in _EVALUATE_NAMES
    return any(word.text.startswith("-v") or not word.known for word in command.words[1:2])


def _program_hazard(command: Command, found: Description) -> str:
    program = found.program
    if "xargs" in command.via and found.takes_files:
        return "the files that xargs gives it cannot be known"
    if program == "find" and not is_read_only([literal(program), *command.words[1:]]):
        return "find may run a command or change files here"
    if program in ("awk", "sed") and not found.understood:
        return f"the {program} script may run a command or write a file"
    if program == "jq" and not is_read_only(command.words):
        return "jq may read the environment or other files here"
    if program in ("cp", "mv") and found.options:
        return f"{program}'s options can change where it writes"
    return ""
