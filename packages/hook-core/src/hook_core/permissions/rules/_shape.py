"""A command's, or a rule's, arguments with their order and spelling taken out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hook_core.permissions.rules._programs import (
    ALIASES,
    COMPOUND_FLAGS,
    NO_BUNDLES,
    SYNONYMS,
    VALUED,
)

_BUNDLE = re.compile(r"-[A-Za-z0-9]{1,20}")
_GLOBAL_ONLY = frozenset({"git", "docker", "podman"})
"""Programs whose global options mean something else after the subcommand."""


@dataclass(slots=True)
class Shape:
    operands: list[str] = field(default_factory=list)
    follows: list[str] = field(default_factory=list)
    """For each operand, the option just before it, whose value it might be."""
    flags: set[str] = field(default_factory=set)
    """One spelling of each."""
    spellings: set[str] = field(default_factory=set)
    """Every way to write them, for a rule that has a wildcard in a flag or for the subcommand."""
    late_flags: set[str] = field(default_factory=set)
    """Those after the first operand. The others may be global options."""
    own_flags: set[str] = field(default_factory=set)
    """Those before an interpreter's script."""
    values: set[tuple[str, str]] = field(default_factory=set)


def shape_of(name: str, arguments: Sequence[str], *, rule: bool = False) -> Shape:
    shape, valued, synonyms = Shape(), VALUED.get(name, frozenset()), SYNONYMS.get(name, {})
    rest, last, action, in_script = iter(arguments), "", name, False
    for word in rest:
        toolchain = name == "cargo" and word.startswith("+") and not shape.operands
        if word == "--" and not rule:
            shape.spellings.add(word)
            shape.operands += (operands := list(rest))
            shape.follows += [""] * len(operands)
        elif not toolchain and (not word.startswith("-") or word == "-" or " " in word[:3]):
            if not shape.operands:
                word = ALIASES.get(name, {}).get(word, word)
                action = f"{name} {word}"
                valued = VALUED.get(action, valued if name not in _GLOBAL_ONLY else frozenset())
                synonyms = SYNONYMS.get(action, synonyms)
            elif action == "git push" and word.startswith("+") and not rule:
                shape.flags.add("-f")
            in_script |= last in ("", "-m", "-u")
            shape.operands.append(word)
            shape.follows.append(last)
            last = ""
        else:
            flags, value = _flags(word, valued, name not in NO_BUNDLES, rule)
            if value is None and flags[-1] in valued:
                value = next(rest, "")
            shape.spellings.update(flags)
            flags = [plain for flag in flags for plain in _plain(flag, action, synonyms)]
            shape.flags.update(flags)
            shape.late_flags.update(flags if shape.operands else ())
            shape.own_flags.update(() if in_script else flags)
            shape.values.update([] if value is None else [(flags[-1], value)])
            last = flags[-1] if value is None else ""
    shape.spellings |= shape.flags | {long for long in synonyms if synonyms[long] in shape.flags}
    return shape


def _plain(flag: str, action: str, synonyms: Mapping[str, str]) -> Sequence[str]:
    if len(flag) > 4:  # A long option may be cut short, as in `rm --rec`.
        flag = next((long for long in synonyms if long.startswith(flag)), flag)
    return COMPOUND_FLAGS.get(action, {}).get(flag) or [synonyms.get(flag, flag)]


def _flags(
    word: str, valued: frozenset[str], bundles: bool, rule: bool
) -> tuple[list[str], str | None]:
    if bundles and word not in valued and (match := _BUNDLE.match(word)):
        flags = ["-" + letter for letter in match[0][1:]]
        for count, flag in enumerate(flags, start=1):
            if flag in valued:
                return flags[:count], word[count + 1 :] or None
        is_word = rule and (len(flags) > 4 or len(set(flags)) < len(flags))
        if not is_word and word[match.end() :] in ("", "*"):
            return flags, None
        if not rule and word[match.end()] == ".":  # As in `sed -i.bak`.
            return flags, word[match.end() :]
    flag, equals, value = word.partition("=")
    return [flag], value if equals else None
