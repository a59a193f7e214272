"""The `monitor` section of the user's `config.json` and of a project's `claudenext.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from hook_core.environment import Environment
from hook_core.settings import COUNT, FLAG, Section


@dataclass(frozen=True, slots=True)
class Settings:
    enabled: Annotated[bool, FLAG] = True
    max_wakes: Annotated[int, COUNT] = 5
    wake_on_good_news: Annotated[bool, FLAG] = False
    grace_seconds: Annotated[int, COUNT] = 60


SECTION = Section("monitor", Settings)


def load_settings(env: Environment, project: Path) -> Settings:
    """The values alone. `SECTION.load` also says what was wrong with them."""
    return SECTION.load(env, project).values
