"""The one way to tell a program's options from their values and from its operands."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import tail

Role = Literal["flag", "attached", "valued", "reads", "writes", "folder", "script", "code"]
"""What an option's value is. `Row` describes each."""

_NO_NEXT_WORD: tuple[Role, ...] = ("flag", "attached")
_LETTERS = regex(r"-([A-Za-z0-9]{1,200})")


class Option(NamedTuple):
    """One option of a command. `-rf` is two."""

    name: str
    """Its first spelling in the program's row: `-f` for `--force` and for `--forc`."""
    value: Word | None
    role: Role
    typed: str
    """The word that holds it, up to any `=`."""
    position: int
    """How many words of the action, and operands, come before it."""


class Spelling(NamedTuple):
    """What one way to write an option stands for."""

    names: tuple[str, ...]
    """Usually one. git's `branch -D` is short for `-d` and `-f`."""
    role: Role


@dataclass(frozen=True, slots=True)
class Grammar:
    """How the options of a program, or of one of its actions, are written."""

    spellings: Mapping[str, Spelling] = field(default_factory=dict)
    bundles: bool = True
    abbreviates: bool = False

    def name_of(self, written: str) -> str:
        spelling = self.spellings.get(written)
        return spelling.names[0] if spelling else written

    def ways_to_write(self, name: str) -> list[str]:
        return [written for written, known in self.spellings.items() if known.names == (name,)]

    def read(self, word: Word, rest: Iterator[Word], position: int) -> list[Option]:
        """The options in `word`. A value in a word of its own is taken from `rest`."""
        typed = word.text.partition("=")[0]
        options = []
        for written, value in self._take_apart(word, typed):
            names, role = self._spelling(written)
            if value is None and role not in _NO_NEXT_WORD:
                value = next(rest, None)
            options += [Option(name, value, role, typed, position) for name in names]
        return options

    def _take_apart(self, word: Word, typed: str) -> Iterator[tuple[str, Word | None]]:
        """Each option as it is written, with the value that the same word gives it."""
        is_long_name = len(typed) > 2 and typed in self.spellings
        letters = _LETTERS.match(word.text) if self.bundles and not is_long_name else None
        if not letters:
            has_value = typed != word.text
            yield typed, tail(word, len(typed) + 1) if has_value else None
            return
        for end, letter in enumerate(letters[1], start=2):
            written = f"-{letter}"
            if self._spelling(written).role != "flag" or end == letters.end():
                yield written, self._attached_value(word, end)
                return
            yield written, None

    def _attached_value(self, word: Word, start: int) -> Word | None:
        """getopt takes `-o=x` for the value `=x`. Most other parsers drop the sign."""
        remainder = word.text[start:]
        if not remainder:
            return None
        has_sign = remainder.startswith("=") and remainder != "=" and not self.abbreviates
        return tail(word, start + 1 if has_sign else start)

    def _spelling(self, written: str) -> Spelling:
        if known := self.spellings.get(written):
            return known
        if written.startswith("--"):
            if not self.bundles and (known := self.spellings.get(written[1:])):
                return known  # Go takes `--run` for `-run`.
            if self.abbreviates and (known := self._abbreviated(written)):
                return known
        return Spelling((written,), "flag")

    def _abbreviated(self, written: str) -> Spelling | None:
        fitting = {known for long, known in self.spellings.items() if long.startswith(written)}
        return fitting.pop() if len(fitting) == 1 else None


def is_option(text: str) -> bool:
    """`-` names standard input, and `- item` is text."""
    return text.startswith("-") and len(text) > 1 and text[1] != " "


@dataclass(frozen=True)
class Invocation:
    """A command's words, sorted by what they are to its program."""

    program: str
    """Without its folder, and with aliases folded: `sed` for `/opt/bin/gsed`."""
    action: tuple[str, ...]
    """The subcommands that have a row, with aliases folded: `("install",)` for `npm -s i x`."""
    options: tuple[Option, ...]
    operands: tuple[Word, ...]
    """Those after the action."""
    arguments: tuple[Word, ...]
    """Every word after the action, or after the program when it has none."""
    dashes: int | None
    """How many operands come before `--`, when there is one."""
    _grammar: Grammar = field(repr=False)

    def has(self, *names: str) -> bool:
        """Whether one of these options is given. Any spelling of an option stands for all."""
        return bool(self.options and self._named(names))

    def values(self, *names: str) -> list[Word]:
        return [option.value for option in self._named(names) if option.value is not None]

    def values_of_role(self, role: Role) -> list[Word]:
        return [each.value for each in self.options if each.role == role and each.value is not None]

    def ways_to_write(self, name: str) -> list[str]:
        return self._grammar.ways_to_write(name)

    def may_be_short_for(self, name: str) -> bool:
        """Whether an option that has no row may be the long option `name`, cut short."""
        if not self._grammar.abbreviates:
            return False
        unknown = (o.name for o in self.options if o.name not in self._grammar.spellings)
        return any(given.startswith("--") and name.startswith(given) for given in unknown)

    def with_flags(self, flags: Iterable[str]) -> Self:
        """As if these were given too."""
        position = len(self.action)
        more = [Option(self._grammar.name_of(flag), None, "flag", flag, position) for flag in flags]
        return replace(self, options=(*self.options, *more)) if more else self

    @property
    def texts(self) -> list[str]:
        """The operands' text."""
        return [word.text for word in self.operands]

    def _named(self, names: Sequence[str]) -> list[Option]:
        if not (self.options and names):
            return []
        wanted = set(map(self._grammar.name_of, names))
        return [option for option in self.options if option.name in wanted]
