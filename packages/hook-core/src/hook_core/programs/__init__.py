"""The one model of what a command does. Pure: it reads words, and nothing on disk.

    >>> from hook_core import programs, shell
    >>> found = programs.describe(shell.parse("git -C app push --force").commands[0])
    >>> found.action, found.has("-f"), bool(found.effects & programs.DESTRUCTIVE)
    (('push',), True, True)

A program is one row in `_families`. Consumers keep their policy, and no table of their own.
The names that are imported here and left out of `__all__` are for hook-core alone.
"""

from hook_core.programs._describe import Description, describe, describe_words
from hook_core.programs._effects import CHECKS, DESTRUCTIVE, Effect, File
from hook_core.programs._effects import Use as Use
from hook_core.programs._names import says_it_reads as says_it_reads
from hook_core.programs._names import suggested_by as suggested_by
from hook_core.programs._options import Invocation as Invocation
from hook_core.programs._options import Option as Option
from hook_core.programs._prefixes import UNSAFE as UNSAFE
from hook_core.programs._prefixes import naming_words as naming_words
from hook_core.programs._prefixes import passes_words_on as passes_words_on
from hook_core.programs._prefixes import reach as reach
from hook_core.programs._rows import EVERY as EVERY
from hook_core.programs._rows import PREVIOUS as PREVIOUS
from hook_core.programs._rows import Argv as Argv
from hook_core.programs._rows import Selection, Task
from hook_core.programs._rows import ShellText as ShellText
from hook_core.programs._rows import Switch as Switch
from hook_core.programs._selection import selected_by
from hook_core.programs._sweeps import further_files as further_files
from hook_core.programs._sweeps import is_rebuilt as is_rebuilt
from hook_core.programs._sweeps import sweeps as sweeps
from hook_core.programs._tasks import named_task
from hook_core.programs._wording import as_written as as_written
from hook_core.programs._wording import habits_of as habits_of
from hook_core.programs._wording import restatements as restatements
from hook_core.programs._wording import switch_of as switch_of
from hook_core.programs._wrapping import unwrap as unwrap

__all__ = [
    "CHECKS",
    "DESTRUCTIVE",
    "Description",
    "Effect",
    "File",
    "Selection",
    "Task",
    "describe",
    "describe_words",
    "named_task",
    "selected_by",
]
