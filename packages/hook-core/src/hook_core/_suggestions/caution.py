"""What is never proposed, however often it was approved.

A person who clicks "Always allow" has the call before their eyes. One who picks from a list has
not, so the bar is higher here.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from hook_core.explain import _effect as risks
from hook_core.explain._offline import effects_of
from hook_core.explain._paths import spot
from hook_core.explain._shell import line_effects
from hook_core.permissions import Ground, Mode, ToolCall
from hook_core.permissions._decide import SHELL_TOOLS, decide
from hook_core.permissions._narrowest import is_destructive
from hook_core.permissions._policy import Policy
from hook_core.permissions._scene import Scene
from hook_core.permissions._syntax import is_broad, parse_rule
from hook_core.shell import Command, parse

_LOSSES = frozenset({risks.DELETES, risks.DESTROYS, risks.DISCARDS, risks.REWRITES, risks.REMOTE})
_GRAVE = _LOSSES | {risks.SECRETS, risks.PROCESSES}
_OWN_PROGRAMS = frozenset({"claude", "claudenext", "hook-core", "done-gate", "panel-app"})
"""With these the agent could change what it is allowed."""
_OPEN_ENDED = re.compile(
    r".* (?:install|exec|x|dlx|eval|shell|foreach)"
    r"|(?:npm|pnpm|yarn|bun|uv|poetry|pdm|cargo|go|composer|bundle) (?:i|add|get|require|create)"
    r"|git (?:bisect|difftool|mergetool|reflog|update-ref|symbolic-ref|replace|gc|read-tree)"
    r"|(?:terraform|tofu|pulumi) (?:state|workspace|stack)|(?:tmux|screen|find) .*"
)
"""Words after which further arguments can name any code, or delete."""
_LOSING_VERB = re.compile(
    r"(?:^|[\W_])(?:delete|remove|rm|drop|destroy|purge|truncate|reset|clean|wipe|erase|kill"
    r"|terminate|merge|push|deploy|publish|exec|execute|eval|evaluate)(?:$|[\W_])"
)


def is_sound(rule: str, example: ToolCall, scene: Scene) -> bool:
    """Whether `rule`, which `example` called for, is neither broad nor destructive in itself."""
    if is_broad(rule) or not (parsed := parse_rule(rule)):
        return False
    if parsed.tool.startswith("mcp__"):
        return not _names_a_loss(parsed.tool.split("__", 2)[-1])
    if parsed.tool != "Bash" or not parsed.specifier:
        return not any(_is_grave(effect) for effect in effects_of(example, scene))
    line = parsed.specifier.removesuffix(":*")
    for command in parse(line).walk():
        stems = list(_stems(command))
        if command.name in _OWN_PROGRAMS or any(map(is_destructive, stems)):
            return False
        if _names_a_loss(" ".join([command.name, *command.argv[1:]])):
            return False
        if command.words and _is_scratch(command.words[0].text, scene):
            return False
        if line != parsed.specifier and stems and _OPEN_ENDED.fullmatch(stems[-1]):
            return False
    return not any(_is_grave(effect) for effect in line_effects(line, scene))


def destructive_commands(call: ToolCall, scene: Scene) -> Iterator[str]:
    """`tool cache list` looks harmless, until `tool cache purge` shows what its rule would open."""
    for command in parse(call.subject).commands if call.tool in SHELL_TOOLS else ():
        found = {effect.risk for effect in line_effects(command.text, scene)}
        by_name = risks.UNKNOWN in found and any(map(is_destructive, _stems(command)))
        if by_name or found & _LOSSES:
            yield command.text


def touches(rule: str, call: ToolCall, scene: Scene) -> bool:
    """Whether `rule` is about any part of `call`, read as an allow rule or as hard as a deny."""
    call = ToolCall(call.tool, call.input, call.cwd, Mode.DEFAULT)
    if decide(call, Policy().adding("deny", [rule]), scene).part.ground is Ground.DENY_RULE:
        return True
    return any(part.rule for part in decide(call, Policy().adding("allow", [rule]), scene).parts)


def _is_grave(effect: risks.Effect) -> bool:
    return effect.risk.level is risks.RiskLevel.HIGH or effect.risk in _GRAVE


def _is_scratch(program: str, scene: Scene) -> bool:
    """Anyone can put another program in its place."""
    return "/" in program and spot(program, [scene.locate(program)], True, scene).place == "scratch"


def _names_a_loss(name: str) -> bool:
    return bool(_LOSING_VERB.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def _stems(command: Command) -> Iterator[str]:
    """`gh`, `gh pr` and `gh pr view`: the program, with more and more of its subcommands."""
    names = [command.name, *takewhile(lambda word: word[:1].isalpha(), command.argv[1:4])]
    if command.name:
        yield from (" ".join(names[:length]) for length in range(1, len(names) + 1))
