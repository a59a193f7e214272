"""The lines about notifications in `claudenext doctor`. It sends nothing, and shows no URL."""

import time
from collections.abc import Iterator

from hook_core.config import load_config
from hook_core.display import age, counted
from hook_core.environment import Environment
from hook_core.hooks import Finding
from panel_app._notify.settings import PHONE_SECTION, SECTION, PhoneSettings, digest
from panel_app._notify.stored import Trouble, last_trouble, load_approved_phone
from panel_app._wire.presence import running_panel

_SUBJECT = "notify"
_TEST = "Run `claudenext notify test`."


def setting_problems(env: Environment) -> list[str]:
    loaded = SECTION.load(env, env.project_dir)
    problems = [*loaded.unknown, *loaded.refused]
    match load_config(env).user.get(SECTION.name):
        case {"phone": dict(phone)}:
            problems += PHONE_SECTION.decode(phone).problems
    return problems


def diagnose(env: Environment) -> Iterator[Finding]:
    for problem in setting_problems(env):
        yield Finding(_SUBJECT, "problem", problem, "Mend or remove it.")
    settings = SECTION.load(env).values
    troubles = [last_trouble(env, digest(url)) for url in settings.urls]
    for number, trouble in enumerate(troubles, 1):
        if trouble:
            yield Finding(_SUBJECT, "problem", f"URL {number} {_failed(trouble)}", _TEST)
    if settings.urls and not any(troubles):
        services = counted(len(settings.urls), "service")
        yield Finding(_SUBJECT, "ok", f"sent to {services} after {settings.after_seconds:g} s")
    if settings.phone:
        yield _of_phone(env, settings.phone)


def _of_phone(env: Environment, phone: PhoneSettings) -> Finding:
    if trouble := last_trouble(env, phone.fingerprint):
        return Finding("phone", "problem", _failed(trouble), _TEST)
    if not running_panel(env):
        return Finding("phone", "note", "it answers only beside a panel", "Run `claudenext panel`.")
    if load_approved_phone(env) != phone.fingerprint:
        fix = "Allow the card in the panel. It asks again when it is restarted."
        return Finding("phone", "note", "its settings have not had a yes in the panel", fix)
    return Finding("phone", "ok", "cards that wait are sent to it")


def _failed(trouble: Trouble) -> str:
    since = age(time.time() - trouble.at)
    when = "just now" if since == "now" else f"{since} ago"
    return f"failed {when}: {trouble.cause}"
