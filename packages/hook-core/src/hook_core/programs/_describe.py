"""From a command to what it does."""

import functools
import itertools
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from hook_core._patterns import regex
from hook_core._script.model import Command, Word
from hook_core._script.words import pieces
from hook_core.programs._effects import CHECKS, EFFECT_OF_USE, MAY_CHANGE_FILES, Effect, File, Use
from hook_core.programs._files import STANDARD_INPUT, files_of
from hook_core.programs._inner import words_from
from hook_core.programs._names import (
    SHELL_SETUP,
    SUBCOMMAND,
    Hint,
    option_hints,
    suggested_by,
    task_hints,
)
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, Selection, Task, When, Wraps
from hook_core.programs._selection import selection_of
from hook_core.programs._table import Node, find, sort_words
from hook_core.programs._tasks import named_task
from hook_core.programs._wrapping import inner_commands

_MOST_WORDS = 200
_LONGEST_TEXT = 4000
_WORK = CHECKS | Effect.RUNS_TASK | Effect.RUNS_CODE
_USUAL_FOLDER = regex(
    r"|(?:/usr(?:/local)?|/opt/homebrew)?/s?bin"
    r"|(?:\./)?(?:\.?venv/bin|node_modules/\.bin|vendor/bin)"
)
"""Where a program is what its name says: on the PATH, or where an installer puts it."""
_PRINTS_HELP = {
    "--version": When(Effect.NONE, "prints the version of {program}"),
    "--help": When(Effect.NONE, "prints the help of {program}"),
}


@dataclass(frozen=True)
class Description(Invocation):
    """What one command does. The commands that it runs in turn have descriptions of their own.

    Its redirects are the shell's work, and no part of this.
    """

    effects: Effect
    files: tuple[File, ...]
    tasks: tuple[Task, ...]
    does: str
    """A phrase that follows "It". Empty when its effects and its files say all."""
    wraps: bool
    """It is there to run another command, and here it runs one."""
    known: bool
    """The program has a row, and is no `./ls` that may be anything."""
    _node: Node = field(repr=False)

    @property
    def understood(self) -> bool:
        """Whether its effects and its files are all that it does."""
        return Effect.UNKNOWN not in self.effects

    @property
    def writes_nothing(self) -> bool:
        """Whether it is sure to leave the content of every file in the working tree as it is."""
        if self.effects & MAY_CHANGE_FILES:
            return False
        return not any(hint.effects & MAY_CHANGE_FILES for hint in self.hints)

    @property
    def language(self) -> str:
        return self._node.language

    @property
    def verb(self) -> str:
        """The word for what it does to its files, if it has one of its own."""
        return self._node.row.verb

    @property
    def takes_files(self) -> bool:
        """Whether it is a tool for files, whose operands name them."""
        row = self._node.row
        return bool(row.use or row.verb or row.effects & Effect.OVERWRITES) and not self.action

    @property
    def folders(self) -> list[Word]:
        """The folders that its options tell it to work in, each relative to the one before."""
        return self.values_of_role("folder")

    @property
    def hosts(self) -> Sequence[Word]:
        """The URLs, or the names of the machines, that it talks to."""
        finder = self._node.row.hosts
        return finder(self) if finder else ()

    @property
    def fetches(self) -> bool:
        """Whether it downloads the program that it runs, if that is missing."""
        wraps = self._node.row.wraps
        return isinstance(wraps, Wraps) and wraps.fetches

    @property
    def interprets(self) -> bool:
        """Whether it is a shell or an interpreter: it runs a script, given code, or its input."""
        return self._node.row.interprets

    @property
    def script(self) -> Word | None:
        """The file that a shell or an interpreter runs."""
        gives_code = self.values_of_role("code") or self.wraps
        if not (self.interprets and self.operands and Effect.RUNS_CODE in self.effects):
            return None
        if gives_code or self.operands[0].text in STANDARD_INPUT:
            return None
        return self.operands[0]

    @property
    def may_run(self) -> tuple[Word, ...]:
        """Words that may be a command: the script of `bash deploy.sh`, or `pnpm TOOL`."""
        if self.script and self.language == "shell":
            return self.operands
        if self._node.row.starts_tools and self.tasks and self.operands:
            return words_from(self.operands[0], self)
        return ()

    @property
    def contained(self) -> tuple[Word, ...]:
        """The command that it runs in a container or on another machine."""
        own = self._node.row.contains
        return () if own is None else self.operands[own:]

    @property
    def also(self) -> Effect:
        """For a check, the other checks that its passing proves."""
        return self._node.row.also

    @property
    def selection(self) -> Selection:
        """For a check or its launcher, what it is limited to."""
        return selection_of(self._node, self, runs_operands=self.wraps or bool(self.script))

    @property
    def named_action(self) -> list[str]:
        """The first operands, where they are subcommands that no row lists."""
        row = self._node.row
        if self.runs_own_code:
            names_the_code = bool(self.script or self.tasks)
            return _subcommands(self.texts[1:] if names_the_code else self.texts)
        lacks_the_action = row.actions and not (self.tasks or self.wraps or self.understood)
        if not (row.by_name or lacks_the_action):
            return []
        return _subcommands(self.texts)

    @property
    def prints_shell_setup(self) -> bool:
        """Whether it prints a tool's own set-up, and no text from the line, a file or a server."""
        program = self._node.path[0].row
        if self.wraps:
            return False
        if not (program.actions or program.by_name):
            return program.sets_up_shell
        return any(map(SHELL_SETUP.fullmatch, [*self.action, *self.texts][:2]))

    @property
    def runs_own_code(self) -> bool:
        """Whether its operands go to a script or a task of the project's, which is no check."""
        tasks = self._node.row.tasks
        is_one_task = Effect.RUNS_TASK in self.effects and not (tasks and tasks.many)
        return is_one_task or self.script is not None

    @property
    def hints(self) -> tuple[Hint, ...]:
        """What the names of its options, tasks, script and unlisted subcommands suggest."""
        own = self.arguments if not self.wraps else ()
        found = [hint for word in own[:_MOST_WORDS] for hint in option_hints(word.text[:200])]
        found += [hint for task in self.tasks for hint in task_hints(task.name)]
        if self.tasks and any(word.text == "-u" for word in own):  # It rewrites Jest's snapshots.
            found.append(Hint("-u", Effect.WRITES))
        if self.script:  # Without its extension: `rb` is also a subcommand that removes a bucket.
            stem = posixpath.splitext(self.script.text)[0]
            found.append(Hint(self.script.text, suggested_by(stem)))
        found += [Hint(name, suggested_by(name)) for name in self.named_action]
        return tuple(hint for hint in found if hint.effects)


Variables = tuple[tuple[str, str], ...]


def _subcommands(texts: Sequence[str]) -> list[str]:
    return list(itertools.takewhile(SUBCOMMAND.fullmatch, texts[:6]))


def variables_of(command: Command) -> Variables:
    """Those that are set in front of it."""
    return tuple((each.name, each.values[0].text) for each in command.assignments if each.values)


def describe(command: Command) -> Description:
    """What `command` does, going by its words. Pure, and cached."""
    given = [each.target.text for each in command.redirects if each.kind == "text"]
    folder = command.words[0].text.rpartition("/")[0] if command.words else ""
    is_usual = not folder or bool(_USUAL_FOLDER.fullmatch(folder))
    variables = variables_of(command) if command.assignments else ()
    return _describe(command.name, is_usual, command.words[1:], tuple(given), variables)


def describe_words(words: Sequence[Word]) -> Description:
    """The same for words that are no command of the line, such as `Description.contained`."""
    return describe(Command(tuple(words), "", (0, 0)))


@functools.lru_cache(maxsize=256)
def _describe(
    name: str, is_usual: bool, words: tuple[Word, ...], given: tuple[str, ...], variables: Variables
) -> Description:
    node, found = sort_words(name, words)
    row = node.row
    if row.implies:
        found = found.with_flags(row.implies(found, dict(variables)))
    form = _form(row, found, given)
    runs_inner = node.may_run_others and any(True for _ in inner_commands(node, found))
    wraps = runs_inner and not _acts_itself(row)
    known = find(name) is not None and (is_usual or node.path[0].row.in_project)
    tasks = tuple(_tasks(row, found)) if row.tasks and not (form or wraps) else ()
    files = tuple(files_of(row, found, _use(row, form)))

    effects = form.effects if form else _usual_effects(row, found, wraps)
    for task in tasks:
        effects |= task.effects
    for file in files:
        effects |= EFFECT_OF_USE[file.use]
    if runs_inner or found.values_of_role("code"):
        effects |= Effect.RUNS_CODE
    if not (known and _options_are_understood(node, found)):
        effects |= Effect.UNKNOWN
    does = form.does if form else row.does
    if row.inert and found.has(*row.inert.split()):
        effects &= ~_WORK
        tasks, does = (), ""
    return Description(
        **vars(found),
        effects=effects,
        files=files,
        tasks=tasks,
        does=does,
        wraps=wraps,
        known=known,
        _node=node,
    )


def union(every: Iterable[Effect]) -> Effect:
    return functools.reduce(Effect.__or__, every, Effect.NONE)


def _use(row: Row, form: When | None) -> Use | None:
    if form is None:
        return row.use
    return form.use or row.use if form.touches_files else None


def _acts_itself(row: Row) -> bool:
    """Whether it has work of its own beside any command that it runs, as `git rebase -x` has."""
    if row.wraps or row.starts_tools:
        return False
    return bool(row.also_runs or row.effects & ~(Effect.RUNS_CODE | Effect.ROOT))


def _usual_effects(row: Row, found: Invocation, wraps: bool) -> Effect:
    """What the row itself says. It says nothing of an action that it does not list."""
    if wraps:
        return row.effects & ~Effect.UNKNOWN
    is_inert = found.has(*row.inert.split())
    if isinstance(row.wraps, Wraps) and not (row.effects or is_inert):
        return Effect.UNKNOWN  # Its row says only how it runs a command, and it runs none.
    takes_operands = row.use or row.tasks or row.interprets or row.targets or row.by_name
    says_what_it_does_alone = row.does and not found.operands
    if row.actions and not (takes_operands or row.effects or says_what_it_does_alone):
        return Effect.UNKNOWN
    return row.effects


def _form(row: Row, found: Invocation, given: Sequence[str]) -> When | None:
    only_word = found.arguments[0].text if len(found.arguments) == 1 else ""
    if row.names and only_word in _PRINTS_HELP:
        return _PRINTS_HELP[only_word]
    return next((form for form in row.forms if _fits(form, found, given)), None)


def _fits(form: When, found: Invocation, given: Sequence[str]) -> bool:
    if form.option and not found.has(*form.option.split()):
        return False
    if form.operand and not _any_fits(form.operand, found.texts):
        return False
    if form.argument:
        arguments = [word.text for word in found.arguments[:_MOST_WORDS]]
        if not _any_fits(form.argument, [*given, *arguments]):
            return False
    return form.test is None or form.test(found)


def _any_fits(pattern: str, texts: Sequence[str]) -> bool:
    return any(re.fullmatch(pattern, text[:_LONGEST_TEXT]) for text in texts[:_MOST_WORDS])


def _tasks(row: Row, found: Invocation) -> Iterator[Task]:
    if not (tasks := row.tasks):
        return
    if tasks.names:
        names = list(tasks.names(found))
    else:
        own = found.texts[: found.dashes or None]
        names = [name for name in own if "=" not in name and not name.isdigit()]
    if not names and tasks.default:
        names = [tasks.default]
    yield from map(tasks.meaning or named_task, names[: _MOST_WORDS if tasks.many else 1])


def _options_are_understood(node: Node, found: Invocation) -> bool:
    row = node.row
    patterns = [each.row.obscure for each in node.path if each.row.obscure]
    for pattern in patterns:
        if any(re.fullmatch(pattern, option.name) for option in found.options):
            return False
    turns_on_options = patterns or row.forms or row.writes or row.code or row.also_runs
    return not (turns_on_options and any(map(_may_be_options, found.arguments[:_MOST_WORDS])))


def _may_be_options(word: Word) -> bool:
    """Whether the shell may turn `word` into options, as it may `$FLAGS`."""
    first = next(iter(pieces(word)), None)
    return first is not None and first.expands and not first.quoted
