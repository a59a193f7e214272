"""Measure how many later Bash prompts the rules of `hook-core suggest` save.

    uv run python tools/measure_suggestions.py FOLDER [--show]

FOLDER holds one folder of transcripts for each repository. Rules are learnt from the earlier half
of a repository's sessions and tried on the later half. A prompt is a Bash call that the matcher
would ask about in default mode with no rules.

Claude Code's way is taken from the real client: each prompt of the earlier half is put to it and
turned down, and the rules that the client offers are kept as if the user had chosen "don't ask
again" every time. It runs only what it finds read-only, in an empty folder and with no network.
One matcher then scores every list.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import scripted_host
from hook_core._claude.transcript_files import first_folder, read_items
from hook_core._commands.suggest import advice_for
from hook_core._tools.suggest.caution import destructive_commands
from hook_core._tools.suggest.history import transcript_calls
from hook_core.environment import Environment
from hook_core.permissions import Mode, Outcome, ToolCall
from hook_core.permissions.judging import decide
from hook_core.permissions.rules import Policy, write_rule
from hook_core.permissions.store import load_scene

RULES = 20
CALLS_IN_A_RUN = 40


def started(path):
    return next((item.origin.timestamp for item in read_items(path)), "")


def bash_calls(paths, project):
    """The sessions come from several machines, so each is moved into one empty project."""
    found = {}
    for path in paths:
        folder = first_folder(path)
        for key, past in transcript_calls(path, project).items():
            if folder and past.call.tool == "Bash":
                command, cwd = (
                    text.replace(folder, str(project))
                    for text in (past.call.subject, str(past.call.cwd))
                )
                call = ToolCall("Bash", {"command": command}, Path(cwd), Mode.DEFAULT)
                found[key] = replace(past, call=call)
    return found


def asked(calls, rules, env):
    policy = Policy().adding("allow", rules)
    outcomes = (decide(call, policy, load_scene(env, call.cwd, policy)).outcome for call in calls)
    return [call for call, outcome in zip(calls, outcomes, strict=True) if outcome != Outcome.ALLOW]


def offered(commands, env):
    script = [*map(scripted_host.bash, commands), "Done."]
    result = scripted_host.run(env.cwd, script, home=env.home, on_ask="deny", timeout=900)
    if len(result.calls) != len(commands):
        raise SystemExit(f"the client stopped early: {result.stderr}")
    for command, call in zip(commands, result.calls, strict=True):
        offers = (call.ask or {}).get("permission_suggestions") or ()
        rules = (rule for offer in offers for rule in offer.get("rules", ()))
        yield (
            command,
            [write_rule("Bash", r["ruleContent"]) for r in rules if r["toolName"] == "Bash"],
        )


def one_by_one(calls, env):
    """The rules that approving each call for good leaves behind, in the order of saving."""
    commands, offers = list(dict.fromkeys(call.subject for call in calls)), {}
    for start in range(0, len(commands), CALLS_IN_A_RUN):
        offers.update(offered(commands[start : start + CALLS_IN_A_RUN], env))
    rules = []
    for call in calls:
        if asked([call], rules, env):
            rules += [rule for rule in dict.fromkeys(offers[call.subject]) if rule not in rules]
    return rules


def measure(repository, env, show):
    paths = sorted(repository.glob("*.jsonl"), key=started)
    earlier = bash_calls(paths[: len(paths) // 2], env.cwd)
    later = bash_calls(paths[len(paths) // 2 :], env.cwd)
    prompts = asked([past.call for key, past in later.items() if key not in earlier], [], env)
    theirs = one_by_one(asked([p.call for p in earlier.values() if not p.refused], [], env), env)
    lists = {
        "suggest": [p.rule for p in advice_for(list(earlier.values()), env, RULES).proposals],
        f"Claude Code, first {RULES}": theirs[:RULES],
        "Claude Code, all": theirs,
    }
    scenes = ((call, load_scene(env, call.cwd, Policy())) for call in prompts)
    grave = [call for call, scene in scenes if any(destructive_commands(call, scene))]
    for name, rules in lists.items():
        saved, unasked = (len(calls) - len(asked(calls, rules, env)) for calls in (prompts, grave))
        tally = Counter(prompts=len(prompts), saved=saved, grave=len(grave), unasked=unasked)
        yield name, tally + Counter(rules=len(rules))
        if show:
            print("".join(f"    {rule[:120]!r}\n" for rule in rules))


def report(repository, name, tally):
    share = tally["saved"] / max(tally["prompts"], 1)
    print(
        f"{repository:<24}{name:<24}{tally['rules']:>4} rules save {tally['saved']:>4} of "
        f"{tally['prompts']:>4} prompts ({share:.1%}), and let through {tally['unasked']} of "
        f"{tally['grave']} destructive calls",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the rules")
    arguments = parser.parse_args()
    repositories = sorted({path.parent for path in arguments.folder.glob("*/*.jsonl")})
    if not repositories:
        parser.error(f"{arguments.folder} has no folder of transcripts in it")
    totals = {}
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        (home / "project").mkdir()
        env = Environment({"HOME": str(home)}, home / "project", home / "managed")
        for repository in repositories:
            for name, tally in measure(repository, env, arguments.show):
                report(repository.name, name, tally)
                totals.setdefault(name, Counter()).update(tally)
    for name, tally in totals.items():
        report("all", name, tally)


if __name__ == "__main__":
    main()
