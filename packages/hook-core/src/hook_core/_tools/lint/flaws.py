"""What is wrong with one rule, whatever the others say, and what may be advised for it."""

from dataclasses import replace

from hook_core._claude.tools import FETCH_TOOL, SHELL_TOOL
from hook_core._tools.danger import command_danger, path_danger
from hook_core._tools.lint.command_flaws import command_flaw
from hook_core._tools.lint.form_flaws import domain_flaw, malformed, unread
from hook_core._tools.lint.model import Fault, Flaw, RuleItem
from hook_core._tools.lint.path_flaws import path_flaw
from hook_core._tools.lint.survey import Survey
from hook_core.permissions.rules import is_broad
from hook_core.permissions.store import holds_secret

_MOST_CORRECTIONS = 3
"""`webfetch(url:a.test)` needs three: the tool's name, the parameter, and `domain:`."""
_UNDECODED = "\N{REPLACEMENT CHARACTER}"
_BROAD = Flaw(
    Fault.BROAD,
    "It lets any code run, and auto mode drops it.",
    "Replace it with rules for the commands that you trust, such as Bash(python -m pytest:*).",
)
_WOULD_ALLOW_TOO_MUCH = "Remove it. Written so that it works, it would allow too much."


def flaw_of(item: RuleItem, survey: Survey) -> Flaw | None:
    """Why the rule does not work as it stands. The fix names a rule only if that one is sound."""
    flaw = _first_flaw(item, survey)
    if flaw is None or not flaw.meant:
        return flaw
    corrected = _corrected(item, flaw, survey, _MOST_CORRECTIONS)
    if not corrected:
        return flaw
    if any(_opens_too_much(item, each, survey) for each in corrected):
        return flaw._replace(fix=_WOULD_ALLOW_TOO_MUCH)
    return flaw._replace(fix=f"Write {' and '.join(each.shown for each in corrected)}.")


def excess_of(item: RuleItem, survey: Survey) -> Flaw | None:
    """What a rule that works allows beyond reason."""
    if not item.allows or item.is_exception:
        return None
    if is_broad(item.rule.text):
        return _BROAD
    if item.tool == SHELL_TOOL and item.specifier:
        harm = command_danger(item.specifier, survey.policy, survey.scene)
    else:
        harm = path_danger(item.rule, survey.policy, survey.scene)
    if not harm:
        return None
    fix = "Remove it, so that you are asked, or narrow it to what is harmless."
    return Flaw(Fault.DANGEROUS, f"Without a question, it lets an agent {harm}.", fix)


def _corrected(item: RuleItem, flaw: Flaw, survey: Survey, steps_left: int) -> list[RuleItem]:
    """The flawless rules that `item` was meant to be; empty when there are none."""
    if not steps_left:
        return []
    corrected = []
    for text in flaw.meant:
        candidate = RuleItem.of(replace(item.rule, text=text), item.index)
        next_flaw = _first_flaw(candidate, survey)
        if next_flaw is None:
            corrected.append(candidate)
        elif further := _corrected(candidate, next_flaw, survey, steps_left - 1):
            corrected += further
        else:
            return []
    return corrected


def _opens_too_much(item: RuleItem, corrected: RuleItem, survey: Survey) -> bool:
    lost_its_limit = item.specifier is not None and corrected.specifier is None
    opens_whole_tool = item.allows and lost_its_limit and item.tool == corrected.tool
    return opens_whole_tool or excess_of(corrected, survey) is not None


def _first_flaw(item: RuleItem, survey: Survey) -> Flaw | None:
    if holds_secret(item.rule.text):
        return _secret(item)
    if flaw := malformed(item) or unread(item, survey.scene):
        return flaw
    if item.specifier is None:
        return None
    if _UNDECODED in item.specifier:
        reason = "It has a character that was not saved as UTF-8, and so is not the one meant."
        return Flaw(Fault.IGNORED, reason, "Open the file, and save it as UTF-8.")
    if item.tool == SHELL_TOOL:
        return command_flaw(item.specifier, item.rule.kind)
    if item.tool == FETCH_TOOL:
        return domain_flaw(item.specifier)
    return path_flaw(item, survey.scene) if item.is_path else None


def _secret(item: RuleItem) -> Flaw:
    # Removing a deny or an ask rule would let its command through.
    step = "Remove the rule" if item.allows else "Keep the rule, with a `*` where the credential is"
    fix = f"{step}, and replace the credential: it has been stored in plain text."
    return Flaw(Fault.SECRET, "It holds a credential.", fix)
