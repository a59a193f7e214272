"""The `monitor` section of the user's `config.json` and of a project's `claudenext.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from hook_core.environment import Environment
from hook_core.settings import COUNT, FLAG, TEXTS, Section


@dataclass(frozen=True, slots=True)
class Settings:
    enabled: Annotated[bool, FLAG] = True
    max_wakes: Annotated[int, COUNT] = 5
    wake_on_good_news: Annotated[bool, FLAG] = False
    grace_seconds: Annotated[int, COUNT] = 60
    review_bots: Annotated[tuple[str, ...], TEXTS] = ()

    def listens_to(self, bot: str) -> bool:
        """Whether the user named this bot. GitHub writes `NAME[bot]` on its pages, `NAME` to us."""
        return _plain(bot) in map(_plain, self.review_bots)


def _plain(login: str) -> str:
    return login.lower().removeprefix("@").removesuffix("[bot]")


SECTION = Section("monitor", Settings)


def load_settings(env: Environment, project: Path) -> Settings:
    """The values alone. `SECTION.load` also says what was wrong with them."""
    return SECTION.load(env, project).values
