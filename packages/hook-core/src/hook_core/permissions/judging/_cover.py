"""Whether an allow rule, the read-only list or the mode covers one command's words."""

import re
from collections.abc import Sequence

from hook_core._script.words import literal
from hook_core.display import visible
from hook_core.permissions._verdict import Ground
from hook_core.permissions.judging._command_files import CommandFiles
from hook_core.permissions.judging._file_arguments import PROGRAMS, options_of
from hook_core.permissions.judging._read_only import is_local_name, is_read_only, replaces_in_place
from hook_core.permissions.judging._ruling import (
    NO_RULE,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    uncovered,
)
from hook_core.permissions.rules import HARMLESS_VARIABLES, is_broad, spellings, text_pattern
from hook_core.shell import Assignment, Command, Word
from hook_core.shell._options import split_options
from hook_core.shell._wrapper_table import GIT_VALUED, SHELLS

_TRANSPARENT = {
    "timeout": r"(?:(?:-[sk] ?|--(?:signal|kill-after)[= ])\w+ |--\w[\w-]* |-v )*+[\d.]+[smhd]?",
    "time": r"(?:-p)?",
    "nice": r"(?:-n ?-?\d+|-\d+)?",
    "nohup": r"",
    "stdbuf": r"(?:-[ioe] ?\w+ ?)++",
    "command": r"(?:-p)?",
    "xargs": r"(?:(?:-[0rt]+|-[nLP] ?\d+|--null|--no-run-if-empty) ?)*+",
    "env": r"(?:\w+=\S*+ ?)*+",
}
"""Wrappers that change nothing that matters, each with the arguments for which that holds."""
_NEVER = frozenset(
    "eval source . exec trap alias hash enable bind complete compgen fc let mapfile "
    "readarray coproc builtin watch setsid ionice flock zmodload emulate autoload "
    "functions ((".split()
)
_DECLARERS = frozenset({"export", "declare", "typeset", "local", "readonly", "unset"})
_EVALUATE_NAMES = frozenset(
    {"read", "getopts", "wait", "test", "[", "[[", "set", "shopt", "setopt"}
)
_EDITORS = frozenset({"touch", "mkdir", "rm", "rmdir", "cp", "mv"})
_AWK_ACTS = re.compile(r"^-[^Fv]|system|getline|ENVIRON|@")
_ONLY_READ = frozenset("cat head tail wc grep ls stat du".split())
"""Whatever arguments they are given."""
_NO_PAGER = ("--no-pager", "-P")
_PROCESS_SECRETS = re.compile(r"/proc/[^ ]{0,100}/environ")


def seen_through(command: Command) -> Command | None:
    """The command that a harmless wrapper runs."""
    pattern = _TRANSPARENT.get(command.words[0].text) if command.words else None
    if pattern is None or len(command.inner) != 1:
        return None
    [inner] = command.inner
    own = command.words[1 : len(command.words) - len(inner.words)]
    same = command.words[len(own) + 1 :] == inner.words and all(word.known for word in own)
    fits = same and not any(word.pattern for word in own)
    return inner if fits and re.fullmatch(pattern, " ".join(word.text for word in own)) else None


def cover(command: Command, context: Context, files: CommandFiles) -> Ruling:
    if reason := hazard(command):
        return uncovered(reason)
    if not command.words:
        names = [a.name for a in command.assignments if not _stays_local(a)]
        return (
            uncovered(f"it sets {names[0]}, which other commands may obey") if names else READ_ONLY
        )
    prefix = set_variables(command)
    if command.name == "git":
        ruling = _git(command, prefix, context, files)
    else:
        ruling = _words(command, command.words, prefix, context)
    inner = seen_through(command)
    if (
        inner
        and not prefix
        and (behind := cover(inner, context, files)).ground is not Ground.UNCOVERED
    ):
        return behind
    # `Bash(timeout:*)` or `Bash(bash:*)` says nothing of what they run. Claude Code allows it all
    # the same, but only in the lines that it understands; we do not widen that.
    blanket = ruling.rule and (is_broad(ruling.rule.text) or command.name in _TRANSPARENT)
    if command.inner and blanket and ruling.rule and not _names_inner(ruling.rule.text, command):
        return ruling if _inner_is_covered(command, context, files) else ruling.quietly()
    if ruling is NO_RULE and prefix:
        return uncovered(f"no allow rule covers it with {prefix[0].name} set")
    return ruling


def _inner_is_covered(command: Command, context: Context, files: CommandFiles) -> bool:
    """Whether what `xargs` or a shell runs has rules of its own, besides the wrapper's."""
    if command.name in SHELLS:
        rulings = [cover(inner, context, files) for inner in command.inner]
    elif command.name == "xargs":
        policy, inner = context.policy, command.inner[0]
        # The rule for xargs accepts files that nobody has seen, for a program that only reads.
        reads = inner.name in _ONLY_READ and not inner.assignments and is_read_only(inner.words)
        if reads and not (policy.deny.has_paths or policy.ask.has_paths):
            return True
        rulings = [cover(inner, context, files)]
    else:
        return False
    return all(r.speak and r.ground in (Ground.ALLOW_RULE, Ground.READ_ONLY) for r in rulings)


def _names_inner(rule: str, command: Command) -> bool:
    name = command.inner[0].name
    return bool(name) and (f" {name}" in rule or command.name.startswith(("python", "npx", "bunx")))


def hazard(command: Command) -> str:
    """Why no rule that names the command can cover it."""
    name, arguments = command.name, command.words[1:]
    values = [value for assignment in command.assignments for value in assignment.values]
    words = (*command.words, *values, *(redirect.target for redirect in command.own_redirects))
    if any(word.live for word in words):
        return "it holds a substitution or arithmetic, which can run anything"
    if command.caveat:
        return command.caveat
    if command.words and not (name and command.words[0].known):
        return "the program's name cannot be known"
    bare = "".join(piece.text for word in words for piece in word._pieces if not piece.quoted)
    if not bare.isascii() and visible(bare) != bare:
        return "it has an invisible character"
    if name in _NEVER:
        return f"{name} can run anything"
    if any(_PROCESS_SECRETS.search(word.text) for word in arguments):
        return "it names another process's environment"
    if "xargs" in command.via and (name in PROGRAMS or name == "find"):
        return "the files that xargs gives it cannot be known"
    return _program_hazard(name, command.words)


def _program_hazard(name: str, words: Sequence[Word]) -> str:
    arguments = words[1:]
    if name in _DECLARERS:
        settings = (word.text.partition("=") for word in arguments)
        local = all(_stays_local(Assignment(key, (literal(value),))) for key, _, value in settings)
        plain = local and all(word.known for word in arguments)
        return "" if plain and arguments else "it changes the environment of later commands"
    option_first = bool(arguments) and (arguments[0].text[:2] == "-v" or not arguments[0].known)
    if (name in _EVALUATE_NAMES or (name == "printf" and option_first)) and not is_read_only(words):
        return f"{name} can evaluate its arguments or change the shell"
    if name in ("cd", "pushd") and not any(word.text[:1] not in "-+" for word in arguments):
        return "where it goes cannot be known"
    if name == "find" and not is_read_only(words):
        return "find may run a command or change files here"
    if name in ("awk", "gawk") and any(map(_awk_acts, arguments)):
        return "the awk program may run a command or write a file"
    if name == "jq" and not is_read_only(words):
        return "jq may read the environment or other files here"
    if name in ("cp", "mv") and options_of(name, arguments).options:
        return f"{name}'s options can change where it writes"
    return ""


def _awk_acts(word: Word) -> bool:
    printed = word.text.partition("print")[2].replace("||", "")
    return not word.known or bool(_AWK_ACTS.search(word.text)) or ">" in printed or "|" in printed


def _stays_local(assignment: Assignment) -> bool:
    if assignment.name not in HARMLESS_VARIABLES:
        return is_local_name(assignment.name)
    return all(_is_usual(assignment.name, value) for value in assignment.values)


def set_variables(command: Command) -> list[Assignment]:
    """Those in front of a command that a rule has to name."""
    return [assignment for assignment in command.assignments if not _harmless(assignment, command)]


def _harmless(assignment: Assignment, command: Command) -> bool:
    if assignment.name == "IFS":
        return command.name == "read"
    return assignment.name in HARMLESS_VARIABLES and _is_usual(assignment.name, *assignment.values)


def _is_usual(name: str, value: Word) -> bool:
    # In some multi-byte locales a quote or a backslash can be half of a character.
    locale = name in ("LANG", "LC_ALL")
    usual = r"C|POSIX|\w+\.(?:UTF-8|utf8)" if locale else r"[\w.,:=@+-]*|\w+(?:/\w+)+"
    return value.known and bool(re.fullmatch(usual, value.text))


def _words(
    command: Command, words: Sequence[Word], prefix: Sequence[Assignment], context: Context
) -> Ruling:
    texts = {*spellings(prefix, words), *spellings(command.assignments, words)}
    if "xargs" in command.via:  # It adds arguments, so a rule has to end in a wildcard.
        texts = {f"{text} \0" for text in texts}
    for rule, specifier in context.policy.allow.for_program(command.name):
        pattern = text_pattern(specifier)
        if any(pattern.matches(text) for text in texts):
            return by_rule(rule)
    if (
        not prefix
        and is_read_only(words)
        and ("xargs" not in command.via or command.name == "echo")
    ):
        return READ_ONLY
    edits = words[0].text in _EDITORS or (words[0].text == "sed" and replaces_in_place(words))
    if edits and context.accepts_edits and not prefix:
        return Ruling(Ground.MODE, f"{context.mode} mode accepts edits inside the project")
    return NO_RULE


def _git(
    command: Command, prefix: Sequence[Assignment], context: Context, files: CommandFiles
) -> Ruling:
    """Another repository's configuration can make even `git status` run a program."""
    words, here = command.words, context.scene.forms(context.scene.cwd)
    folders, complete = files.folders(command)
    if not complete or any(folder not in here for folder in folders):
        return uncovered("it runs git in another folder")
    ruling = _words(command, words, prefix, context)
    found = split_options(words[1:], GIT_VALUED)
    options = [name for name, _ in found.options]
    elsewhere = [name for name in options if name in GIT_VALUED or name == "--exec-path"]
    if ruling.rule and all(f" {name}" in ruling.rule.text for name in elsewhere):
        return ruling
    stays = all(name in (*_NO_PAGER, "-C") for name in options) and len(elsewhere) <= 1
    for folder in found.values("-C") if stays else ():
        targets, known = files.targets(folder, folders)
        stays = known and all(form in here for target in targets for form in target.forms)
    if options and stays:  # These options change nothing, so a rule need not name them.
        same = _words(command, (words[0], *found.operands), prefix, context)
        return same if same.rule else ruling
    if not elsewhere:
        return ruling
    return (
        ruling.quietly() if ruling.rule else uncovered("it runs git with other settings or folders")
    )
