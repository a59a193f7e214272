"""How the output of each test runner, linter and compiler reads.

`hook_core.programs` says that a command is a check. A row here lets the gate read its result when
a pipe hides the exit status, and count its tests. A new row comes with a sample in the tests.
"""

from done_gate._events import Kind
from done_gate._probes.runners import compiled, javascript, others, python
from done_gate._probes.runners.model import Patterns, Runner
from hook_core.programs import Description

__all__ = ["RUNNERS", "Patterns", "Runner", "runner_for"]

RUNNERS = (*python.ROWS, *javascript.ROWS, *compiled.ROWS, *others.ROWS)

_BY_WORDS: dict[tuple[str, ...], list[Runner]] = {}
for _runner in RUNNERS:
    for _command in _runner.commands.split(", "):
        _BY_WORDS.setdefault(tuple(_command.split()), []).append(_runner)


def runner_for(found: Description, kind: Kind) -> Runner | None:
    """The row for a command's program and action. Of several, the one for this kind of check."""
    words = (found.program, *found.action)
    while words and words not in _BY_WORDS:
        words = words[:-1]
    rows = _BY_WORDS.get(words, [])
    return min(rows, key=lambda runner: runner.check != kind, default=None)
