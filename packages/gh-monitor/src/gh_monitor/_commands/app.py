"""The subcommands and their options."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Annotated, NoReturn

import typer
from rich.console import Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from gh_monitor._checkout import Checkout
from gh_monitor._commands import listing, view
from gh_monitor._commands.choose import choose
from gh_monitor._commands.waiting import Exit, Goal, wait_until
from gh_monitor._facts import Problem, UnreadableError
from gh_monitor._github.gh import Gh
from gh_monitor._github.reader import read
from gh_monitor._quoting import LONGEST_SENTENCE, inline
from gh_monitor._report import detail
from gh_monitor._settings import SECTION
from gh_monitor._target import Target
from gh_monitor._verdict import Status, judge
from gh_monitor._watching.feed import SECONDS_WHEN_ASKED, Feed
from hook_core.cli import console, make_app, print_json, run
from hook_core.display import parse_duration
from hook_core.environment import Environment

_SUMMARY = "Follow a pull request until the merge is proven."

commands = typer.Typer(help=_SUMMARY, no_args_is_help=True, rich_markup_mode=None)
"""`claudenext pr`."""
app = make_app("gh-monitor", _SUMMARY)
app.add_typer(commands)

_ENDINGS = {
    Exit.REACHED: "Reached: it is {}.",
    Exit.FAILED: "Failed: it will not be {} as it stands.",
    Exit.TIMED_OUT: "Timed out: it is not proven {} yet.",
    Exit.UNREADABLE: "Unreadable: whether it is {} is not known.",
}

_Pull = Annotated[
    str,
    typer.Argument(
        metavar="PR",
        help="A URL, a number, OWNER/REPO#NUMBER or a branch. By default, the current branch.",
        show_default=False,
    ),
]
_Repo = Annotated[
    str | None,
    typer.Option(
        "--repo", "-R", metavar="[HOST/]OWNER/REPO", help="Where the number or branch is."
    ),
]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@commands.command()
def status(pull: _Pull = "", repo: _Repo = None, as_json: _Json = False) -> None:
    """Show the verdict, why, the checks and the next step. Exits 4 when the verdict is unknown."""
    env = Environment.current()
    found = _read_once(_target(pull, repo, env, as_json), _grace(env))
    if as_json:
        print_json(detail(found))
    else:
        console().print(view.full_view(found))
    raise typer.Exit(Exit.UNREADABLE if found.verdict == "unknown" else 0)


@commands.command()
def watch(
    pull: _Pull = "",
    until: Annotated[Goal, typer.Option(help="merged includes the merge commit's checks.")] = (
        Goal.GREEN
    ),
    timeout: Annotated[str, typer.Option(metavar="TIME", help="Seconds, or 30m, or 2h.")] = "1h",
    repo: _Repo = None,
    as_json: _Json = False,
) -> None:
    """Wait with a live view. Exits 0 when reached, 1 failed, 3 timed out, 4 unreadable."""
    seconds = parse_duration(timeout, bare_seconds=True)
    if seconds is None:
        advice = "give seconds, or a time such as 30m or 2h"
        raise typer.BadParameter(advice, param_hint="--timeout")
    env = Environment.current()
    target = _target(pull, repo, env, as_json)
    grace = _grace(env)
    feed = Feed(env, os.environ)
    with _progress(until, as_json) as show:
        code, last = wait_until(until, target, feed, grace=grace, seconds=seconds, show=show)
    if as_json:
        print_json(detail(last) | {"result": code.name.lower().replace("_", "-")})
    else:
        unmergeable = until is Goal.MERGED and last.landed and not last.pull
        ending = "Failed: this branch has no pull request." if unmergeable else _ENDINGS[code]
        console().print(Group(view.full_view(last), Text(ending.format(until), "bold")))
    raise typer.Exit(code)


@commands.command("list")
def list_followed(
    ended_too: Annotated[bool, typer.Option("--all", "-a", help="Ended sessions too.")] = False,
    as_json: _Json = False,
) -> None:
    """List what your sessions follow, as last recorded. Asks GitHub nothing."""
    entries = list(listing.listed(Environment.current(), ended_too=ended_too))
    if as_json:
        print_json([asdict(entry) for entry in entries])
    elif entries:
        console().print(listing.as_table(entries), soft_wrap=False)
    else:
        console().print("Nothing is followed. That starts when a session pushes, opens or merges.")


def _target(pull: str, repo: str | None, env: Environment, as_json: bool) -> Target:
    try:
        return choose(pull, repo, Checkout(env.cwd, os.environ))
    except UnreadableError as error:
        _nothing_to_read(error.problem, as_json)


def _nothing_to_read(problem: Problem, as_json: bool) -> NoReturn:
    why = inline(problem.cause, LONGEST_SENTENCE)
    if as_json:
        print_json({"verdict": "unknown", "green": False, "why": why, "next": problem.fix})
    else:
        console(stderr=True).print(f"unknown: {why}\nNext: {problem.fix}")
    raise typer.Exit(Exit.UNREADABLE)


def _grace(env: Environment) -> int:
    loaded = SECTION.load(env, env.project_dir)
    for problem in loaded.problems:
        console(stderr=True).print(f"Warning: {inline(problem, LONGEST_SENTENCE)}", style="yellow")
    return loaded.values.grace_seconds


def _read_once(target: Target, grace: float) -> Status:
    gh = Gh(target.repo.host, os.environ, SECONDS_WHEN_ASKED)
    try:
        facts = read(gh, target).facts(target)
        if facts.belongs_to:
            target = replace(facts.belongs_to, push=target.push)
            facts = read(gh, target).facts(target)
    except UnreadableError as error:
        return judge(target, error.problem, grace)
    return judge(target, facts, grace)


@contextlib.contextmanager
def _progress(goal: Goal, as_json: bool) -> Iterator[Callable[[Status], None]]:
    """A view that is redrawn on a terminal, and a line for each change anywhere else."""
    out = console(stderr=as_json)
    shown = Text()

    def log(found: Status) -> None:
        nonlocal shown
        line = view.headline(found)
        if line != shown:
            shown = line
            out.print(Text.assemble(time.strftime("%H:%M:%S "), line))

    if not out.is_terminal or out.is_dumb_terminal:
        yield log
        return
    out.soft_wrap = False
    spinner = Spinner("dots", Text(f"Waiting until it is {goal}. Ctrl-C stops.", "dim"))
    with Live(spinner, console=out, transient=True, refresh_per_second=4) as live:
        yield lambda found: live.update(Group(view.full_view(found), Text(), spinner))


def main() -> None:
    run(app)
