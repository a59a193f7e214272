"""What a command runs in turn. The shell's parser asks this of every command."""

from collections.abc import Iterator, Sequence

from hook_core._script.model import Word
from hook_core._script.words import tail
from hook_core.programs._inner import argv_of, via_of, words_from
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Argv, Inner, ShellText, Wraps
from hook_core.programs._table import Node, find, sort_words


def unwrap(name: str, words: Sequence[Word]) -> list[Inner]:
    """The commands that `words` run, where the first of them is the program `name`."""
    if name.startswith("=") and words[0].live:  # zsh finds `=rm` on the PATH.
        return [Argv("=", [tail(words[0], 1), *words[1:]])]
    node = find(name)
    if not (node and node.may_run_others):
        return []
    return list(inner_commands(*sort_words(name, tuple(words[1:]))))


def inner_commands(node: Node, found: Invocation) -> Iterator[Inner]:
    row = node.row
    if row.inert and found.has(*row.inert.split()):
        return
    yield from (ShellText(via_of(found), [text]) for text in found.values_of_role("script"))
    if row.also_runs:
        yield from row.also_runs(found)
    if isinstance(row.wraps, Wraps):
        yield from _wrapped(row.wraps, found)
    elif row.wraps and (wrapped := list(row.wraps(found))):
        yield from wrapped
    elif row.starts_tools:
        yield from _tool(node, found)


def _wrapped(wraps: Wraps, found: Invocation) -> Iterator[Inner]:
    words = found.operands[wraps.skip :]
    if wraps.form == "words":
        yield from argv_of(found, words)
    elif wraps.form == "each":
        yield from (ShellText(via_of(found), [word]) for word in words)
    elif words:
        yield ShellText(via_of(found), words)


def _tool(node: Node, found: Invocation) -> Iterator[Inner]:
    """`pnpm jest` and `python manage.py test` start a program that has a row."""
    if not found.operands or found.values_of_role("code"):
        return
    first = found.operands[0]
    tool = find(first.text.rpartition("/")[2])
    if tool and tool.language == node.language and first.known:
        yield from argv_of(found, words_from(first, found))
