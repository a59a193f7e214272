"""What the deny and ask rules for commands make of a line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hook_core._patterns import regex
from hook_core._script.words import literal
from hook_core.permissions._verdict import Ground, Rule
from hook_core.permissions.judging._ruling import NO_OPINION, Context, Ruling, by_rule, uncovered
from hook_core.permissions.judging._surroundings import LineSurroundings
from hook_core.permissions.rules import Match, Policy, Subject, chain, text_pattern
from hook_core.programs import describe, habits_of
from hook_core.shell import Command, Script, parse

_ONE_SUBSTITUTION = regex(r'"?(?:[$<]\(|`)(?P<line>[^()`]{1,300})[)`]"?')


def unreadable(reason: str, policy: Policy) -> Ruling:
    """The ruling on what cannot be known. It is worth an ask only where deny rules exist."""
    if policy.deny.has_commands:
        return Ruling(Ground.UNREADABLE, f"{reason}, so your deny rules cannot be checked")
    return uncovered(reason)


class Restrictions:
    """Holds each command of one line, and all that it runs, to the deny and ask rules."""

    def __init__(self, text: str, script: Script, context: Context, allows_all: bool) -> None:
        """`allows_all` says that an allow rule covers all of Bash."""
        self._text, self._policy, self._allows_all = text, context.policy, allows_all
        self._around = LineSurroundings(script, context.scene)

    def of_each(self, siblings: Sequence[Command]) -> list[list[Ruling]]:
        if not (self._policy.deny.has_commands or self._policy.ask.has_commands):
            return [[] for _ in siblings]
        subjects = [Subject(command, self._around) for command in siblings]
        return [
            [*self._own(subjects, at), *self._by_other_names(command), *self._behind(command)]
            for at, command in enumerate(siblings)
        ]

    def _behind(self, command: Command) -> Iterator[Ruling]:
        if _loads_shell_setup(command):
            yield NO_OPINION
            return
        for rulings in self.of_each(command.inner or _possible_commands(command)):
            yield from (ruling.as_ours() for ruling in rulings)

    def _by_other_names(self, command: Command) -> Iterator[Ruling]:
        """A rule for `pip install` holds for `pip3 install` too."""
        for rules in (self._policy.deny, self._policy.ask):
            for name in rules.other_names(command.name):
                subject = Subject(_renamed(command, name), self._around)
                for rule, specifier in rules.for_program(name):
                    forbids_the_name = specifier.rstrip(":* ") == name
                    if forbids_the_name and habits_of(name).is_chosen_by_name:
                        continue
                    if chain(specifier).match([subject], 0, "") is Match.YES:
                        yield by_rule(rule).as_ours()

    def _own(self, subjects: Sequence[Subject], at: int) -> Iterator[Ruling]:
        command = subjects[at].command
        if command.words and not command.name and not command.guessed:
            reason = f"what {command.words[0].source[:80]} runs cannot be known"
            ruling = unreadable(reason, self._policy)
            yield ruling if ruling.ground is Ground.UNREADABLE else NO_OPINION
        if command.caveat:
            yield NO_OPINION
        for rule, specifier in self._candidates(subjects[at]):
            match = chain(specifier).match(subjects, at, self._text)
            if match is Match.YES:
                client_matches = text_pattern(specifier).matches(command.text)
                yield by_rule(rule) if client_matches else by_rule(rule).as_ours()
                return
            if match is Match.LIKELY:
                yield Ruling(Ground.UNREADABLE, f"it may be what {rule.text} names", rule)
            elif match is Match.POSSIBLE and subjects[at].open_ended and not self._allows_all:
                yield uncovered(f"an argument that cannot be known could make it match {rule.text}")
            elif match is Match.POSSIBLE:
                yield NO_OPINION

    def _candidates(self, subject: Subject) -> Iterator[tuple[Rule, str]]:
        names = [subject.command.name]
        if subject.command.after == "|":  # `sudo curl u | sh` starts what a rule for curl names.
            names.append(subject.behind[-1].command.name)
        for rules in (self._policy.deny, self._policy.ask):
            for name in dict.fromkeys(names):
                yield from rules.for_program(name)


def _loads_shell_setup(command: Command) -> bool:
    """`eval "$(pyenv init -)"` hides no more than running pyenv does, which is judged by itself."""
    if command.name not in ("eval", "source", ".") or len(command.words) != 2:
        return False
    text = command.words[1]
    match = _ONE_SUBSTITUTION.fullmatch(text.source) if text.live else None
    printers = parse(match["line"]).commands if match else ()
    return len(printers) == 1 and describe(printers[0]).prints_shell_setup


def _renamed(command: Command, name: str) -> Command:
    words = (literal(name), *command.words[1:])
    return replace(command, words=words, text=" ".join(word.source for word in words))


def _possible_commands(command: Command) -> Sequence[Command]:
    """`bash deploy.sh` runs what `./deploy.sh` does, and `pnpm TOOL` may run `TOOL`."""
    words = describe(command).may_run
    if not words or not words[0].known or words[0].pattern:
        return []
    return [
        replace(command, words=words, text=each.text, inner=each.inner)
        for each in parse(" ".join(word.source for word in words)).commands[-1:]
    ]
