"""Whether an allow rule, the read-only list or the mode covers one command's words."""

import re
from collections.abc import Sequence

from hook_core.permissions._verdict import Ground, Rule
from hook_core.permissions.judging._hazards import hazard
from hook_core.permissions.judging._locating import Locator
from hook_core.permissions.judging._read_only import is_read_only, replaces_in_place
from hook_core.permissions.judging._ruling import (
    NO_RULE,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    uncovered,
)
from hook_core.permissions.judging._variables import set_variables, stays_local
from hook_core.permissions.rules import is_broad, spellings, text_pattern
from hook_core.programs import Description, describe
from hook_core.shell import Command, Word

_TRANSPARENT = {
    "timeout": r"(?:(?:-[sk] ?|--(?:signal|kill-after)[= ])\w+ |--\w[\w-]* |-v )*+[\d.]+[smhd]?",
    "time": r"(?:-p)?",
    "nice": r"(?:-n ?-?\d+|-\d+)?",
    "nohup": r"",
    "stdbuf": r"(?:-[ioe] ?\w+ ?)++",
    "command": r"(?:-p)?",
    "xargs": r"(?:(?:-[0rt]+|-[nLP] ?\d+|--null|--no-run-if-empty) ?)*+",
    "env": r"(?:\w+=\S*+ ?)*+",
}
"""The audited wrappers, each with the arguments with which it changes nothing that matters."""
_EDITS_OF_THE_MODE = frozenset({"touch", "mkdir", "rm", "rmdir", "cp", "mv"})
"""What acceptEdits takes for an edit."""
_SAFE_BEHIND_XARGS = frozenset("cat head tail wc grep ls stat du".split())
"""Audited as only reading, whatever arguments they are given."""
_NO_PAGER = ("--no-pager", "-P")


def seen_through(command: Command) -> Command | None:
    """The command that a harmless wrapper runs."""
    pattern = _TRANSPARENT.get(command.words[0].text) if command.words else None
    if pattern is None or len(command.inner) != 1:
        return None
    [inner] = command.inner
    own = command.words[1 : len(command.words) - len(inner.words)]
    passes_words_on = command.words[len(own) + 1 :] == inner.words
    if not passes_words_on or not all(word.known and not word.pattern for word in own):
        return None
    return inner if re.fullmatch(pattern, " ".join(word.text for word in own)) else None


def cover(command: Command, context: Context, locator: Locator) -> Ruling:
    """What lets `command` run, or why nothing does. Its files are judged apart."""
    if reason := hazard(command):
        return uncovered(reason)
    if not command.words:
        return _lone_assignments(command)
    variables = set_variables(command)
    if not variables and (behind := _behind_a_wrapper(command, context, locator)):
        return behind
    if command.name == "git":
        ruling = _git(command, context, locator)
    else:
        ruling = _by_words(command, command.words, context)
    # `Bash(timeout:*)` or `Bash(bash:*)` says nothing of what they run. Claude Code allows it all
    # the same, but only in the lines that it understands; we do not widen that.
    if ruling.rule and _is_blanket(ruling.rule, command):
        return ruling if _inner_is_covered(command, context, locator) else ruling.quietly()
    if ruling is NO_RULE and variables:
        return uncovered(f"no allow rule covers it with {variables[0].name} set")
    return ruling


def _lone_assignments(command: Command) -> Ruling:
    for assignment in command.assignments:
        if not stays_local(assignment):
            return uncovered(f"it sets {assignment.name}, which other commands may obey")
    return READ_ONLY


def _behind_a_wrapper(command: Command, context: Context, locator: Locator) -> Ruling | None:
    inner = seen_through(command)
    ruling = cover(inner, context, locator) if inner else None
    if ruling is None or ruling.ground is Ground.UNCOVERED:
        return None
    has_options = bool(describe(command).options)
    client_sees_it = command.name != "env" and not (command.name == "xargs" and has_options)
    return ruling if client_sees_it else ruling.as_ours()


def _is_blanket(rule: Rule, command: Command) -> bool:
    """Whether `rule` covers a wrapper without naming what it runs."""
    if not command.inner or not (is_broad(rule.text) or command.name in _TRANSPARENT):
        return False
    name, found = command.inner[0].name, describe(command)
    starts_a_package = found.fetches or found.program == "python"
    return not (name and (f" {name}" in rule.text or starts_a_package))


def _inner_is_covered(command: Command, context: Context, locator: Locator) -> bool:
    """Whether what `xargs` or a shell runs has rules of its own, besides the wrapper's."""
    found, policy = describe(command), context.policy
    if command.name == "xargs":
        inner = command.inner[0]
        # The rule for xargs accepts files that nobody has seen, for a program that only reads.
        reads = inner.name in _SAFE_BEHIND_XARGS and is_read_only(inner.words)
        guards_paths = policy.deny.has_paths or policy.ask.has_paths
        if reads and not inner.assignments and not guards_paths:
            return True
    elif not (found.interprets and found.language == "shell"):
        return False
    rulings = (cover(inner, context, locator) for inner in command.inner)
    return all(r.speak and r.ground in (Ground.ALLOW_RULE, Ground.READ_ONLY) for r in rulings)


def _by_words(command: Command, words: Sequence[Word], context: Context) -> Ruling:
    if ruling := _by_allow_rule(command, words, context):
        return ruling
    if set_variables(command):
        return NO_RULE
    gets_more_words = "xargs" in command.via and command.name != "echo"
    if not gets_more_words and is_read_only(words):
        return READ_ONLY
    if context.accepts_edits and _is_an_edit(command):
        return Ruling(Ground.MODE, f"{context.mode} mode accepts edits inside the project")
    return NO_RULE


def _by_allow_rule(command: Command, words: Sequence[Word], context: Context) -> Ruling | None:
    rules = context.policy.allow.for_program(command.name)
    if not rules:
        return None
    typed, unquoted = zip(
        spellings(set_variables(command), words), spellings(command.assignments, words), strict=True
    )
    more = " \0" if "xargs" in command.via else ""  # So a rule has to end in a wildcard.
    found = None
    for rule, specifier in rules:
        pattern = text_pattern(specifier)
        if any(pattern.matches(text + more) for text in typed):
            return by_rule(rule)
        if not found and any(pattern.matches(text + more) for text in unquoted):
            found = by_rule(rule).as_ours()
    return found


def _is_an_edit(command: Command) -> bool:
    name = command.words[0].text
    return name in _EDITS_OF_THE_MODE or (name == "sed" and replaces_in_place(describe(command)))


def _git(command: Command, context: Context, locator: Locator) -> Ruling:
    """Another repository's configuration can make even `git status` run a program."""
    here = context.scene.forms(context.scene.cwd)
    folders, complete = locator.folders(command)
    if not complete or any(folder not in here for folder in folders):
        return uncovered("it runs git in another folder")
    found, ruling = describe(command), _by_words(command, command.words, context)
    leading = [option for option in found.options if option.position == 0]
    steering = [o.typed for o in leading if o.role != "flag" or o.name == "--exec-path"]
    if ruling.rule and all(f" {typed}" in ruling.rule.text for typed in steering):
        return ruling
    if leading and _changes_nothing(found, here, locator):
        same = _by_words(command, _without_global_options(command, found), context)
        return same.as_ours() if same.rule else ruling
    if not steering:
        return ruling
    if ruling.rule:
        return ruling.quietly()
    return uncovered("it runs git with other settings or folders")


def _without_global_options(command: Command, found: Description) -> tuple[Word, ...]:
    """For options that `_changes_nothing` has accepted: each is one word, and `-C` two."""
    leading = [option for option in found.options if option.position == 0]
    count = len(leading) + len(found.folders)
    return (command.words[0], *command.words[1 + count :])


def _changes_nothing(found: Description, here: list[str], locator: Locator) -> bool:
    """Whether git's global options only turn the pager off, or name the current folder."""
    leading = [option.typed for option in found.options if option.position == 0]
    if not all(typed in (*_NO_PAGER, "-C") for typed in leading) or len(found.folders) > 1:
        return False
    for folder in found.folders:
        targets, known = locator.targets(folder, here[:1])
        if not known or not all(form in here for target in targets for form in target.forms):
            return False
    return True
