"""How far a run reaches: what it was limited to, and whether it takes in the tests that failed."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from done_gate._events import Probe
from done_gate._paths import is_within
from done_gate._probes.checks import suite_words
from hook_core.programs import Description, Selection, describe_words
from hook_core.shell import Word

_WHOLE_FOLDERS = frozenset({"test", "tests", "spec", "specs", "src", "__tests__"})
_PLACE = re.compile(r"(?P<place>.+?)(?:::| > |:\d+:\d+ \u203a |\[\d|:\d+$)|(?P<file>\S+/\S+\.\w+$)")
"""The file or the package that a failure's name starts with, in each runner's style."""
_BETWEEN_NAMES = re.compile(r" [>\u203a] ")
_PICKS_PACKAGES = re.compile(r"[\[$`]")
"""It does not say which, as with `...[origin/main]` and `$name`."""
_REPEATS = re.compile(r"[*+?{]")
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_MOST_REPEATS = 3
_RERUNS_FAILURES = frozenset({"--lf", "--last-failed", "--only-failures"})


class Limits(NamedTuple):
    """What a run was limited to. `Probe` describes the fields."""

    targets: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    def narrows(self, folder: str) -> bool:
        """Whether the run is less than one of the whole folder, or of the tests' usual place."""
        whole = {f"{folder}/{name}" for name in _WHOLE_FOLDERS}
        some_files = not whole.issuperset(self.targets)
        return some_files or bool(self.packages or self.filters or self.excluded)


def absolute(path: str, folder: str) -> str:
    """A path that starts at a variable or the home folder keeps that start."""
    joined = path if path.startswith(("$", "~")) else posixpath.join(folder, path)
    if not joined.startswith(("$", "~")):
        return posixpath.normpath(joined)
    start, slash, rest = joined.partition("/")
    rest = posixpath.normpath(rest)
    return f"{start}/{rest}" if slash and rest != "." else start


def limits_of(selections: Sequence[Selection], folder: str) -> Limits:
    """From the selections of a check and of its launchers, which start in `folder`."""
    paths = [absolute(path, folder) for each in selections for path in each.paths]
    packages = [name for each in selections for name in each.packages]
    unnamed = [name for name in packages if _PICKS_PACKAGES.search(name)]
    return Limits(
        targets=() if folder in paths else tuple(paths),
        packages=() if unnamed else tuple(packages),
        filters=(*(name for each in selections for name in each.names), *unnamed),
        excluded=tuple(name for each in selections for name in each.excluded),
    )


def passed_on_by_script(found: Description) -> Selection:
    """A script's arguments are read as a task's, since we cannot see the runner behind either."""
    arguments = found.arguments
    if found.script in arguments:
        arguments = arguments[arguments.index(found.script) + 1 :]
    telling = [word for word in arguments if word.text.startswith("-") or suite_words(word.text)]
    task = [Word(text, text) for text in ("make", "test", "--")]
    return describe_words([*task, *telling]).selection if telling else Selection()


def reruns(later: Probe, failed: Probe) -> bool:
    """Whether a later run surely took in each of the tests that failed in an earlier one."""
    all_are_named = failed.failures and failed.failed <= len(failed.failures)
    return bool(all_are_named) and all(_takes_in(later, failed, name) for name in failed.failures)


def _takes_in(later: Probe, failed: Probe, test: str) -> bool:
    newly_excluded = [each for each in later.excluded if each not in failed.excluded]
    # A marker or a package that is left out does not show in the test's name.
    if any(_mentions(each, test) or not _is_a_name(each) for each in newly_excluded):
        return False
    new_filters = [each for each in later.filters if each not in failed.filters]
    # Go's filters do not see the package.
    name = test.rpartition("::")[2] if failed.language == "go" else test
    is_named = any(_selects(each, name) for each in new_filters)
    if new_filters and not is_named:
        return False
    is_there = _is_in_reach(later, failed, test)
    return is_named if is_there is None else is_there


def _is_a_name(excluded: str) -> bool:
    return "test" in excluded.lower()


def _mentions(excluded: str, test: str) -> bool:
    return _selects(excluded, test) or test in excluded


def _selects(pattern: str, test: str) -> bool:
    """Whether a filter fits the test's name, as plain text or as a regular expression."""
    if pattern in _RERUNS_FAILURES:
        return True
    name = _BETWEEN_NAMES.sub(" ", test)
    if any(text in name for text in pattern.split(" or ")):
        return True
    if len(_REPEATS.findall(pattern)) > _MOST_REPEATS or _REPEATED_GROUP.search(pattern):
        return False  # It could take for ever to match.
    own = name.rpartition("::")[2]
    parent = own.partition("/")[0]  # Go runs a test's subtests with it.
    try:
        return any(re.search(pattern, each) for each in (own, parent))
    except re.error:
        return False


def _is_in_reach(later: Probe, failed: Probe, test: str) -> bool | None:
    """Whether the test lies in the later run's folders and packages. None when nothing tells."""
    roots = later.targets or (later.folder,)
    if not any(is_within(root, failed.folder) or is_within(failed.folder, root) for root in roots):
        return False
    match = _PLACE.match(test)
    place = (match["place"] or match["file"]) if match else ""
    has_its_packages = failed.packages and set(failed.packages) <= set(later.packages)
    if later.packages and not has_its_packages and place not in later.packages:
        return None
    if all(_is_under(old, roots) for old in failed.targets or (failed.folder,)):
        return True
    if failed.language == "go" and place:
        return _holds_go_package(roots, failed.folder, place)
    if "." in place:
        # A runner may name the file from the project's root, and not from its own folder.
        is_a_target = any(root.endswith(f"/{place}") for root in roots)
        return is_a_target or _is_under(absolute(place, failed.folder), roots)
    return None


def _is_under(path: str, roots: Sequence[str]) -> bool:
    return any(is_within(path, root) or fnmatchcase(path, root) for root in roots)


def _holds_go_package(roots: Sequence[str], module: str, package: str) -> bool | None:
    """An import path ends with the package's folder in its module."""
    for root in roots:
        folder = root.removeprefix(module)
        if folder == "/*":
            return None  # We do not know the module's own name.
        if folder.endswith("/*") and f"{package}/*".endswith(folder):
            return True
        if f"{folder}/" in f"{package}/":
            return True
    return False
