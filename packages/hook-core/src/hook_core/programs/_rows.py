"""The form in which a program is written down. The rows themselves are in `_families`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hook_core._script.model import Assignment, Move, Word
from hook_core.programs._effects import Effect, File, Use
from hook_core.programs._options import Invocation


@dataclass(frozen=True, slots=True)
class Argv:
    """A command that another one runs, given as words."""

    via: str
    words: Sequence[Word]
    assignments: tuple[Assignment, ...] = ()
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class ShellText:
    """Shell text that a command runs, in words that are joined by spaces."""

    via: str
    words: Sequence[Word] | None
    """None stands for whatever is on standard input."""
    may_be_other: bool = False
    """It may go to another program than a shell, so it is no fault if it does not parse."""


EVERY = "\0"
"""Among restated operands, stands for every name: `git push --all` pushes each branch."""

PREVIOUS = "-"
"""As the branch of a `Switch`, the one that was checked out before."""


class Switch(NamedTuple):
    """A change of the branch that is checked out."""

    branch: str = ""
    """Empty when that cannot be known."""
    may_be_a_path: bool = False
    """If there is a file of this name, the command may restore that and stay where it is."""


Branches = Callable[[], Iterable[str]]
"""Finds the branches that may be checked out when a command runs."""

Inner = Argv | ShellText
FindsInner = Callable[[Invocation], Iterable[Inner]]


class Wraps(NamedTuple):
    """How a wrapper's operands make up the command that it runs."""

    form: Literal["words", "joined", "each"] = "words"
    """They are the command's words; or a shell gets them joined; or one shell gets each."""
    skip: int = 0
    """Operands of its own before the command, such as timeout's duration."""
    fetches: bool = False
    """It downloads the program if that is missing, as npx does."""


class Task(NamedTuple):
    """Something that a project defines and a task runner starts, as its name describes it."""

    name: str
    effects: Effect
    also: Effect = Effect.NONE
    """Checks that it may well include."""
    vague: bool = False
    """A name such as `check` or `ci`, which only suggests that tests are among what it runs."""


class Tasks(NamedTuple):
    """How a task runner's operands name tasks."""

    many: bool = False
    """Each operand is a task. Otherwise the first is, and the rest are its arguments."""
    default: str = ""
    """The task that runs when none is named."""
    names: Callable[[Invocation], Sequence[str]] | None = None
    """Finds the names, where they are not simply the operands."""
    meaning: Callable[[str], Task] | None = None
    """For a tool that has task names of its own, as Maven does."""


class Selection(NamedTuple):
    """What a check is limited to. With nothing in it, it runs on all that is in its folder."""

    paths: tuple[str, ...] = ()
    """Files, globs and folders. `cart/*` is that folder without those below it."""
    packages: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Names or patterns of tests, markers, and flags such as `--lf`."""
    excluded: tuple[str, ...] = ()
    homes: tuple[str, ...] = ()
    """The folders of the manifests that it is pointed to."""


class When(NamedTuple):
    """A form of a command that does something else than its row says.

    Every condition that is given must hold. Of a row's forms, the first that fits is taken.
    """

    effects: Effect
    does: str = ""
    option: str = ""
    """One of these options is given."""
    operand: str = ""
    """A pattern that one of the operands fits."""
    argument: str = ""
    """A pattern that one of the arguments fits, or the text on standard input."""
    test: Callable[[Invocation], bool] | None = None
    use: Use | None = None
    """What then happens to the files that the operands name."""
    touches_files: bool = True
    """False when the operands only name entries, as in `git rm --cached`."""
    example: str | None = None
    """Arguments that make this form. Without one, its first option does."""


class Row(NamedTuple):
    """A program, or one action of a program.

    Lists of names are separated by spaces, and `|` joins several spellings of one thing:
    `"sed|gsed"` is one program, and `"-f|--force -d|--delete"` is two options. An action has its
    program's options and language too.
    """

    names: str
    effects: Effect = Effect.NONE
    does: str = ""
    """A phrase that follows "It". `{hosts}`, `{sent}` and `{to}` are filled in. A row without one
    is described by its effects and its files."""
    example: str | None = None
    """Arguments that show the row at work. A wrapper's example runs a program named `tool`."""
    actions: Sequence["Row"] = ()
    forms: Sequence[When] = ()
    language: str = ""

    # Its options, by what their value is.
    flags: str = ""
    """No value. Listed for their other spellings, and so that abbreviations are known."""
    attached: str = ""
    """A value only within the option's own word, as in `sed -i.bak`."""
    valued: str = ""
    reads: str = ""
    writes: str = ""
    folder: str = ""
    """The folder to work in."""
    script: str = ""
    """Shell text that it runs."""
    code: str = ""
    """Other code that it runs, or a setting that can name a program."""
    compound: Sequence[tuple[str, str]] = ()
    """Flags that are short for several others."""
    obscure: str = ""
    """A pattern for options that make it do more than this row says."""
    in_place: str = ""
    """For a formatter, the options without which it only prints."""
    inert: str = ""
    """Options with which it runs no command, no task and no check."""

    # How its words are read.
    bundles: bool = True
    """`-race` is four options."""
    abbreviates: bool = False
    """Long options may be cut short."""
    stops: bool = False
    """Its options end at the first operand. That is so for every wrapper."""
    keeps_options: bool = False
    """Its options stand before the action, and mean something else after it."""
    versioned: bool = False
    """A version may follow its name, as in `python3.12`."""
    in_project: bool = False
    """It is kept in the project, as `./gradlew` is. Another program's name there proves nothing."""
    prepare: Callable[[Sequence[Word]], Sequence[Word]] | None = None
    """Rewrites arguments that follow no convention into ones that do."""

    # What its operands are.
    use: Use | None = None
    """They are files, and this happens to them."""
    verb: str = ""
    """The word for what it does to a file, where "reads" or "writes to" would be too vague."""
    first: str | None = None
    """The first is a pattern, a script or a mode, unless one of these options gives that."""
    last: bool = False
    """The last of several is written."""
    here: bool = False
    """With none, it works on the current folder."""
    files: Callable[[Invocation], Iterable[File]] | None = None
    """Finds the files that the fields above cannot."""
    hosts: Callable[[Invocation], Sequence[Word]] | None = None
    """Finds the URLs or the names of the machines that it talks to."""
    unordered: bool = False
    """It acts on each, wherever that stands."""
    by_name: bool = False
    """They are subcommands that are too many to list, and are judged by their names."""

    # Other ways to say the same, which a rule may have used.
    implies: Callable[[Invocation, Mapping[str, str]], Iterable[str]] | None = None
    """Finds the flags that its operands, or the variables set for it, amount to."""
    restates: Callable[[Invocation, Branches], Iterable[Sequence[str]]] | None = None
    """Spells its operands out, given a way to ask for the current branch."""
    switches: Callable[[Invocation], Switch | None] | None = None
    """Finds the branch that it leaves checked out. None when that stays."""

    sets_up_shell: bool = False
    """Alone, it prints settings for a shell to evaluate."""

    # What it runs.
    wraps: Wraps | FindsInner | None = None
    """It is there to run another command."""
    also_runs: FindsInner | None = None
    """Commands that it runs beside work of its own, as `find -exec` does."""
    interprets: bool = False
    """Its first operand is a script, unless a `code` option gives the code."""
    starts_tools: bool = False
    """Its first operand may be a program of its own language, as in `pnpm jest`."""
    contains: int | None = None
    """After this many operands comes a command that runs in a container or on another machine."""
    tasks: Tasks | None = None

    # For a check.
    also: Effect = Effect.NONE
    """Other checks that its passing proves, as tests in Go prove that the code compiles."""
    filters: str = ""
    """Options that select some of the tests."""
    packages: str = ""
    """Options that select packages by name."""
    excludes: str = ""
    """Options that leave some tests out."""
    manifest: str = ""
    """Options that name the project's manifest, or its folder."""
    targets: bool = False
    """Its operands select some of the files."""
    patterns: bool = False
    """Those that look like no path select tests by name."""
    selects: Callable[[Invocation], Selection] | None = None
    """Reads operands that select in another way."""
