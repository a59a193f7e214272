"""One command of a line, and the gate's policy on what `hook_core.programs` says of it."""

from typing import NamedTuple

from done_gate._probes.checks import Check
from done_gate._probes.effects import Effect
from done_gate._probes.reach import Limits
from hook_core import programs
from hook_core.programs import Description
from hook_core.shell import Assignment

Argv = tuple[str, ...]

_Does = programs.Effect
_UNSEEN_WORK = _Does.UNKNOWN | _Does.RUNS_CODE | _Does.RUNS_TASK
_UNNAMED_WRITES = _UNSEEN_WORK | _Does.WRITES | _Does.INSTALLS | _Does.SYSTEM
_UPKEEP = _Does.INSTALLS | _Does.DEPLOYS | _Does.SETS_SHELL | _Does.READS_SECRETS
_FORMATTING = _Does.FORMATS | _Does.CHECKS_FORMAT
_CHECKING = programs.CHECKS | _FORMATTING


class Step(NamedTuple):
    """A command that does work of its own, seen through its launchers."""

    argv: Argv
    """The program without its folder, and its arguments."""
    shown: str
    """As one would type it again: with its launchers, without pipes and redirects."""
    folder: str
    """Where it works. It starts with `$` or `~` when the line does not tell."""
    before: str
    after: str
    """The operator that follows its pipeline."""
    found: Description
    started_in: str = ""
    """The folder in which `shown` is typed, before any option such as `-C`."""
    variables: tuple[Assignment, ...] = ()
    """Those that the line sets for it: in front of it, or by an earlier `export`."""
    pipe: tuple[Description, ...] = ()
    """What its output goes through."""
    log: str = ""
    """The file that its output goes to."""
    sure: bool = True
    """Its status counts as the line's would: it is in no loop, branch or substitution."""
    masked: bool = False
    """Its status reaches nobody: a `!` turns it round, or its launcher has one of its own."""
    ends_line: bool = True
    """All that follows its pipeline runs only if that succeeds."""
    follows_a_check: bool = False
    """An earlier step of the line runs a check, or a script that may."""
    checks: tuple[Check, ...] = ()
    limits: Limits = Limits()
    effects: tuple[Effect, ...] = ()

    @property
    def git(self) -> str:
        """git's subcommand. Empty for any other program."""
        if self.found.program != "git":
            return ""
        return next(iter((*self.found.action, *self.found.texts)), "status")

    @property
    def brings_commits(self) -> bool:
        """Whether it may put other commits' content in the working tree, as a merge does."""
        if self.git in ("checkout", "switch"):
            is_new_here = self.found.has("-b", "-c") and len(self.found.operands) == 1
            return not is_new_here
        if (self.found.program, *self.found.action) == ("gh", "pr", "checkout"):
            return True
        return self.git in ("pull", "reset") or bool(
            self.git and _Does.MERGES in self.found.effects
        )

    @property
    def leaves_the_commit(self) -> bool:
        """Whether it surely names another commit to work on, and no files."""
        found = self.found
        if self.git == "reset":
            return found.has("--hard") and found.texts not in ([], ["HEAD"])
        if self.git not in ("checkout", "switch") or not self.brings_commits:
            return False
        names_files = found.dashes is not None or any("." in text for text in found.texts)
        return self.git == "switch" or not names_files

    @property
    def echoes(self) -> str:
        """What it prints, if it is an `echo`."""
        return " ".join(self.argv[1:]) if self.argv[:1] == ("echo",) else ""

    @property
    def formats(self) -> bool:
        return not self.checks and bool(self.found.effects & _FORMATTING)

    @property
    def edits_itself(self) -> bool:
        """Whether we know of writes of its own, apart from its output."""
        return any(effect.paths != (self.log,) for effect in self.effects)

    @property
    def opaque(self) -> bool:
        """Whether it may write files that it does not name, as a script of its own can."""
        if self.checks or self.formats or self.git:
            return False
        return bool(self.found.effects & _UNNAMED_WRITES)

    @property
    def runs(self) -> bool:
        """Whether it may be trying the code out, by running it or by sending it a request."""
        effects = self.found.effects
        if self.checks or self.formats or self.edits_itself or effects & _UPKEEP:
            return False
        if self.found.has("--version"):
            return False
        if self.found.hosts:
            return True
        # A known tool whose arguments we cannot follow, such as awk, still only does its job.
        # A toolchain's subcommand that has no row, such as `cargo insta`, may do anything.
        is_plugin = self.found.language and self.found.named_action
        is_stranger = _Does.UNKNOWN in effects and (is_plugin or not self.found.known)
        is_told_to_run = effects & (_Does.RUNS_CODE | _Does.RUNS_TASK)
        return self.opaque and bool(is_stranger or is_told_to_run)

    @property
    def may_write(self) -> bool:
        """Whether it may change code other than as a check or a formatter does."""
        if self.checks or self.formats:
            other_tasks = [task for task in self.found.tasks if not task.effects & _CHECKING]
            return bool(self.effects) or (bool(other_tasks) and len(self.found.tasks) > 1)
        return bool(self.effects) or not leaves_the_tree_alone(self.found)


def leaves_the_tree_alone(found: Description) -> bool:
    """Whether a command surely writes nothing. An empty new file, such as `__init__.py`, counts."""
    return found.writes_nothing and found.program != "touch"
