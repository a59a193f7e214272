"""Which variables a line may set without changing what its commands do."""

from hook_core._patterns import regex
from hook_core.shell import Assignment, Command, Word

_HARMLESS = frozenset(
    "CI NODE_ENV TZ TERM NO_COLOR FORCE_COLOR RUST_BACKTRACE RUST_LOG GOOS GOARCH "
    "CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE LANG LC_ALL".split()
)
"""What Claude Code lets stand in front of an allowed command."""
_LOCAL_NAME = regex(
    r"[A-Z]|[a-z][a-z0-9_]*|ID|PID|RC|MSG|SRC|DEST|OUT|OUTPUT|BRANCH"
    r"|(?:FILE|DIR|PKG|PACKAGE|MODULE|TARGET|TEST|NAME|ITEM|TAG|URL)S?"
)
_OBEYED = regex(r"\w*path|\w+_proxy|(?:npm|yarn|pnpm)_\w+|\w*cmd|histchars|[A-Z]+_[A-Z_]+")
"""Lower-case names that zsh or common programs obey, and capitals that name a tool's setting."""
_USUAL_VALUE = regex(r"[\w.,:=@+-]*|\w+(?:/\w+)+")
_USUAL_LOCALE = regex(r"C|POSIX|\w+\.(?:UTF-8|utf8)")
"""In some multi-byte locales a quote or a backslash can be half of a character."""

DECLARERS = frozenset({"export", "declare", "typeset", "local", "readonly", "unset"})


def is_local_name(name: str) -> bool:
    """Whether setting this shell variable cannot change what later commands do."""
    plain = _LOCAL_NAME.fullmatch(name[:100]) and not _OBEYED.fullmatch(name[:100])
    return bool(plain) or name in _HARMLESS


def stays_local(assignment: Assignment) -> bool:
    """Whether an assignment that stands alone cannot change what later commands do."""
    if assignment.name not in _HARMLESS:
        return is_local_name(assignment.name)
    return all(_is_usual(assignment.name, value) for value in assignment.values)


def set_variables(command: Command) -> list[Assignment]:
    """Those in front of a command that a rule has to name."""
    return [each for each in command.assignments if not _is_harmless(each, command)]


def _is_harmless(assignment: Assignment, command: Command) -> bool:
    if assignment.name == "IFS":
        return command.name == "read"
    return assignment.name in _HARMLESS and stays_local(assignment)


def _is_usual(name: str, value: Word) -> bool:
    usual = _USUAL_LOCALE if name in ("LANG", "LC_ALL") else _USUAL_VALUE
    return value.known and bool(usual.fullmatch(value.text))
