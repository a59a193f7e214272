"""What can go wrong with a step, and how grave that is."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple


class RiskLevel(StrEnum):
    """How much thought a call deserves before it is allowed."""

    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"

    @property
    def rank(self) -> int:
        return list(RiskLevel).index(self)


class Risk(NamedTuple):
    """A level, and the sentence that says why."""

    level: RiskLevel
    text: str


_low, _medium, _high = (partial(Risk, level) for level in RiskLevel)

NONE = _low("It changes nothing.")
ROUTINE = _low("It runs the project's own code or tools.")
UNDOABLE = _low("The change is local and easy to undo.")
LOOKS_UP = _medium("It uses the network, with your account, to read.")
CHANGES = _medium("It changes files in the project.")
REFORMATS = _medium("It rewrites files in place.")
HISTORY = _medium("It changes your branch or working tree.")
DELETES = _medium("Deleted files do not go to the trash.")
SCRATCH = _medium("It changes files outside the project, in a temporary folder.")
ELSEWHERE = _medium("It may run code or change files outside the project.")
NETWORK = _medium("It uses the network, and a request can carry data out.")
LOCAL = _medium("It talks to a server on this machine.")
UNPLACED = _medium("The path may lie outside the project.")
INSTALLS = _medium("Packages come from the network and can run code as they install.")
SHARES = _medium("It goes over the network, and other people will see it.")
OPAQUE = _medium("The code that it runs can do anything that you can.")
UNKNOWN = _medium("What an unknown command does cannot be judged, so read it yourself.")
PROCESSES = _medium("It starts or stops programs, which may lose their unsaved work.")
SECRETS = _medium("Credentials may end up in the conversation.")
KEYS = _medium("That file holds credentials, and git seldom has a copy.")
DESTROYS = _high("What is deleted cannot be brought back.")
DISCARDS = _high("Work that git has no other copy of is lost.")
SWEEPING = _high("It changes every file in the project, git's own included.")
OUTSIDE = _high("It changes files outside the project.")
PROTECTED = _high("That path controls what runs later, or what the agent may do.")
UPLOADS = _high("Data leaves this machine over the network.")
LEAKS = _high("The same line reads credentials and uses the network.")
ROOT = _high("As root it can change anything on this machine.")
REWRITES = _high("It overwrites the remote's history, other people's commits included.")
BLIND = _high("Code that nobody has read runs with your rights.")
REMOTE = _high("It changes another system over the network, perhaps for good.")
SYSTEM = _high("It changes this machine beyond the project.")
