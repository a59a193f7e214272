"""From a command's words to the paths that they may name."""

import glob

from hook_core._patterns import regex
from hook_core.permissions.judging._scene import Scene, Target
from hook_core.programs import describe
from hook_core.shell import Command, Word

MOST_PATHS = 3000
LONGEST_PATH = 4096
_MOST_MATCHES = 500
_MOST_FOLDERS = 16
_EXPANSION = regex(r"\$(?:\{(\w+)\}|(\w+)|\(([^()]{1,60})\))|`([^`]{1,60})`")
"""A variable or a substitution, with its name or its command in one of the groups."""
_GIT_FOLDER = regex(r"git rev-parse --[\w-]*git[\w-]*-dir")


class Locator:
    """Finds the paths of one line, up to `MOST_PATHS` of them."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._paths_left = MOST_PATHS

    @property
    def is_exhausted(self) -> bool:
        return self._paths_left < 0

    def folders(self, command: Command) -> tuple[list[str], bool]:
        """Where the command may run, and whether that is all."""
        folders, complete = [self._scene.cwd], True
        for move in command.moves:
            if move.target is None:
                complete = False
                continue
            targets, known = self.targets(move.target, folders)
            is_anchored = move.target.text.startswith(("/", "~", "./", "../"))
            may_be_on_cdpath = self._scene.cdpath and not is_anchored
            reached = [target.path for target in targets]
            folders = list(dict.fromkeys(reached if move.certain and known else folders + reached))
            if not known or may_be_on_cdpath or len(folders) > _MOST_FOLDERS:
                complete = False
            del folders[_MOST_FOLDERS:]
        return folders, complete

    def working_folders(self, command: Command, folders: list[str]) -> list[str]:
        """Where the program works from `folders`, once it has obeyed options such as `-C`."""
        for folder in describe(command).folders:
            folders = [target.path for target in self.targets(folder, folders)[0]]
        return folders

    def targets(self, word: Word, folders: list[str]) -> tuple[list[Target], bool]:
        """The paths that a word may name, and whether that is all."""
        self._paths_left -= len(folders)
        if len(word.text) > LONGEST_PATH or self.is_exhausted:
            return [], False
        found, complete = [], word.known
        for folder in folders:
            start, cut = self._start(word, folder)
            found.append(self._scene.locate(start + word.text[cut:], folder))
            if word.pattern:
                matches, all_found = self._matches(glob.escape(start) + word.pattern[cut:], folder)
                found += matches
                complete &= all_found
        return found, complete

    def _start(self, word: Word, folder: str) -> tuple[str, int]:
        """What a leading `~`, variable or substitution stands for, and how long it is."""
        match = None if word.known else _EXPANSION.match(word.text)
        if match and (meant := self._usual_value(match[match.lastindex or 0], folder)):
            return meant, match.end()
        return (self._scene.home, 1) if word.home else ("", 0)

    def _usual_value(self, expansion: str, folder: str) -> str:
        """The folder that a well-known variable or command gives. Empty for any other."""
        scene = self._scene
        match expansion:
            case "HOME":
                return scene.home
            case "PWD" | "pwd":
                return folder
            case "CLAUDE_PROJECT_DIR":
                return scene.project
            case "CLAUDE_CONFIG_DIR":
                return scene.config_dir
            case "CLAUDENEXT_HOME":
                return scene.state_dir
            case "git rev-parse --show-toplevel":
                return (scene.disk.checkout(folder) or [folder])[0]
            case "git rev-parse --git-path hooks":
                return f"{folder}/.git/hooks"
        return f"{folder}/.git" if _GIT_FOLDER.fullmatch(expansion) else ""

    def _matches(self, pattern: str, folder: str) -> tuple[list[Target], bool]:
        if not pattern.startswith("/"):
            pattern = f"{glob.escape(folder)}/{pattern}"
        paths = self._scene.disk.expand(pattern)
        if paths is None:
            return [], False
        self._paths_left -= min(len(paths), _MOST_MATCHES)
        return list(map(self._scene.locate, paths[:_MOST_MATCHES])), len(paths) <= _MOST_MATCHES


def is_absolute(word: Word) -> bool:
    """Whether it names the same path from every folder."""
    return word.home or word.text.startswith("/")
