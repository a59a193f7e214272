"""What an allow rule lets an agent destroy or steal without a question.

Each function returns a phrase that follows "It lets an agent", and nothing for a safe rule.
"""

import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hook_core import programs
from hook_core._credential_files import IN_THE_HOME, is_credential_file
from hook_core.calls import input_for
from hook_core.permissions import Ground, Mode, Rule, ToolCall
from hook_core.permissions.judging import Scene, decide, under
from hook_core.permissions.rules import Policy, parse_rule, path_pattern, program_of
from hook_core.programs import Effect
from hook_core.shell import Command, Script, parse

_READS_CREDENTIALS = "read credentials"
_HARMS = {
    Effect.DESTROYS: "destroy data",
    Effect.DISCARDS: "discard work that git has no copy of",
    Effect.REWRITES: "overwrite history on a remote",
    Effect.CHANGES_REMOTE: "change another system for good",
    Effect.READS_SECRETS: _READS_CREDENTIALS,
}
"""Deleting is not here, since `cargo clean` does that. It is judged by the files."""
_ANY_PATH = "/anywhere"
"""Stands for the further words that a wildcard, or the end of a prefix rule, lets in."""
_ANY_NAME = "any-name"
_SYSTEM_FOLDERS = ("/etc", "/usr")
_STAR = re.compile(r"(?<!\\)\*+")


def command_danger(specifier: str, policy: Policy, scene: Scene) -> str:
    """The harm in a `Bash(…)` allow rule: what it names, or else what lies under its prefix."""
    pattern = f"{specifier[:-2]} *" if specifier.endswith(":*") else specifier
    filled = parse(_STAR.sub(f" {_ANY_PATH} ", pattern))
    for command in filled.walk():
        if harm := _named_harm(command, scene):
            return harm
    prefix, *rest = _STAR.split(pattern, maxsplit=1)
    # In `make * --dry-run` the words after the star say what the rule is for.
    is_open_ended = rest == [""]
    if not is_open_ended:
        return ""
    commands = _without_filling(filled) or parse(prefix).commands
    harm = _reachable_harm(commands[-1]) if commands else ""
    return "" if not harm or _is_fenced(prefix, policy) else harm


def _without_filling(filled: Script) -> list[Command]:
    """The prefix, where it is one plain command. Parsing is most of what a long list costs."""
    if len(filled.commands) != 1:
        return []
    [command] = filled.commands
    if command.inner or command.argv[1:][-1:] != [_ANY_PATH]:
        return []
    return [replace(command, words=command.words[:-1])]


def _named_harm(command: Command, scene: Scene) -> str:
    found = programs.describe(command)
    # Subcommands that no row lists, as in `gcloud auth print-access-token`, go by their names.
    by_name = programs.suggested_by(" ".join(found.named_action))
    if harm := _in_words(found.effects | by_name):
        return harm
    for file in found.files:
        path = scene.locate(scene.from_home(file.word.text), scene.project).path
        if file.use in ("read", "move") and is_credential_file(path):
            return _READS_CREDENTIALS
        is_part_of_project = under(path, [scene.project]) and path != scene.project
        is_bounded = is_part_of_project and file.word.known
        if file.use == "delete" and not is_bounded:
            return "delete files beyond a fixed part of the project"
    return ""


def _reachable_harm(prefix: Command) -> str:
    effects = programs.reach(prefix)
    # With some argument even `jq` prints a secret. It counts where the words are about secrets.
    words = " ".join(word.text for word in prefix.words)
    if Effect.READS_SECRETS not in programs.suggested_by(words):
        effects &= ~Effect.READS_SECRETS
    harm = _in_words(effects)
    return harm and f"{harm}, with the right arguments"


def _in_words(effects: Effect) -> str:
    return next((words for effect, words in _HARMS.items() if effect in effects), "")


def _is_fenced(prefix: str, policy: Policy) -> bool:
    """Whether a deny or ask rule carves something out of this prefix: then it was thought about."""
    words = prefix.split()
    program = program_of(prefix)
    fences = [*policy.deny.for_program(program), *policy.ask.for_program(program)]
    return any(_agree(words, specifier.removesuffix(":*").split()) for _, specifier in fences)


def _agree(words: Sequence[str], fence: Sequence[str]) -> bool:
    return all("*" in other or word == other for word, other in zip(words, fence, strict=False))


def path_danger(rule: Rule, policy: Policy, scene: Scene) -> str:
    """The harm in a `Read(…)` or `Edit(…)` allow rule, less what deny and ask rules keep shut."""
    tool, specifier = parse_rule(rule.text) or ("", None)
    if tool not in ("Read", "Edit") or specifier is None:
        return ""
    opens = functools.partial(_opens, rule, policy, scene)
    named = _named_paths(rule, tool, specifier, scene)
    if any(opens("Read", path) for path in named if is_credential_file(path)):
        return _READS_CREDENTIALS
    fixed_part = named[0]
    if tool == "Edit":
        for folder in (scene.home, *_SYSTEM_FOLDERS):
            if under(folder, [fixed_part]) and opens("Edit", f"{folder}/{_ANY_NAME}/{_ANY_NAME}"):
                place = "your home folder" if folder == scene.home else folder
                return f"overwrite any file in {place}"
    stores = (f"{scene.home}/{name}" for name in IN_THE_HOME)
    if any(opens("Read", path) for path in stores if under(path, [fixed_part])):
        return _READS_CREDENTIALS
    return ""


def _named_paths(rule: Rule, tool: str, specifier: str, scene: Scene) -> list[str]:
    """The rule's path up to its first wildcard, and then whole paths that it matches."""
    pattern = path_pattern(tool, specifier, narrow=True)
    own_folder = scene.project if rule.scope in ("project", "local") else str(rule.file.parent)
    bases = {"root": "", "home": scene.home, "settings": own_folder, "here": scene.project}
    base = bases[pattern.anchor]
    whole = "/".join([base, *(name for name in pattern.names if name != "**")])
    samples = (_STAR.sub(filling, whole) for filling in ("", _ANY_NAME))
    return ["/".join([base, *pattern.fixed_names]) or "/", *samples]


def _opens(rule: Rule, policy: Policy, scene: Scene, tool: str, path: str) -> bool:
    """Whether this rule, with no other allow rule's help, lets the tool at `path`."""
    restrictions = [each for each in policy.rules if each.kind != "allow"]
    alone = replace(policy, rules=(*restrictions, rule))
    call = ToolCall(tool, input_for(tool, path), Path(scene.project), Mode.DEFAULT)
    return decide(call, alone, scene).part.ground is Ground.ALLOW_RULE
