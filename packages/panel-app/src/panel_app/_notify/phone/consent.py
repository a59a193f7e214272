"""Which server gets the cards. An edit of config.json must not be enough to choose it."""

from hook_core.display import short_path
from hook_core.settings import user_file
from panel_app._model.entry import Entry
from panel_app._model.panel import Panel
from panel_app._notify.settings import PhoneSettings
from panel_app._notify.stored import save_approved_phone
from panel_app._wire.messages import Note, Request

_WHAT_IT_MEANS = Note(
    explanation="Sends waiting cards to this ntfy server, and takes answers from it.",
    reasoning="",
    risk="Whoever runs it, or can read the topic, can allow calls on this machine.",
    risk_level="HIGH",  # Such a card takes a second key, so a stray Enter cannot say yes.
)


class Consent:
    """The phone settings in force, which change only when the person says yes on a card."""

    def __init__(self, panel: Panel, approved: str) -> None:
        self._panel = panel
        self._approved = approved
        self._asked_about: PhoneSettings | None = None
        self._card: Entry | None = None
        self._in_force: PhoneSettings | None = None

    def in_force(self, wanted: PhoneSettings | None) -> PhoneSettings | None:
        """The settings to use, given those in the file. Switching the phone off needs no yes."""
        self._take_answer()
        if wanted != self._asked_about:
            self.withdraw()
        if wanted is None or wanted.fingerprint == self._approved:
            self._in_force = wanted
        elif self._asked_about is None:
            self._card = self._panel.admit(self._question(wanted))
            self._asked_about = wanted if self._card else None
        return self._in_force

    def is_own(self, entry: Entry) -> bool:
        return entry is self._card

    def withdraw(self) -> None:
        if self._card:
            self._panel.queue.withdraw(self._card)
        self._card = self._asked_about = None

    def _take_answer(self) -> None:
        if not (self._card and self._card.answer and self._asked_about):
            return
        decision, self._card = self._card.answer.decision, None
        if decision == "allow":
            self._approved = self._asked_about.fingerprint
            save_approved_phone(self._panel.env, self._approved)
        elif self._panel.queue.view().paused:  # Nobody said no, so it is asked again.
            self._asked_about = None

    def _question(self, wanted: PhoneSettings) -> Request:
        env = self._panel.env
        shown = {"server": wanted.server, "topic": wanted.topic, "replies": wanted.replies}
        vouched = {"localServer": True} if wanted.local_server else {}
        file = short_path(user_file(env), env.home)
        return Request(
            "your phone",
            {**shown, **vouched},
            cwd=str(env.state_dir),
            reason=f'"notify.phone" in {file} is new. Allow it only if you set it yourself.',
            note=_WHAT_IT_MEANS,
        )
