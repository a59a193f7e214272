"""A command's, or a rule's, arguments with their order and spelling taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

from hook_core.programs import Invocation, Option

_LONGEST_BUNDLE = len("-abcd")


@dataclass(frozen=True, slots=True)
class Shape:
    """What is compared when a deny or ask rule does not match a command's text."""

    operands: list[str]
    """The action's words, and then the operands."""
    follows: list[str]
    """For each operand, the option just before it, whose value it might be."""
    flags: set[str]
    """One spelling of each."""
    late_flags: set[str]
    """Those after the first operand. The others may be global options."""
    spellings: set[str]
    """Every way to write them, for a rule that has a wildcard in a flag or for the action."""
    values: set[tuple[str, str]]

    @property
    def possible_values(self) -> set[tuple[str, str]]:
        return {pair for pair in zip(self.follows, self.operands, strict=True) if pair[0]}


def shape_of(found: Invocation) -> Shape:
    """The shape of a command."""
    return _shape(found, list(found.options))


def rule_shape(found: Invocation) -> Shape:
    """The shape of a rule, in which `-delete` is one word and the `*` of `-f*` is no value."""
    options = []
    words = _words_among(found.options)
    for option in found.options:
        if option.typed in words:
            option = option._replace(name=option.typed)
        elif option.role == "flag" and option.value and option.value.text == "*":
            option = option._replace(value=None)
        options.append(option)
    shape = _shape(found, options)
    if found.dashes is not None:
        shape.flags.add("--")
    return shape


def spellings_of(found: Invocation) -> set[str]:
    spellings = {"--"} if found.dashes is not None else set()
    for option in found.options:
        spellings |= {option.name, option.typed, *found.ways_to_write(option.name)}
    return spellings


def _shape(found: Invocation, options: list[Option]) -> Shape:
    operands = [*found.action, *found.texts]
    last_before = {option.position: option for option in options}
    follows = [_may_take_a_value(last_before.get(index)) for index in range(len(operands))]
    return Shape(
        operands,
        follows,
        flags={option.name for option in options},
        late_flags={option.name for option in options if option.position},
        spellings=spellings_of(found),
        values={(option.name, option.value.text) for option in options if option.value},
    )


def _may_take_a_value(option: Option | None) -> str:
    return option.name if option and option.value is None else ""


def _words_among(options: Sequence[Option]) -> set[str]:
    """The bundles that are more likely one option's name: long ones, and those that repeat."""
    valued = {option.typed for option in options if option.role != "flag"}
    bundles = {option.typed for option in options if option.typed[1:].isalnum()} - valued
    return {
        typed for typed in bundles if len(typed) > _LONGEST_BUNDLE or len(set(typed)) < len(typed)
    }
