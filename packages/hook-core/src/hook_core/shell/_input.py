"""The text that a shell reads from its standard input, where the line itself tells."""

from collections.abc import Sequence

from hook_core._script.model import Command, Redirect, Word
from hook_core._script.words import literal, unknown
from hook_core.programs import describe
from hook_core.shell._reading import Reading

_UNKNOWN_TEXT = unknown("$(…)")
_NEWLINE = literal("\n")

Feeders = Sequence[Command] | None
"""The commands whose output may reach a command's input. None when that is no pipe."""


def input_of(shell: Command, feeders: Feeders, reading: Reading) -> list[Word]:
    """The text as words, with one that is not known for each part that the line does not tell."""
    redirects = [redirect for redirect in shell.redirects if redirect.descriptors == (0,)]
    if not redirects:
        return _piped(feeders, reading)
    has_several = len(redirects) > 1 or feeders is not None
    if not (has_several and reading.is_zsh()):
        return _redirected(redirects[-1])
    # zsh reads all of its inputs in turn, where bash reads only the last.
    texts = [word for redirect in redirects for word in (*_redirected(redirect), _NEWLINE)]
    return [*_piped(feeders, reading), *texts]


def _redirected(redirect: Redirect) -> list[Word]:
    if redirect.kind == "text":
        return [redirect.target]
    return [_UNKNOWN_TEXT] if redirect.target.live else []


def _piped(feeders: Feeders, reading: Reading) -> list[Word]:
    if feeders is None:
        return []
    words = [word for feeder in feeders for word in (*_printed_by(feeder, reading), _NEWLINE)]
    # Of several, some may not run, and a quote that one leaves open would hide the next one's text.
    return words if len(feeders) == 1 else [*words, _UNKNOWN_TEXT]


def _printed_by(feeder: Command, reading: Reading) -> Sequence[Word]:
    """What a command prints, as far as its words say."""
    if feeder.name in ("echo", "printf"):
        return _echoed(feeder, reading)
    copies_input = feeder.name == "tee" or (feeder.name == "cat" and len(feeder.words) == 1)
    if copies_input and any(redirect.kind == "text" for redirect in feeder.redirects):
        return input_of(feeder, None, reading) or [_UNKNOWN_TEXT]
    return [_UNKNOWN_TEXT]


def _echoed(feeder: Command, reading: Reading) -> Sequence[Word]:
    arguments = describe(feeder)
    if feeder.name == "echo" and not arguments.has("-e"):
        has_escape = any("\\" in word.text for word in arguments.operands)
        if not (has_escape and reading.is_zsh()):  # zsh's echo needs no `-e`.
            return arguments.operands
    # Escapes and formats are not worked out, so the text is only part of what may run.
    gap = " " if feeder.name == "echo" else "\n"
    text = gap.join(word.text for word in arguments.operands).replace("\\n", "\n")
    return [literal(text), unknown("\n$(…)")]
