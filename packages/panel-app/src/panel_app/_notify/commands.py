"""`claudenext notify`. What is heavy is imported by the command that needs it."""

import os
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

import typer

from hook_core.cli import CommandError, console
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from hook_core.files import read_json
from hook_core.settings import user_file
from panel_app._notify.settings import PhoneSettings, digest, load_settings
from panel_app._notify.stored import note_trouble

app = typer.Typer(
    help="Get news, and answer prompts, on your phone.", no_args_is_help=True, rich_markup_mode=None
)


class _Failed(Exception):
    """A sample did not get through."""


@app.command()
def test() -> None:
    """Send a sample to each service, and say what failed."""
    from panel_app._notify.doctor import setting_problems
    from panel_app._notify.notifier import own_variables

    env = Environment.current()
    read_json(user_file(env))  # Its error names what is wrong with the file.
    problems = setting_problems(env)
    for problem in problems:
        console().print(f"✗ {visible(problem)}", style="red")
    settings = load_settings(env)
    if not (settings.urls or settings.phone):
        file = short_path(user_file(env), env.home)
        raise CommandError(
            f'nothing is set up. Add "notify": {{"urls": [...]}} to {file}, '
            "or run `claudenext notify setup`."
        )
    os.environ.clear()  # A proxy that only this shell knows must not make the sample pass.
    os.environ.update(own_variables(env))
    passed = [
        _try(env, f"URL {number}", digest(url), partial(_send_sample, url))
        for number, url in enumerate(settings.urls, 1)
    ]
    if phone := settings.phone:
        passed.append(_try(env, "Phone", phone.fingerprint, partial(_check, phone, settings.urls)))
    if problems or not all(passed):
        raise typer.Exit(1)


def _try(env: Environment, label: str, destination: str, attempt: Callable[[], str]) -> bool:
    try:
        console().print(f"✓ {label}: {attempt()}", style="green")
    except _Failed as error:
        console().print(f"✗ {label}: {error}.", style="red")
        note_trouble(env, destination, str(error))
        return False
    note_trouble(env, destination, "")
    return True


def _send_sample(url: str) -> str:
    from panel_app._model.message import Message
    from panel_app._notify.services import SendError, Service

    service = Service(url)
    try:
        service.send(Message("ClaudeNext test", "News of your sessions will arrive here."))
    except SendError as error:
        raise _Failed(str(error)) from None
    return f"{service.name} took the sample."


def _check(phone: PhoneSettings, urls: Sequence[str]) -> str:
    from panel_app._notify.phone import Ntfy, NtfyError, deny_alone, exposure

    ntfy = Ntfy(phone)
    try:
        ntfy.publish(secrets.token_hex(8), "ClaudeNext test", "Cards will arrive here.")
        ntfy.try_replies()
        unsafety = exposure(ntfy, urls)
    except NtfyError as error:
        raise _Failed(str(error)) from None
    if unsafety:
        raise _Failed(deny_alone(unsafety))
    return "the server took the sample, and this machine cannot read the topic."


@app.command()
def setup(
    server: Annotated[str, typer.Option(help="The ntfy server's address.")] = "",
    topic: Annotated[str, typer.Option(help="The topic that only your phone can read.")] = "",
    replies: Annotated[str, typer.Option(help="The topic for the buttons' answers.")] = "",
    local_server: Annotated[
        bool,
        typer.Option("--local-server", help="It runs on this machine, under another account."),
    ] = False,
) -> None:
    """Set up Allow and Deny buttons on your phone, through ntfy.

    It asks for whatever the options leave out.
    """
    from panel_app._notify.setup import set_up

    set_up(Environment.current(), PhoneSettings(server, topic, replies, local_server=local_server))
