"""`claudenext notify setup`: from a server's address to a phone that is subscribed."""

import io
import secrets
import sys
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import segno
import typer

from hook_core.cli import CommandError, console
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.files import edit_json, make_private_dir
from hook_core.settings import user_file
from panel_app._notify.phone import ON_THIS_MACHINE, Ntfy, NtfyError, exposure, is_this_machine
from panel_app._notify.settings import PHONE_SECTION, SECTION, PhoneSettings, load_settings

_INTRODUCTION = """\
Your phone can answer a prompt that has waited. The server is sent the command or the edit, and
whoever runs it could allow the call, so choose one that you trust."""
_ACCESS = """
An agent that could read {topic} could press Allow itself. So everyone may write to that topic,
and only your phone's account may read it. Keep that password off this machine.

On a server of your own, run these there:

  ntfy user add phone
  ntfy access phone {topic} read-only
  ntfy access everyone {topic} write-only
  ntfy access everyone {replies} read-write

On a hosted one, reserve {topic} from your phone, so that everyone can publish to it and only
you can subscribe.
"""
_LAST_STEPS = """\
1. In the ntfy app, log in to the server with the phone's account.
2. Scan this code, or subscribe to {address}
3. Run `claudenext panel`, and allow its card "Use your phone".
4. Run `claudenext notify test`."""


def set_up(env: Environment, given: PhoneSettings) -> None:
    """Ask for what `given` lacks, check the server, and save. Raises `CommandError`."""
    out = console()
    out.print(_INTRODUCTION)
    phone = _completed(given)
    if not phone.local_server and is_this_machine(phone.server):
        advice = "If it runs under another account, add --local-server."
        raise CommandError(f"{_refusal(ON_THIS_MACHINE)} {advice}")
    out.print(_ACCESS.format(topic=phone.topic, replies=phone.replies))
    if not (given.server and given.topic):
        token = typer.prompt(
            "When that is done, press Enter, or paste a token if publishing needs one",
            default="",
            show_default=False,
            hide_input=sys.stdin.isatty(),
        )
        phone = _validated(replace(phone, token=token.strip()))
    try:
        _check(env, phone)
    except CommandError as error:
        if given.topic:
            raise
        # The topic that was offered is random, and the server has been set up for this one.
        raise CommandError(f"{error} When you try again, add --topic {phone.topic}") from None
    make_private_dir(env.state_dir)
    edit_json(user_file(env), lambda content: _store(content, phone), private=True)
    out.print("✓ This machine can publish to the topic, and cannot read it.", style="green")
    out.print(f"Saved in {short_path(user_file(env), env.home)}, with the topic as a URL for news.")
    print(_qr_code(phone))
    out.print(_LAST_STEPS.format(address=f"{phone.server}/{phone.topic}"))


def _completed(given: PhoneSettings) -> PhoneSettings:
    """There is no default server: the person chooses who sees their commands."""
    server = given.server or typer.prompt("The ntfy server's address")
    if "://" not in server:
        server = f"https://{server}"
    topic = given.topic or typer.prompt("Topic", default=f"claudenext-{secrets.token_hex(6)}")
    replies = given.replies or f"{topic}-replies"
    return _validated(replace(given, server=server.strip(), topic=topic.strip(), replies=replies))


def _validated(phone: PhoneSettings) -> PhoneSettings:
    loaded = PHONE_SECTION.decode(_as_json(phone))
    if loaded.problems:
        raise CommandError(f"{loaded.problems[0]}.")
    if phone.topic == phone.replies:
        raise CommandError("the replies need a topic of their own.")
    return loaded.values


def _check(env: Environment, phone: PhoneSettings) -> None:
    ntfy = Ntfy(phone)
    try:
        unsafety = exposure(ntfy, load_settings(env).urls)
        if not unsafety:
            ntfy.publish(secrets.token_hex(8), "ClaudeNext", "Cards will arrive here.")
            ntfy.try_replies()
    except NtfyError as error:
        raise CommandError(f"{error}. Nothing was saved.") from None
    if unsafety:
        raise CommandError(_refusal(unsafety))


def _refusal(unsafety: str) -> str:
    return f"{unsafety}, so an agent could approve itself. Nothing was saved."


def _store(content: dict[str, Any], phone: PhoneSettings) -> None:
    if not isinstance(content.get(SECTION.name), dict):
        content[SECTION.name] = {}
    section = content[SECTION.name]
    section["phone"] = _as_json(phone)
    urls = section.get("urls", [])
    urls = urls if isinstance(urls, list) else [urls]
    if not any(isinstance(url, str) and phone.is_on_topic(url) for url in urls):
        section["urls"] = [*urls, _apprise_url(phone)]


def _as_json(phone: PhoneSettings) -> dict[str, object]:
    keys: dict[str, object] = {"server": phone.server, "topic": phone.topic}
    keys["replies"] = phone.replies
    if phone.token:
        keys["token"] = phone.token
    if phone.local_server:
        keys["localServer"] = True
    return keys


def _apprise_url(phone: PhoneSettings) -> str:
    """`mode=private` keeps Apprise from ever taking the host for a topic on the public server."""
    server = urlsplit(phone.server)
    scheme = "ntfys" if server.scheme == "https" else "ntfy"
    login = f"&token={phone.token}" if phone.token else ""
    return f"{scheme}://{server.netloc}/{phone.topic}?mode=private{login}"


def _qr_code(phone: PhoneSettings) -> str:
    """The topic's own page. It holds no secret."""
    picture = io.StringIO()
    segno.make_qr(f"{phone.server}/{phone.topic}").terminal(picture, compact=True)
    return picture.getvalue()
