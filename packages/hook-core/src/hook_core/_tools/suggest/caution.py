"""What is never proposed, however often it was approved.

A person who clicks "Always allow" has the call before their eyes. One who picks from a list has
not, so the bar is higher here.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from hook_core.explain import _effect as risks
from hook_core.explain._catalogue import CLOUD
from hook_core.explain._offline import effects_of
from hook_core.explain._paths import spot
from hook_core.explain._shell import line_effects
from hook_core.permissions import Ground, Mode, ToolCall
from hook_core.permissions.judging import SHELL_TOOLS, Scene, decide, is_destructive
from hook_core.permissions.rules import Policy, is_broad, parse_rule
from hook_core.shell import Command, parse

_LOSSES = frozenset({risks.DELETES, risks.DESTROYS, risks.DISCARDS, risks.REWRITES, risks.REMOTE})
_GRAVE = _LOSSES | {risks.SECRETS, risks.KEYS, risks.PROCESSES}
_OWN_PROGRAMS = frozenset({"claude", "claudenext", "hook-core", "done-gate", "panel-app"})
"""With these the agent could change what it is allowed."""
_OPEN_ENDED = re.compile(
    r".*[ :](?:install|exec|x|dlx|eval|shell|foreach|ssh|console|runner|script|develop|debug|invoke"
    r"|psql|sql|query|db|cp)|(?!(?:cargo|dotnet|swift|pre-commit|golangci-lint|vitest) ).* run"
    r"|(?:npm|pnpm|yarn|bun|uv|poetry|pdm|cargo|go|composer|bundle|pip[\d.]*)"
    r" (?:i|add|get|require|create|init|link|download|wheel|config set)"
    r"|prisma migrate|brew services|git remote (?:add|set-url)|gh (?:alias .*|pr review)"
    r"|git (?:bisect|difftool|mergetool|reflog|update-ref|symbolic-ref|replace|gc|read-tree)"
    r"|(?:terraform|tofu|pulumi) (?:state|workspace|stack|import)(?! list).*"
    r"|(?:tmux|screen|find) .*"
    r"|(?:n?vim?|emacs|gdb|lldb|ansible|direnv|openssl|rclone) .*"
)
"""Words after which further arguments can name any code, or delete."""
_LOSING_WORDS = frozenset(
    "delete remove rm rimraf trash drop destroy purge prune flush truncate reset clean wipe erase "
    "nuke kill stop cancel close terminate taint transfer revert rollback downgrade abandon "
    "discard merge push deploy publish exec execute eval evaluate".split()
)
_SECRET_WORDS = frozenset(
    "secret secrets secretsmanager token password credential credentials login logout auth "
    "vault keychain".split()
)
_KEEPS_SECRETS = frozenset({"op", "pass", "gopass", "bw", "security", "sops", "gpg", "ssh-keygen"})
_READING_WORDS = frozenset(
    "get list ls search find read view show describe fetch lookup resolve status info logs diff "
    "docs snapshot screenshot whoami".split()
)
"""What a remote service is asked to do cannot be judged, so its name must say that it reads."""


def is_sound(rule: str, example: ToolCall, scene: Scene) -> bool:
    """Whether `rule`, which `example` called for, is neither broad nor destructive in itself."""
    if is_broad(rule) or not (parsed := parse_rule(rule)):
        return False
    if parsed.tool.startswith("mcp__"):
        return _only_reads(parsed.tool.split("__", 2)[-1])
    if parsed.tool != "Bash" or not parsed.specifier:
        return not any(_is_grave(effect) for effect in effects_of(example, scene))
    line = parsed.specifier.removesuffix(":*")
    for command in parse(line).walk():
        stems = list(_stems(command))
        if command.name in _OWN_PROGRAMS or any(map(is_destructive, stems)):
            return False
        said = " ".join([command.name, *command.argv[1:]])
        if command.name in _KEEPS_SECRETS or _words(said) & (_LOSING_WORDS | _SECRET_WORDS):
            return False
        if re.fullmatch(CLOUD, command.name) and not _only_reads(said):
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
        by_name = risks.UNKNOWN in found and any(
            is_destructive(stem) or _words(stem) & _LOSING_WORDS for stem in _stems(command)
        )
        if by_name or found & _LOSSES or risks.SECRETS in found:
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


def _only_reads(name: str) -> bool:
    words = _words(name)
    return bool(words & _READING_WORDS) and not words & (_LOSING_WORDS | _SECRET_WORDS)


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", name)}


def _stems(command: Command) -> Iterator[str]:
    """`gh`, `gh pr` and `gh pr view`: the program, with more and more of its subcommands."""
    names = [command.name, *takewhile(lambda word: word[:1].isalpha(), command.argv[1:4])]
    if command.name:
        yield from (" ".join(names[:length]) for length in range(1, len(names) + 1))
