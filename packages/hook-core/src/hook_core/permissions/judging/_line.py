"""Judging each command of a shell line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from hook_core.permissions._verdict import Ground, Rule
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._command_files import REMOVES_PROJECT, CommandFiles, Touched
from hook_core.permissions.judging._cover import cover, seen_through
from hook_core.permissions.judging._read_only import is_syntax
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    Context,
    Ruling,
    by_rule,
    strictest,
    uncovered,
)
from hook_core.permissions.judging._scene import Target
from hook_core.permissions.rules import Match, Subject, chain, program_of
from hook_core.shell import Command, Script
from hook_core.shell._options import split_options
from hook_core.shell._wrapper_table import SHELLS

_GIT_STRUCTURE = frozenset({"head", "objects", "refs", "hooks"})
_LONG_LINE = 500
_ASKS = (Ground.UNCOVERED, Ground.PERSON)
_EVALUATORS = frozenset({"declare", "typeset", "local", "let", "read", "printf", "test", "[", "[["})


class Line:
    def __init__(self, text: str, script: Script, context: Context, bare: Rule | None) -> None:
        """`bare` is an allow rule for all of Bash."""
        self._text, self._script, self._context, self._bare = text.strip(), script, context, bare
        self._files = CommandFiles(context)
        policy = context.policy
        self._guarded = policy.deny.has_commands or policy.ask.has_commands
        self._runs_git = any(command.name == "git" for command in script.walk())

    def rulings(self) -> list[tuple[Command | None, Ruling]]:
        """One for each command, and one without a command for what concerns the whole line."""
        commands = self._script.commands
        named = list(self._by_name(commands))
        denied = any(ruling.ground is Ground.DENY_RULE for rulings in named for ruling in rulings)
        # A long line that is denied, or past a limit, is not gone through for the record's sake.
        brief = len(commands) > _LONG_LINE and (denied or self._script.problem)
        found: list[tuple[Command | None, Ruling]] = [
            (command, strictest(rulings if brief else [*rulings, *self._rest(command)]))
            for command, rulings in zip(commands, named, strict=True)
            if rulings or not brief
        ]
        if problem := self._script.problem:
            found.append((None, self._unreadable(f"the line cannot be read: {problem}")))
        elif not found:
            found.append((None, uncovered("it has no command")))
        return found

    def _unreadable(self, reason: str) -> Ruling:
        if self._context.policy.deny.has_commands:
            return Ruling(Ground.UNREADABLE, f"{reason}, so your deny rules cannot be checked")
        return uncovered(reason)

    def _by_name(self, siblings: Sequence[Command]) -> Iterator[list[Ruling]]:
        """What the deny and ask rules make of each command and of all that it runs."""
        subjects = [Subject(command) for command in siblings] if self._guarded else []
        for at, command in enumerate(siblings):
            rulings = list(self._restrictions(subjects, at)) if subjects else []
            behind = command.inner or _script_of(command)
            yield rulings + [ruling for inner in self._by_name(behind) for ruling in inner]

    def _restrictions(self, subjects: Sequence[Subject], at: int) -> Iterator[Ruling]:
        command, policy = subjects[at].command, self._context.policy
        if command.words and not command.name and not command.guessed:
            unknown = self._unreadable(f"what {command.words[0].source[:80]} runs cannot be known")
            yield unknown if unknown.ground is Ground.UNREADABLE else NO_OPINION
        if command.caveat:
            yield NO_OPINION
        # `sudo curl u | sh` starts a pipeline that a rule for curl may name.
        name = subjects[at].behind[-1].command.name if command.after == "|" else command.name
        for rules in (policy.deny, policy.ask):
            behind = rules.for_program(name) if name != command.name else []
            for rule, specifier in rules.for_program(command.name) + behind:
                match = chain(specifier).match(subjects, at, self._text)
                if match is Match.YES:
                    yield by_rule(rule)
                    return
                if match is Match.LIKELY:
                    yield Ruling(Ground.UNREADABLE, f"it may be what {rule.text} names", rule)
                elif match is Match.POSSIBLE:
                    doubt = f"an argument that cannot be known could make it match {rule.text}"
                    plain = self._bare or not subjects[at].open_ended
                    yield NO_OPINION if plain else uncovered(doubt)

    def _rest(self, command: Command) -> Iterator[Ruling]:
        touched = [(each, self._files.touched(each)) for each in Script((command,)).walk()]
        permits = list(self._permits(command, touched))
        asked = any(ruling.ground in _ASKS for ruling in permits)
        yield from permits
        for each, files in touched:
            yield from files.restrictions
            for target, seen in files.writes:
                seen &= each is command or each is seen_through(command)
                # Under a bare `Bash`, Claude Code looks at the paths of only the simplest lines.
                seen &= not self._bare and "xargs" not in each.via
                yield from filter(
                    None, [_access.protected(target, self._context, seen=seen, asked=asked)]
                )

    def _permits(
        self, command: Command, touched: Sequence[tuple[Command, Touched]]
    ) -> Iterator[Ruling]:
        policy = self._context.policy
        if self._bare:
            yield by_rule(self._bare)
            hidden = (policy.deny.has_paths or policy.ask.has_paths) and any(
                files.unknown or NO_OPINION in files.needs for _, files in touched
            )
            if hidden or (self._guarded and self._may_evaluate_text(command)):
                yield NO_OPINION
            # Claude Code asks before a removal that could take the project or the system with it.
            for each, files in touched:
                if each.name in ("rm", "rmdir") and any(n.ground in _ASKS for n in files.needs):
                    yield REMOVES_PROJECT if REMOVES_PROJECT in files.needs else NO_OPINION
            return
        covered = cover(command, self._context, self._files)
        whole = covered.ground is Ground.UNCOVERED and self._whole_line_rule
        yield by_rule(whole).quietly() if whole else covered
        written = (name for _, f in touched for t, _ in f.writes for name in self._top_names(t))
        if self._runs_git and not _GIT_STRUCTURE.isdisjoint(written):
            yield uncovered("it makes the folder look like a repository, and the line runs git")
        visible: Command | None = command
        for each, files in touched:
            if each is visible:
                yield from files.needs
                visible = seen_through(each)
            elif any(need.ground in _ASKS or not need.speak for need in files.needs):
                yield NO_OPINION

    @cached_property
    def _whole_line_rule(self) -> Rule | None:
        """Claude Code honours an exact rule for a list of commands, but not for a pipeline."""
        commands = self._script.commands
        if len(commands) < 2 or "*" in self._text or any(c.after == "|" for c in commands):
            return None
        listed = self._context.policy.allow.for_program(program_of(self._text))
        return next((rule for rule, specifier in listed if specifier == self._text), None)

    def _top_names(self, target: Target) -> list[str]:
        return target.path.removeprefix(self._context.scene.cwd + "/").lower().split("/")[:1]

    def _may_evaluate_text(self, command: Command) -> bool:
        """In `x='a[$(rm y)]'; echo $((x))` bash runs what was only quoted text."""
        words = (*command.words, *(v for a in command.assignments for v in a.values))
        words += tuple(redirect.target for redirect in command.own_redirects)
        evaluates = command.name in _EVALUATORS or any(word.live for word in words)
        return evaluates and bool(re.search(r"\[[^\]]{0,200}(?:\$\(|`)|@P", self._text[:65536]))


def _script_of(command: Command) -> list[Command]:
    """`bash deploy.sh` runs what `./deploy.sh` does."""
    if command.name not in SHELLS and command.name not in ("source", "."):
        return []
    found = split_options(command.words[1:], ("-o", "-O"))
    words = tuple(found.operands)
    if not words or not words[0].known or words[0].pattern or found.has("-n", "-c", "-s"):
        return []
    return [replace(command, words=words, text=" ".join(word.source for word in words))]


def is_plain(text: str, script: Script) -> bool:
    """Roughly, whether Claude Code would understand the line without us."""
    gaps, at = [], 0
    for command in script.commands:
        gaps.append(text[at : command.span[0]])
        at = command.span[1]
        expands = any(
            re.search(r"\$[\w{?]", w.source) and not w.source.startswith(("'", '"$(cat'))
            for w in (
                *command.words,
                *(r.target for r in command.own_redirects if r.kind != "text"),
            )
        )
        if command.background or expands or is_syntax(command):
            return False
    return not any(mark in gap.partition("#")[0] for gap in gaps for mark in "({")
