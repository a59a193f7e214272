"""Commands that need no rule. The list is short: each is one that Claude Code also lets through,
or is part of the shell's own syntax. Whether their files lie in the project is judged apart."""

import re
from collections.abc import Sequence

from hook_core.permissions.judging._file_arguments import PROGRAMS, edits_in_place, options_of
from hook_core.permissions.rules import HARMLESS_VARIABLES
from hook_core.shell import Command, Word
from hook_core.shell._options import split_options

_ANY_ARGUMENTS = frozenset(
    "ls cat tac rev nl head tail wc cut paste column tr cmp comm diff stat du df od "
    "hexdump strings grep egrep fgrep md5sum sha1sum sha256sum basename dirname realpath "
    "readlink echo pwd cd true false sleep seq expr which type whoami id uname nproc "
    "uptime free cal pgrep".split()
)
_UNLESS = {
    "sort": r"-o|--o.*|--com.*|-T|--t.*|--fil.*",
    "rg": r"--pre.*|--hostname-bin|-z|--search-zip",
    "tree": r"-o|-R|-H",
    "file": r"-C|--co.*|-z|-Z|--u.*",
    "base64": r"-o|--o.*|-i|--in.*",
    "lsof": r"-D",
    "jq": r"-f|--from-file|--rawfile|--slurpfile|-L|--library-path|--run-tests",
}
_WHOLE = {
    "date": r"(?:(?:-u|-R|-I\w*|--utc|--iso-8601\S*|\+\S*)(?: |\Z))*+",
    "hostname": r"(?:-[sfiI])?",
    "ps": r"(?:(?:[auxwf]+|-[AaefluxwH]+|-p [\d,]+)(?: |\Z))*+",
    "node": r"-v|--version",
    "python": r"--version",
    "python3": r"--version",
    "docker": r"(?:ps|images)(?: (?:-[aq]+|--all))*",
}
_LEAVES = re.compile(r"^[/~]|\.\./")
_FIND_ACTS = re.compile(r"-(?:exec|execdir|ok|okdir|delete|fprint[0f]?|fls|files0-from|follow|L)")
_SED_PRINTS = re.compile(r"(?:(?:\d+|\$)(?:,(?:\d+|\$))?p;? ?)++")
_SED_REPLACES = re.compile(r"s/(?:[^/\\\n\[]|\\.)*+/(?:[^/\\\n]|\\.)*+/[gpi\d]*")
_JQ_LOOKS_OUTSIDE = re.compile(r"(?<![\w.])(?:env|import|include|input_filename)\b|\$ *ENV\b")

_GIT_READS = frozenset(
    "status log show diff blame grep shortlog describe rev-parse rev-list merge-base "
    "ls-files cat-file for-each-ref".split()
)
_GIT_ACTS = re.compile(
    r"--(?:ou.*|op.*|ext-?d?i?f?f?|textc.*|filters|no-index|exec.*|help|show-sig.*|contents|file"
    r"|exclude-(?:from|per.*)|ignore-revs-file|resolve-git-dir|pathspec-from-file)|-[OfX]"
)
_LISTING = (
    r"-[arvl]+|--(?:all|remotes|verbose|show-current|no-color|list)|--(?:sort|format)=\S+"
    r"|--(?:no-)?(?:merged|contains)(?: [^-\s]\S*)?"
)
_GIT_LISTS = re.compile(
    rf"branch(?: (?:{_LISTING}))*|(?:branch|tag) (?:-l|--list)(?: [^-\s]\S*| --sort=\S+)*"
    r"|tag(?: --sort=\S+)?|remote(?: -v)?|stash list|worktree list(?: --porcelain)?"
    r"|reflog(?: -n? ?\d+)?|config --get [\w.-]+"
)

_SYNTAX = frozenset({":", "[", "[[", "break", "continue", "exit", "wait", "set", "read", "command"})
_SET = re.compile(r"(?:[-+](?:[eux]*o (?:pipefail|errexit|nounset|xtrace)|[eux]+)(?: |\Z))++")
_STATUS = re.compile(r"\$[?#!$]|\$\{\?\}|\$\{PIPESTATUS\[[\d@]\]\}")
_COMPARES_NUMBERS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})
_LOCAL_NAME = re.compile(
    r"[A-Z]|[a-z][a-z0-9_]*|ID|PID|RC|MSG|SRC|DEST|OUT|OUTPUT|BRANCH"
    r"|(?:FILE|DIR|PKG|PACKAGE|MODULE|TARGET|TEST|NAME|ITEM|TAG|URL)S?"
)
# Lower-case names that zsh or common programs obey, and capitals that name a tool's setting.
_OBEYED = re.compile(r"\w*path|\w+_proxy|(?:npm|yarn|pnpm)_\w+|\w*cmd|histchars|[A-Z]+_[A-Z_]+")


def is_local_name(name: str) -> bool:
    """Whether setting this shell variable cannot change what later commands do."""
    plain = _LOCAL_NAME.fullmatch(name[:100]) and not _OBEYED.fullmatch(name[:100])
    return bool(plain) or name in HARMLESS_VARIABLES


def is_syntax(command: Command) -> bool:
    """Claude Code asks about these, although they are only how loops and conditions are written."""
    return bool(command.words) and command.words[0].text in _SYNTAX


def is_read_only(words: Sequence[Word]) -> bool:
    name, arguments = words[0].text, words[1:]
    if name in ("test", "[", "[["):
        return _tests_only(name, arguments)
    if not all(word.known or _is_status(word) for word in arguments):
        return False
    # A glob lists a folder. Where the program takes files, that is judged with them.
    if name not in PROGRAMS and any(w.pattern and _LEAVES.search(w.text) for w in arguments):
        return False
    if name in _ANY_ARGUMENTS:
        follows = name.endswith("grep") and options_of(name, arguments).has("-R")
        return not follows
    # A glob could match a file whose name is an option.
    if any(word.pattern and word.pattern[0] in "*?[-" for word in arguments):
        return False
    line = " ".join(word.text.replace(" ", "\0") for word in arguments)
    if name in _UNLESS:
        found = options_of(name, arguments)
        leaks = name == "jq" and _JQ_LOOKS_OUTSIDE.search(line.replace("\0", " "))
        return not leaks and not any(re.fullmatch(_UNLESS[name], o) for o, _ in found.options)
    if name in _WHOLE:
        return bool(re.fullmatch(_WHOLE[name], line))
    return _special(name, arguments, line)


def _special(name: str, arguments: Sequence[Word], line: str) -> bool:
    if name == "git":
        return _git(arguments, line)
    if name == "find":
        return not any(_FIND_ACTS.fullmatch(word.text) for word in arguments)
    if name == "sed":
        return _sed(arguments)
    if name == "uniq":
        return not options_of(name, arguments).operands
    if name == "printf":
        return not line.startswith("-v") and not re.search(r"%[^a-zA-Z%]{0,20}n", line)
    if name == "set":
        return bool(_SET.fullmatch(line))
    if name == "read":
        found = split_options(arguments, ("-d", "-n", "-t"))
        plain = all(option in ("-r", "-d", "-n", "-t") for option, _ in found.options)
        return plain and all(is_local_name(word.text) for word in found.operands)
    if name == "command":
        return line.startswith(("-v ", "-V "))
    return name in _SYNTAX and bool(re.fullmatch(r"\d*|\$[?!]", line))


def _is_status(word: Word) -> bool:
    """Any other variable may hold a secret or a path outside the project."""
    return all(not p.expands or _STATUS.fullmatch(p.text) for p in word._pieces)


def _git(arguments: Sequence[Word], line: str) -> bool:
    if arguments and arguments[0].text in _GIT_READS:
        options = split_options(arguments[1:], ("-n", "-G", "-L", "-e"), anywhere=True).options
        reads_revisions = arguments[0].text == "blame" and any(o == "-S" for o, _ in options)
        runs_gpg = "%G" in line or "signature" in line
        return not (reads_revisions or runs_gpg) and not any(
            _GIT_ACTS.fullmatch(o) for o, _ in options
        )
    return len(line) < 200 and bool(_GIT_LISTS.fullmatch(line))


def _sed(arguments: Sequence[Word]) -> bool:
    found = options_of("sed", arguments)
    if edits_in_place(found) or not found.operands:
        return False
    if any(option not in ("-n", "-E", "-r") for option, _ in found.options):
        return False
    script, *files = found.operands
    if found.has("-n") and _SED_PRINTS.fullmatch(script.text):
        return True
    return not files and bool(_SED_REPLACES.fullmatch(script.text))


def replaces_in_place(words: Sequence[Word]) -> bool:
    """`sed -i s/a/b/ FILE`, which acceptEdits takes for an edit."""
    found = options_of("sed", words[1:])
    scripts = [word.text for word in found.operands if word.text][:1]
    plain = all(option in ("-i", "-E", "-r") for option, _ in found.options)
    return plain and edits_in_place(found) and any(map(_SED_REPLACES.fullmatch, scripts))


def _tests_only(name: str, arguments: Sequence[Word]) -> bool:
    """bash evaluates the operand of `-v`, and inside `[[` those of `-eq`, as code."""
    texts = [word.text for word in arguments]
    if "-v" in texts or "-R" in texts or any(word.pattern for word in arguments if name != "[["):
        return False
    for before, word, after in zip(arguments, arguments[1:], arguments[2:], strict=False):
        numeric = all(w.text.isdigit() or _STATUS.fullmatch(w.text) for w in (before, after))
        if name == "[[" and word.text in _COMPARES_NUMBERS and not numeric:
            return False
    blanks = [n for n, word in enumerate(arguments) if not (word.known or _is_status(word))]
    quoted = all(piece.quoted for n in blanks for piece in arguments[n]._pieces)
    return name == "[[" or (quoted and set(blanks).isdisjoint(n + 1 for n in blanks))
