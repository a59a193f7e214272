"""What any command that starts with certain words can do: what a prefix rule would open."""

from collections.abc import Iterator

from hook_core._script.model import Command, Word
from hook_core.programs._describe import Description, describe, union
from hook_core.programs._effects import CHECKS, DESTRUCTIVE, EFFECT_OF_USE, Effect
from hook_core.programs._names import says_it_reads, suggested_by
from hook_core.programs._rows import Argv
from hook_core.programs._table import Node
from hook_core.programs._wrapping import unwrap

UNSAFE = (
    DESTRUCTIVE
    | Effect.UNKNOWN
    | Effect.RUNS_CODE
    | Effect.READS_SECRETS
    | Effect.OVERWRITES
    | Effect.UPLOADS
    | Effect.STOPS_PROCESSES
    | Effect.SYSTEM
    | Effect.ROOT
)
"""A prefix that reaches one of these permits more than anyone means by it."""


def reach(command: Command) -> Effect:
    """The effects of `command`, and of every command that only adds words to its end."""
    found = describe(command)
    if found.wraps:
        behind = union(map(reach, command.inner))
        return behind | found.effects & ~Effect.RUNS_CODE if passes_words_on(command) else UNSAFE
    if found.script and _is_the_projects(found.script):
        return found.effects & ~Effect.RUNS_CODE | Effect.RUNS_TASK | _hinted(found)
    if _names_a_task(found):
        return found.effects | _hinted(found)
    if found._node.row.by_name and found.named_action:
        return _by_name(found)
    nodes = [found._node] if found.operands else found._node.descendants()
    return found.effects | _hinted(found) | union(e for node in nodes for e in _possible(node))


def naming_words(command: Command) -> int | None:
    """How many of a command's words say what it does: 3 for `gh pr view 12`.

    None when its operands are no names of actions or tasks, and it is no check or formatter.
    """
    found = describe(command)
    if found.wraps:
        inner = naming_words(command.inner[0]) if passes_words_on(command) else None
        return inner and len(command.words) - len(command.inner[0].words) + inner
    if names := found.named_action:
        reading = next(filter(says_it_reads, names), None)
        if reading is None:
            return None
        return _words_up_to_operand(command, found, found.texts.index(reading))
    if found.script or _names_a_task(found):
        return _words_up_to_operand(command, found, 0)
    is_a_check = union(_possible(found._node)) & (CHECKS | Effect.FORMATS) and not found.tasks
    if found.action or is_a_check or found._node.row.effects == Effect.RECORDS:
        return len(command.words) - len(found.arguments)
    return None


def _names_a_task(found: Description) -> bool:
    """`npm run lint` does, while `npm test lint` gives its one task an argument."""
    return bool(found.tasks) and found.texts[:1] == [found.tasks[0].name]


def _words_up_to_operand(command: Command, found: Description, index: int) -> int:
    operand = found.operands[index]
    later = found.arguments[found.arguments.index(operand) + 1 :]
    return len(command.words) - len(later)


def passes_words_on(command: Command) -> bool:
    """Whether more words would go to the one command that a wrapper runs."""
    if not command.inner:
        return False
    inner = unwrap(command.name, command.words)
    return len(inner) == len(command.inner) == 1 and isinstance(inner[0], Argv)


def _is_the_projects(script: Word) -> bool:
    is_relative = not script.text.startswith(("/", "~")) and ".." not in script.text.split("/")
    return script.known and is_relative


def _hinted(found: Description) -> Effect:
    return union(hint.effects for hint in found.hints if hint.effects != Effect.WRITES)


def _by_name(found: Description) -> Effect:
    """Nothing can be said of what follows a subcommand, unless that says that it reads."""
    names = found.named_action
    suggested = union(map(suggested_by, names)) | found.effects & ~Effect.UNKNOWN
    if says_it_reads(names[-1]):
        return suggested
    return suggested | Effect.UNKNOWN | union(_possible(found._node))


def _possible(node: Node) -> Iterator[Effect]:
    row = node.row
    yield row.effects
    for use in filter(None, (row.use, *(form.use for form in row.forms))):
        yield EFFECT_OF_USE[use]
    yield from (form.effects & ~Effect.UNKNOWN for form in row.forms)
    runs_any_task = row.tasks and row.tasks.default != node.name
    if row.wraps or row.also_runs or row.interprets or row.contains is not None or runs_any_task:
        yield Effect.RUNS_CODE
    if row.last:
        yield Effect.OVERWRITES
