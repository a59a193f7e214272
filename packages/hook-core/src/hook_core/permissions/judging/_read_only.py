"""Commands that need no rule: fully understood, with no effect, and on a short audited list.

Each is one that Claude Code also lets through, or is part of the shell's own syntax, so some are
listed in fewer forms than are harmless. Whether their files lie in the project is judged apart.
"""

import re
from collections.abc import Callable, Sequence

from hook_core._patterns import regex
from hook_core._script.words import pieces
from hook_core.permissions.judging._variables import is_local_name
from hook_core.programs import Description, describe_words
from hook_core.shell import Word

_Audit = Callable[[Description], bool]

SYNTAX = frozenset({":", "[", "[[", "break", "continue", "exit", "wait", "set", "read", "command"})
"""Claude Code asks about these, although they are only how loops and conditions are written."""

_WITH_ANY_OPTIONS = frozenset(
    "ls cat tac rev nl head tail wc cut paste column tr cmp comm diff stat du df od "
    "hexdump strings grep egrep fgrep md5sum sha1sum sha256sum basename dirname realpath "
    "readlink echo pwd cd true false sleep seq expr which type whoami id uname nproc "
    "uptime free cal pgrep".split()
)
_LEAVES_THE_FOLDER = regex(r"^[/~]|\.\./")
_STATUS = regex(r"\$[?#!$]|\$\{\?\}|\$\{PIPESTATUS\[[\d@]\]\}")
_COMPARES_NUMBERS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})

_SED_PRINTS = regex(r"(?:(?:\d+|\$)(?:,(?:\d+|\$))?p;? ?)++")
"""`1,5p;9p`."""
_SED_REPLACES = regex(r"s/(?:[^/\\\n\[]|\\.)*+/(?:[^/\\\n]|\\.)*+/[gpi\d]*")
_FIND_GOES_FURTHER = regex(r"-(?:L|follow|files0-from|fprint[0f]?|fls|exec|execdir|ok|okdir)")
_PRINTF_ASSIGNS = regex(r"^-v|%[^a-zA-Z%]{0,20}n")

_GIT_READS = frozenset(
    "status log show diff blame grep shortlog describe rev-parse rev-list merge-base "
    "ls-files cat-file for-each-ref".split()
)
_BRANCH_LISTING = (
    r"-[arvl]+|--(?:all|remotes|verbose|show-current|no-color|list)|--(?:sort|format)=\S+"
    r"|--(?:no-)?(?:merged|contains)(?: [^-\s]\S*)?"
)
_GIT_LISTS = regex(
    rf"branch(?: (?:{_BRANCH_LISTING}))*|(?:branch|tag) (?:-l|--list)(?: [^-\s]\S*| --sort=\S+)*"
    r"|tag(?: --sort=\S+)?|remote(?: -v)?|stash list|worktree list(?: --porcelain)?"
    r"|reflog(?: -n? ?\d+)?|config --get [\w.-]+"
)


def is_read_only(words: Sequence[Word]) -> bool:
    name, arguments = words[0].text, words[1:]
    if name in ("test", "[", "[["):
        return _tests_only(name, arguments)
    if name not in _WITH_ANY_OPTIONS and name not in _AUDITS:
        return False
    if not all(word.known or _is_status(word) for word in arguments):
        return False
    found = describe_words(words)
    if found.effects or _lists_another_folder(found, arguments):
        return False
    if name in _WITH_ANY_OPTIONS:
        follows_links = name.endswith("grep") and found.has("-R")
        return not follows_links
    a_glob_may_be_an_option = any(word.pattern and word.pattern[0] in "*?[-" for word in arguments)
    return not a_glob_may_be_an_option and _AUDITS[name](found)


def replaces_in_place(found: Description) -> bool:
    """`sed -i s/a/b/ FILE`, which acceptEdits takes for an edit."""
    script = next((text for text in found.texts if text), "")
    plain = found.has("-i") and _has_only(found, "-i", "-E", "-r")
    return plain and bool(_SED_REPLACES.fullmatch(script))


def _lists_another_folder(found: Description, arguments: Sequence[Word]) -> bool:
    """A glob lists a folder. Where the program takes files, that is judged with them."""
    leaving = (word.pattern and _LEAVES_THE_FOLDER.search(word.text) for word in arguments)
    return any(leaving) and (not found.takes_files or found.program == "find")


def _is_status(word: Word) -> bool:
    """Any other variable may hold a secret or a path outside the project."""
    return all(not piece.expands or _STATUS.fullmatch(piece.text) for piece in pieces(word))


def _has_only(found: Description, *names: str) -> bool:
    return all(option.name in names for option in found.options)


def _line(found: Description) -> str:
    """Its action and arguments, with a NUL for a space inside a word."""
    return " ".join([*found.action, *(word.text.replace(" ", "\0") for word in found.arguments)])


def _in_the_form(pattern: str) -> _Audit:
    return lambda found: (
        _starts_with_its_action(found) and bool(re.fullmatch(pattern, _line(found)))
    )


def _starts_with_its_action(found: Description) -> bool:
    return not found.action or all(option.position for option in found.options)


def _names_no_output(found: Description) -> bool:
    return not any(option.role == "writes" for option in found.options)


def _jq(found: Description) -> bool:
    return not any(option.role == "reads" for option in found.options)


def _find(found: Description) -> bool:
    return not any(_FIND_GOES_FURTHER.fullmatch(word.text) for word in found.arguments)


def _git(found: Description) -> bool:
    if not (found.action and _starts_with_its_action(found) and _names_no_output(found)):
        return False
    line = _line(found)
    return found.action[0] in _GIT_READS or (len(line) < 200 and bool(_GIT_LISTS.fullmatch(line)))


def _sed(found: Description) -> bool:
    if not found.operands or not _has_only(found, "-n", "-E", "-r"):
        return False
    script, *files = found.texts
    if found.has("-n") and _SED_PRINTS.fullmatch(script):
        return True
    return not files and bool(_SED_REPLACES.fullmatch(script))


def _read(found: Description) -> bool:
    return _has_only(found, "-r", "-d", "-n", "-t") and all(map(is_local_name, found.texts))


_AUDITS: dict[str, _Audit] = {
    **dict.fromkeys(("sort", "rg", "tree", "file", "base64", "lsof"), _names_no_output),
    **dict.fromkeys((":", "break", "continue", "exit", "wait"), _in_the_form(r"\d*|\$[?!]")),
    **dict.fromkeys(("python", "python3"), _in_the_form("--version")),
    "node": _in_the_form("-v|--version"),
    "date": _in_the_form(r"(?:(?:-u|-R|-I\w*|--utc|--iso-8601\S*|\+\S*)(?: |\Z))*+"),
    "hostname": _in_the_form("(?:-[sfiI])?"),
    "ps": _in_the_form(r"(?:(?:[auxwf]+|-[AaefluxwH]+|-p [\d,]+)(?: |\Z))*+"),
    "docker": _in_the_form("(?:ps|images)(?: (?:-[aq]+|--all))*"),
    "set": _in_the_form(
        r"(?:[-+](?:[eux]*o (?:pipefail|errexit|nounset|xtrace)|[eux]+)(?: |\Z))++"
    ),
    "command": _in_the_form("(?s)-[vV] .*"),
    "printf": lambda found: not _PRINTF_ASSIGNS.search(_line(found)),
    "uniq": lambda found: not found.operands,
    "find": _find,
    "git": _git,
    "jq": _jq,
    "read": _read,
    "sed": _sed,
}


def _tests_only(name: str, arguments: Sequence[Word]) -> bool:
    """bash evaluates the operand of `-v`, and inside `[[` those of `-eq`, as code."""
    if any(word.text in ("-v", "-R") for word in arguments):
        return False
    if name == "[[":
        return _compares_only_numbers(arguments)
    if any(word.pattern for word in arguments):
        return False
    # A variable that splits, or two in a row, could spell `-v NAME`.
    blanks = {index for index, word in enumerate(arguments) if not (word.known or _is_status(word))}
    quoted = all(piece.quoted for index in blanks for piece in pieces(arguments[index]))
    return quoted and not any(index + 1 in blanks for index in blanks)


def _compares_only_numbers(arguments: Sequence[Word]) -> bool:
    triples = zip(arguments, arguments[1:], arguments[2:], strict=False)
    compared = (
        w for a, operator, b in triples if operator.text in _COMPARES_NUMBERS for w in (a, b)
    )
    return all(word.text.isdigit() or _STATUS.fullmatch(word.text) for word in compared)
