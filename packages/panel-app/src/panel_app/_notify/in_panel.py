"""Notifications inside a running panel: the desk's, and the phone's cards."""

import time
from typing import TYPE_CHECKING

from hook_core.log import log_error
from panel_app._model.panel import Panel
from panel_app._notify.news import news_of
from panel_app._notify.outbox import Outbox
from panel_app._notify.settings import SECTION, Settings
from panel_app._notify.stored import load_approved_phone
from panel_app._notify.wording import compose

if TYPE_CHECKING:
    from panel_app._notify.phone import Phone

_SECONDS_BETWEEN_MESSAGES = 5
_SECONDS_BETWEEN_REVIVALS = 15


class Notifications:
    """Acts on what the panel has read. `step` is called after each of its looks."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._started = time.time()
        self._outbox = Outbox()
        self._revived = 0.0
        self._approved = load_approved_phone(panel.env)
        """Read at the start alone, so that no file can approve anything while the panel runs."""
        self._phone: Phone | None = None

    def step(self) -> None:
        now = time.time()
        section = self._panel.surroundings.config.user.get(SECTION.name, {})
        settings = SECTION.decode(section).values
        try:
            self._tell_desk(settings, now)
            self._keep_phone(settings)
            self._keep_notifier(settings, now)
        except Exception as error:
            log_error(self._panel.env, "the panel could not notify", error)

    def close(self) -> None:
        if self._phone:
            self._phone.close()

    def _tell_desk(self, settings: Settings, now: float) -> None:
        panel = self._panel
        news = [each for each in news_of(panel.summaries, settings) if each.since > self._started]
        if not settings.desk or panel.queue.view().paused:
            self._outbox.close(news, now)
        elif due := self._outbox.due(news, 0, now):
            self._outbox.close(due, now)
            self._outbox.quiet_until = now + _SECONDS_BETWEEN_MESSAGES
            panel.on_news(compose(due, panel.env.home, details=True))

    def _keep_phone(self, settings: Settings) -> None:
        if settings.phone and not self._phone:
            from panel_app._notify.phone import Phone

            self._phone = Phone(self._panel, self._approved)
        if self._phone:
            self._phone.configure(settings)

    def _keep_notifier(self, settings: Settings, now: float) -> None:
        """Hooks start it too, but none may come for hours."""
        is_time = now - self._revived > _SECONDS_BETWEEN_REVIVALS
        if settings.urls and is_time and any(each.client_pid for each in self._panel.summaries):
            from panel_app._notify.notifier import ensure_running

            self._revived = now
            ensure_running(self._panel.env)
