"""The notifier: `python -m panel_app._notify.away STATE_FOLDER`.

It follows the ledgers, and sends what still holds after the wait. A hook or the panel starts it,
and it ends when no session is live and nothing is left to send.
"""

import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hook_core.environment import Environment
from hook_core.log import log_error
from hook_core.overview import Need, Overview, State, Summary
from panel_app._notify import stored
from panel_app._notify.ended import JustEnded
from panel_app._notify.news import News, news_of
from panel_app._notify.notifier import as_the_only_one
from panel_app._notify.outbox import Outbox
from panel_app._notify.settings import Settings, digest, load_settings
from panel_app._notify.wording import compose
from panel_app._wire.presence import running_panel

SECONDS_BETWEEN_MESSAGES = 10
SECONDS_BEFORE_RETRIES = (10, 60, 300)
_SECONDS_BETWEEN_LOOKS = 1
_IDLE_LOOKS = 3
"""The hook that starts the notifier may not have written its row yet."""


class Destination:
    """One URL, with what it has been told and how it has failed."""

    def __init__(self, env: Environment, url: str) -> None:
        self._env = env
        self._url = url
        self._name = digest(url)
        self._outbox = Outbox(stored.load_told(env, self._name))
        self._failures = 0

    def tell(self, news: Sequence[News], settings: Settings, now: float) -> bool:
        """Send what is due. Returns whether anything was waiting."""
        if self._gets_cards(settings):
            news = [piece for piece in news if not _has_a_card(piece)]
        if due := self._outbox.due(news, settings.after_seconds, now):
            self._deliver(due, settings, now)
        return bool(self._outbox.waiting(news, settings.after_seconds, now))

    def _deliver(self, due: Sequence[News], settings: Settings, now: float) -> None:
        from panel_app._notify.services import SendError, Service  # Apprise is large.

        service = Service(self._url)
        try:
            service.send(compose(due, self._env.home, details=settings.details))
        except SendError as error:
            stored.note_trouble(self._env, self._name, str(error))
            if self._failures < len(SECONDS_BEFORE_RETRIES):
                self._outbox.quiet_until = now + SECONDS_BEFORE_RETRIES[self._failures]
                self._failures += 1
                return
        else:
            stored.note_trouble(self._env, self._name, "")
        self._failures = 0
        self._outbox.quiet_until = now + SECONDS_BETWEEN_MESSAGES
        self._outbox.close(due, now)
        stored.save_told(self._env, self._name, self._outbox.told)

    def _gets_cards(self, settings: Settings) -> bool:
        """Whether a panel sends its cards to this very topic."""
        phone = settings.phone
        if not (phone and phone.is_on_topic(self._url) and running_panel(self._env)):
            return False
        return stored.load_approved_phone(self._env) == phone.fingerprint


def _has_a_card(piece: News) -> bool:
    return piece.kind == Need.PERMISSION and all(wait.has_card for wait in piece.session.waiting)


class Notifier:
    """Follows the sessions, and tells every destination."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._overview = Overview(env)
        self._just_ended = JustEnded(env)
        self._destinations: dict[str, Destination] = {}

    def step(self, now: float) -> bool:
        """Look once, and send what is due. Returns whether there may be more to send."""
        settings = load_settings(self._env)
        self._destinations = {
            url: self._destinations.get(url) or Destination(self._env, url) for url in settings.urls
        }
        if not self._destinations:
            return False
        listed = self._overview.read()
        news = news_of([*listed, *self._just_ended.beside(listed, now)], settings)
        return (bool(news) and self._tell_all(news, settings, now)) or any(map(_is_live, listed))

    def _tell_all(self, news: Sequence[News], settings: Settings, now: float) -> bool:
        """All at once, so that a slow service does not hold the message back from the rest."""
        destinations = self._destinations.values()
        with ThreadPoolExecutor(len(destinations)) as pool:
            return any(list(pool.map(lambda each: each.tell(news, settings, now), destinations)))


def _is_live(session: Summary) -> bool:
    return session.state != State.ENDED


def main(state_dir: str) -> None:
    env = Environment({**Environment.current().variables, "CLAUDENEXT_HOME": state_dir}, Path("/"))
    try:
        with as_the_only_one(env) as is_the_only_one:
            if is_the_only_one:
                _run(Notifier(env))
    except Exception as error:
        log_error(env, "the notifier failed", error)


def _run(notifier: Notifier) -> None:
    idle_looks = 0
    while idle_looks < _IDLE_LOOKS:
        is_installed = os.path.exists(sys.executable)
        idle_looks = 0 if is_installed and notifier.step(time.time()) else idle_looks + 1
        time.sleep(_SECONDS_BETWEEN_LOOKS)


if __name__ == "__main__":
    main(*sys.argv[1:])
