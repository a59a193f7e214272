"""What a name suggests, where no row can say: of a subcommand, an option or a remote tool."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from hook_core._patterns import regex
from hook_core.programs._effects import Effect

_BY_WORD = {
    word: effect
    for effect, words in (
        (
            Effect.DESTROYS,
            "delete del remove rm rmi rb trash drop destroy purge prune flush truncate reset "
            "clear wipe erase nuke terminate unpublish expire rollback downgrade",
        ),
        (Effect.DELETES, "clean uninstall discard abandon"),
        (Effect.STOPS_PROCESSES, "kill stop down"),
        (
            Effect.CHANGES_REMOTE,
            "deploy publish release push merge apply cancel close taint transfer revert migrate",
        ),
        (
            Effect.RUNS_CODE,
            "exec execute eval evaluate shell ssh console runner script invoke sql query",
        ),
        (
            Effect.READS_SECRETS,
            "secret secrets secretsmanager token password credential credentials login logout "
            "auth vault keychain keys",
        ),
    )
    for word in words.split()
}
_READING_WORDS = frozenset(
    "get list ls search find read view show describe fetch lookup resolve status info logs diff "
    "docs snapshot screenshot whoami version".split()
)
_BETWEEN_WORDS = regex(r"[\W_]|(?<=[a-z])(?=[A-Z])")

SUBCOMMAND = regex(r"[a-z][a-z0-9]{0,40}(?:[:_-][a-z0-9]{1,40}){0,8}")
"""`list`, `describe-instances` and `test:unit`, but no path, number or sentence."""

SHELL_SETUP = regex(
    r"(?:[a-z]+-)?(?:init|env|hook)|shellenv|activate|export(?:-credentials)?|completions?"
    r"|shell\.\w+"
)
"""The subcommands with which tools print their set-up for a shell: `pyenv init`, `fnm env`."""

_NAMES_A_PROGRAM = regex(
    r"(--?(?:exec|toolexec|vettool|script-shell|node-options|eval|to-command|plugin"
    r"|rulesdir|require|use-compress-program|checkpoint-action))(?:=|$)"
    r"|(--config)=.*=|target\..*(runner|linker) ?="
)
"""`-exec`, `--require=x`, and cargo's `target.a.runner=x`."""
_CHANGES_MORE = regex(
    r"--?(?!no-)(?:\w+-)?(?:fix|write|apply|init|update|auto-?(?:correct|gen)|install|clear|basetemp"
    r"|vacuum|rotate|flush|bless)(?:[-A-Z][\w-]*)?"
)
"""`--fix`, `--snapshot-update` and `--vacuum-time`, but not `--fixtures` or `--no-fix`."""
_TASK_CHANGES_MORE = frozenset(
    "fix fmt format update clean reset drop seed migrate prod production".split()
)


class Hint(NamedTuple):
    """A word of a command whose name suggests an effect that the command's row does not have."""

    word: str
    effects: Effect


def suggested_by(name: str) -> Effect:
    """What the words in a name such as `delete-bucket` or `getSecretValue` suggest."""
    effects = Effect.NONE
    for word in _words(name):
        effects |= _BY_WORD.get(word, Effect.NONE)
    return effects


def says_it_reads(name: str) -> bool:
    """Whether a name such as `list_issues` says that it reads, and suggests nothing else."""
    return not _READING_WORDS.isdisjoint(_words(name)) and not suggested_by(name)


@functools.lru_cache(maxsize=512)
def option_hints(text: str) -> tuple[Hint, ...]:
    if match := _NAMES_A_PROGRAM.match(text):
        return (Hint(match[match.lastindex or 0], Effect.RUNS_CODE),)
    name = text.partition("=")[0]
    return (Hint(name, Effect.WRITES),) if _CHANGES_MORE.fullmatch(name) else ()


def task_hints(name: str) -> Iterator[Hint]:
    """`test:db-reset` is a test run, and something more."""
    effects = suggested_by(name) & ~(Effect.RUNS_CODE | Effect.READS_SECRETS)
    if not _TASK_CHANGES_MORE.isdisjoint(_words(name)):
        effects |= Effect.WRITES
    if effects:
        yield Hint(name, effects)


def _words(name: str) -> set[str]:
    return {word.lower() for word in _BETWEEN_WORDS.split(name[:200])}
