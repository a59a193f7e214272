"""What is never proposed, however often it was approved.

A person who clicks "Always allow" has the call before their eyes. One who picks from a list has
not, so the bar is higher here.
"""

from collections.abc import Iterator

from hook_core import programs
from hook_core._credential_files import is_credential_file
from hook_core.calls import Mcp, Shell, input_for, read_call
from hook_core.explain import RiskLevel, explain_offline
from hook_core.permissions import Ground, Mode, ToolCall
from hook_core.permissions.judging import Scene, decide, is_destructive, target_of
from hook_core.permissions.rules import Policy, is_broad, parse_rule
from hook_core.programs import Description, Effect, describe
from hook_core.shell import Command, Script, parse

_GRAVE = Effect.PUSHES | programs.UNSAFE & ~(Effect.UNKNOWN | Effect.RUNS_CODE)


def is_sound(rule: str, example: ToolCall, scene: Scene) -> bool:
    """Whether `rule`, which `example` called for, is neither broad nor destructive in itself."""
    if is_broad(rule) or not (parsed := parse_rule(rule)):
        return False
    meaning = read_call(example.tool, example.input)
    if isinstance(meaning, Mcp):
        # What a remote service is asked to do cannot be judged, so its name must say that it reads.
        return programs.says_it_reads(meaning.name)
    if not (isinstance(meaning, Shell) and parsed.specifier):
        names_credentials = any(map(is_credential_file, target_of(example, scene).forms))
        return not (names_credentials or _is_high_risk(example, scene))
    line = parsed.specifier.removesuffix(":*")
    if any(_is_unsound(command, scene) for command in parse(line).walk()):
        return False
    alone = ToolCall(example.tool, input_for(example.tool, line), example.cwd)
    return not _is_high_risk(alone, scene)


def destructive_commands(call: ToolCall, scene: Scene) -> Iterator[str]:
    """`make build` looks harmless, until `make build deploy` shows what its rule would open."""
    meaning = read_call(call.tool, call.input)
    for command in parse(meaning.command).commands if isinstance(meaning, Shell) else ():
        behind = Script((command,)).walk()
        if is_destructive(command) or any(_shows_secrets(each, scene) for each in behind):
            yield command.text


def touches(rule: str, call: ToolCall, scene: Scene) -> bool:
    """Whether `rule` is about any part of `call`, read as an allow rule or as hard as a deny."""
    call = ToolCall(call.tool, call.input, call.cwd, Mode.DEFAULT)
    if decide(call, Policy().adding("deny", [rule]), scene).part.ground is Ground.DENY_RULE:
        return True
    return any(part.rule for part in decide(call, Policy().adding("allow", [rule]), scene).parts)


def _is_high_risk(call: ToolCall, scene: Scene) -> bool:
    return explain_offline(call, scene).risk_level is RiskLevel.HIGH


def _is_unsound(command: Command, scene: Scene) -> bool:
    if not command.words:
        return False
    found = describe(command)
    if found.effects & _GRAVE or _suggested(found) & (_GRAVE | Effect.RUNS_CODE):
        return True
    if Effect.RUNS_CODE in found.effects and not found.wraps:
        return True
    # A program that has a row can do much, so an action of it that has none must say that it reads.
    is_unlisted = found.known and found.named_action
    if is_unlisted and not programs.says_it_reads(" ".join(found.named_action)):
        return True
    return _shows_secrets(command, scene) or _can_be_replaced(command.words[0].text, scene)


def _suggested(found: Description) -> Effect:
    """What the names of its action and tasks suggest, and all its words if it is not understood."""
    if found.wraps:
        return Effect.NONE
    names = [*found.action, *(hint.word for hint in found.hints)]
    if not found.understood:
        names += [found.program, *(word.text for word in found.arguments)]
    return programs.suggested_by(" ".join(names))


def _shows_secrets(command: Command, scene: Scene) -> bool:
    found = describe(command)
    read = (scene.locate(scene.from_home(file.word.text)) for file in found.files if file.is_read)
    return Effect.READS_SECRETS in found.effects or any(is_credential_file(t.path) for t in read)


def _can_be_replaced(program: str, scene: Scene) -> bool:
    """Anyone can put another program in the place of one in a temporary folder."""
    return "/" in program and scene.is_scratch(scene.locate(program))
