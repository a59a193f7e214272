"""`claudenext suggest`: the few narrow rules that would have saved the most prompts."""

import functools
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from hook_core._claude.settings import Launch
from hook_core._tools.suggest.choice import Advice, Proposal, advise
from hook_core._tools.suggest.history import PastCall, env_in, project_history
from hook_core.cli import CommandError, console, print_json
from hook_core.display import counted, short_path, shorten, visible
from hook_core.environment import Environment
from hook_core.masking import mask, without_heredocs
from hook_core.permissions import Mode, save_rules
from hook_core.permissions.judging import Scene
from hook_core.permissions.store import load_policy, load_scene

_UNPROMPTED = (Mode.AUTO, Mode.BYPASS)
_LONGEST_EXAMPLE = 100


def suggest(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="The most rules.")] = 20,
    any_mode: Annotated[
        bool,
        typer.Option(
            "--any-mode",
            help="Also count calls made in auto or bypassPermissions mode, which nobody approved.",
        ),
    ] = False,
    save: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Save this proposed rule. May be repeated."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each rule.")
    ] = False,
) -> None:
    """Propose narrow rules that would save the most prompts here.

    In a terminal it asks which to save. Nothing is written that you do not pick.
    """
    env = Environment.current()
    history = project_history(env)
    counted_calls = [_as_if_asked(past) for past in history] if any_mode else history
    advice = advice_for(counted_calls, env, limit)
    rules = [proposal.rule for proposal in advice.proposals]
    if unknown := [rule for rule in save or () if rule not in rules]:
        raise CommandError(f"{unknown[0]} is not among the proposed rules, so nothing was saved")
    if as_json:
        for proposal in advice.proposals:
            print_json(_as_json(proposal))
    elif not save:
        _show(advice, history, any_mode)
        can_ask = sys.stdin.isatty() and sys.stdout.isatty()
        if rules and can_ask:
            save = _pick(rules)
        elif rules:
            console().print("Save one with `claudenext suggest --save RULE`.")
    if save:
        path = short_path(save_rules(env, "allow", save), env.home)
        for rule in dict.fromkeys(save):
            console(stderr=as_json).print(visible(f"Saved {rule} to {path}"))


def advice_for(history: Sequence[PastCall], env: Environment, limit: int) -> Advice:
    """At most `limit` proposals, on top of the rules that a plain `claude` would load here."""
    policy = load_policy(env, launch=Launch())
    if policy.problems:
        raise CommandError(f"no rule can be proposed until this is mended: {policy.problems[0]}")

    @functools.cache
    def scene_of(checkout: Path, cwd: Path) -> Scene:
        return load_scene(env_in(env, checkout), cwd, policy)

    return advise(history, policy, scene_of, limit)


def _as_if_asked(past: PastCall) -> PastCall:
    """The call as if it had been made in acceptEdits, where nobody was asked about it."""
    if past.call.mode not in _UNPROMPTED:
        return past
    return replace(past, call=replace(past.call, mode=Mode.ACCEPT_EDITS))


def _as_json(proposal: Proposal) -> dict[str, object]:
    return {
        "rule": proposal.rule,
        "count": proposal.count,
        "alone": proposal.alone,
        "examples": [mask(without_heredocs(example)) for example in proposal.examples],
    }


def _show(advice: Advice, history: Sequence[PastCall], any_mode: bool) -> None:
    out = console()
    for number, proposal in enumerate(advice.proposals, 1):
        note = counted(proposal.count, "prompt")
        if shared := proposal.count - proposal.alone:
            note += f", {shared:,} of them together with another rule here"
        out.print(Text.assemble(f"{number:>2}. ", (visible(proposal.rule), "bold"), f"  {note}"))
        for example in proposal.examples:
            text = " ".join(mask(without_heredocs(example)).split())
            out.print(f"      {visible(shorten(text, _LONGEST_EXAMPLE))}", style="dim")
    prompts = counted(advice.prompts, "prompt")
    if advice.proposals:
        rules = counted(len(advice.proposals), "rule")
        out.print(f"\n{rules} would have saved {advice.saved:,} of {prompts}.")
    elif history:
        out.print(f"No rule to propose: {prompts} in {counted(len(history), 'call')}.")
    else:
        out.print("No rule to propose: no ledger or transcript has a call made in this project.")
    unprompted = sum(past.call.mode in _UNPROMPTED for past in history)
    if unprompted and not any_mode:
        calls = counted(unprompted, "call")
        out.print(f"{calls} ran in auto or bypassPermissions mode; --any-mode counts those too.")


def _pick(rules: Sequence[str]) -> list[str]:
    numbered = {str(number): rule for number, rule in enumerate(rules, 1)}
    while True:
        answer = typer.prompt("Save which? Numbers, or Enter for none", "", show_default=False)
        picks = answer.replace(",", " ").split()
        if all(pick in numbered for pick in picks):
            return [numbered[pick] for pick in picks]
        console().print(f"Give numbers from 1 to {len(rules)}, as in `1 3`.", style="yellow")
