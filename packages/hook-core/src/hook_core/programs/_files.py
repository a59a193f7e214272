"""The files that a command's arguments name."""

from collections.abc import Iterator, Sequence

from hook_core._script.model import Word
from hook_core._script.words import joined, literal
from hook_core.programs._effects import File, Use
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row

HERE = literal(".")
_NO_NAME = ("", ".", "..")
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")


def files_of(row: Row, found: Invocation, use: Use | None) -> Iterator[File]:
    """`use` is what happens to the operands: the row's own, or that of the form that fits."""
    named = [File(word, "read") for word in found.values_of_role("reads")]
    named += [File(word, "write") for word in found.values_of_role("writes")]
    if use:
        named = [*_operand_files(row, found, use), *named]
    if row.files:
        named += row.files(found)
    return (file for file in named if file.word.text != "-")


def file_operands(row: Row, found: Invocation) -> Sequence[Word]:
    """The operands after any pattern or script. macOS wants an empty word after `sed -i`."""
    operands = list(found.operands)
    if found.has("-i") and operands and not operands[0].text:
        del operands[0]
    if row.first is not None and not found.has(*row.first.split()):
        del operands[:1]
    return operands


def _operand_files(row: Row, found: Invocation, use: Use) -> Iterator[File]:
    operands = file_operands(row, found)
    if row.last and len(operands) > 1:
        yield from (File(word, use) for word in operands[:-1])
        yield File(operands[-1], "write")
    elif operands:
        yield from (File(word, use) for word in operands)
    elif row.here:
        yield File(HERE, use)


def transferred(found: Invocation, use: Use) -> Iterator[File]:
    """The files of a copy or a move. Its destination may be a file, or a folder to go into."""
    sources = list(found.operands)
    folders = found.values("--target-directory")
    if not folders and len(sources) < 2:
        yield from (File(word, use) for word in sources)
        return
    destination = folders[-1] if folders else sources.pop()
    is_folder = bool(folders) or len(sources) > 1 or destination.text.endswith(("/", "."))
    yield from (File(word, use) for word in sources)
    named = [source for source in sources if source.known and _name_of(source) not in _NO_NAME]
    # A folder itself stays as it is, when each thing that goes into it has a name of its own.
    gets_only_named_files = is_folder and named == sources and not any(map(_is_vague, sources))
    own_use: Use = "create" if gets_only_named_files else "write"
    yield File(destination, own_use, source=None if is_folder else sources[0])
    for source in named:
        inside = joined(destination, _name_of(source))
        yield File(inside, "write", source=source if is_folder else None)


def _is_vague(source: Word) -> bool:
    """A glob, or `a/`, which on macOS stands for what the folder holds."""
    return source.pattern is not None or source.text.endswith("/")


def _name_of(path: Word) -> str:
    return path.text.rstrip("/").rpartition("/")[2]
