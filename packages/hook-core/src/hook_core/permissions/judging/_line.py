"""Judging each command of a shell line."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hook_core.permissions._verdict import Ground, Rule
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._command_files import REMOVES_PROJECT, CommandFiles, Touched
from hook_core.permissions.judging._cover import cover, seen_through
from hook_core.permissions.judging._denying import Restrictions, unreadable
from hook_core.permissions.judging._locating import Locator
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    Context,
    Ruling,
    by_rule,
    strictest,
    uncovered,
)
from hook_core.permissions.rules import program_of
from hook_core.shell import Command, Script

_GIT_STRUCTURE = frozenset({"head", "objects", "refs", "hooks"})
_LONG_LINE = 500

_Walked = Sequence[tuple[Command, Touched]]
"""A command and all that it runs, each with its files."""


class Line:
    """One shell line, under one policy."""

    def __init__(self, text: str, script: Script, context: Context, bare: Rule | None) -> None:
        """`bare` is an allow rule for all of Bash."""
        self._text, self._script, self._context, self._bare = text.strip(), script, context, bare
        self._locator = Locator(context.scene)
        self._restrictions = Restrictions(self._text, script, context, allows_all=bool(bare))
        self.drops_ask = False
        """Whether Claude Code would drop an `ask` about this line. `rulings` finds that out."""

    def rulings(self) -> list[tuple[Command | None, Ruling]]:
        """One for each command, and one without a command for what concerns the whole line."""
        commands, problem = self._script.commands, self._script.problem
        named = self._restrictions.of_each(commands)
        denied = any(ruling.ground is Ground.DENY_RULE for rulings in named for ruling in rulings)
        # A long line that is denied, or past a limit, is not gone through for the record's sake.
        is_brief = len(commands) > _LONG_LINE and (denied or problem)
        if not is_brief:
            for rulings, more in zip(named, self._beyond_names(), strict=True):
                rulings += more
        found: list[tuple[Command | None, Ruling]] = [
            (command, strictest(rulings))
            for command, rulings in zip(commands, named, strict=True)
            if rulings
        ]
        if problem:
            reason = f"the line cannot be read: {problem}"
            found.append((None, unreadable(reason, self._context.policy)))
        elif not found:
            found.append((None, uncovered("it has no command")))
        return found

    def _beyond_names(self) -> list[list[Ruling]]:
        """For each command, what the allow rules make of it, and all rules of its files."""
        files = CommandFiles(self._context, self._locator)
        walks = [
            [(each, files.touched(each)) for each in Script((command,)).walk()]
            for command in self._script.commands
        ]
        edited = [t for walk in walks for _, touched in walk for t in touched.edited_for_the_client]
        self.drops_ask = _access.drops_ask(edited, self._context)
        return [list(self._judge(walk)) for walk in walks]

    def _judge(self, walk: _Walked) -> Iterator[Ruling]:
        command = walk[0][0]
        permits = list(
            self._under_bare_rule(self._bare, walk) if self._bare else self._permits(walk)
        )
        asked = any(ruling.asks_anyway for ruling in permits)
        yield from permits
        for each, touched in walk:
            yield from touched.restrictions
            # Under a bare `Bash`, Claude Code looks at the paths of only the simplest lines.
            in_view = each is command or each is seen_through(command)
            in_view = in_view and not self._bare and "xargs" not in each.via
            for write in touched.writes:
                yield from _access.protected(
                    write.target,
                    self._context,
                    seen=in_view and write.seen,
                    asked=asked,
                    dropped=self.drops_ask,
                    use=write.use,
                )

    def _under_bare_rule(self, bare: Rule, walk: _Walked) -> Iterator[Ruling]:
        """Claude Code takes any syntax under such a rule, so this is only our forecast."""
        yield by_rule(bare).quietly()
        for each, touched in walk:
            if each.name in ("rm", "rmdir") and REMOVES_PROJECT in touched.needs:
                yield REMOVES_PROJECT

    def _permits(self, walk: _Walked) -> Iterator[Ruling]:
        command = walk[0][0]
        covered = cover(command, self._context, self._locator)
        if covered.ground is Ground.UNCOVERED and self._whole_line_rule:
            covered = by_rule(self._whole_line_rule).quietly()
        yield covered
        if self._makes_a_repository(walk):
            yield uncovered("it makes the folder look like a repository, and the line runs git")
        in_view: Command | None = command
        for each, touched in walk:
            if each is in_view:
                yield from touched.needs
                in_view = seen_through(each)
            elif any(need.asks_anyway or not need.speak for need in touched.needs):
                yield NO_OPINION

    @cached_property
    def _whole_line_rule(self) -> Rule | None:
        """Claude Code honours an exact rule for a list of commands, but not for a pipeline."""
        commands = self._script.commands
        if len(commands) < 2 or "*" in self._text or any(c.after == "|" for c in commands):
            return None
        listed = self._context.policy.allow.for_program(program_of(self._text))
        return next((rule for rule, specifier in listed if specifier == self._text), None)

    def _makes_a_repository(self, walk: _Walked) -> bool:
        here = self._context.scene.cwd + "/"
        paths = (write.target.path for _, touched in walk for write in touched.writes)
        top_names = {path.removeprefix(here).lower().partition("/")[0] for path in paths}
        return not _GIT_STRUCTURE.isdisjoint(top_names) and self._runs_git

    @cached_property
    def _runs_git(self) -> bool:
        return any(command.name == "git" for command in self._script.walk())
