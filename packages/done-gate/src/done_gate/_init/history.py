"""The checks that have passed in a project's past sessions."""

import contextlib
import re
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path

from done_gate._events import Kind, Probe
from done_gate._init.manifests import Found
from done_gate._paths import is_within
from done_gate._replay.run import NotATranscript, files_in, replay_file
from hook_core.display import counted
from hook_core.masking import mask
from hook_core.transcript import Skipped

_LATEST_SESSIONS = 30
_LONGEST_FOLDER_NAME = 200
_FOR_ANY_MACHINE = re.compile(r"(?:(?:[\w.:@-][\w./:@=-]*|\./\.\.\.)(?: |$)){1,8}")
"""Plain words, with no absolute path, quotation or expansion."""


def used_checks(root: Path, history: Path) -> Iterator[Found]:
    """The most used whole check of each kind."""
    uses = Counter[tuple[Kind, str]]()
    for file in _sessions(root, history):
        with contextlib.suppress(NotATranscript, OSError):
            uses.update((each.check, each.command) for each in _probes(file) if _fits(each, root))
    kinds = set()
    for (kind, command), times in uses.most_common():
        if kind not in kinds:
            kinds.add(kind)
            yield Found(kind, command, f"passed {counted(times, 'time')} in your sessions")


def _sessions(root: Path, history: Path) -> list[Path]:
    """Claude Code names a project's folder after its path, with dashes for all other marks."""
    name = re.sub("[^A-Za-z0-9]", "-", str(root))[:_LONGEST_FOLDER_NAME]
    files = [file for folder in history.glob(f"{name}*") for file in files_in(folder)]
    return sorted(files, key=lambda file: file.stat().st_mtime)[-_LATEST_SESSIONS:]


def _probes(file: Path) -> list[Probe]:
    last_ending = deque(replay_file(file, Skipped()), maxlen=1)
    return [fact for each in last_ending for fact in each.facts if isinstance(fact, Probe)]


def _fits(probe: Probe, root: Path) -> bool:
    """The file that it goes into is shared, so it may hold no secret and no variable."""
    is_whole_pass = probe.outcome == "pass" and probe.scope == "whole" and probe.check != "run"
    command = probe.command
    is_plain = bool(_FOR_ANY_MACHINE.fullmatch(command)) and "=" not in command.split()[0]
    is_a_check = not command.startswith("git ")  # A commit's hooks run checks too.
    is_here = is_within(probe.folder, str(root))
    return is_whole_pass and is_plain and is_a_check and is_here and mask(command) == command
