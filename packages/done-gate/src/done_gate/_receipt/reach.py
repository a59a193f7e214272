"""What one run of a check speaks for: its parts, its language and its checkout."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from done_gate._events import Probe
from done_gate._paths import fits, is_within, language, own_language, relative, without_test_folder
from done_gate._probes.checks import suite_words, task_words
from done_gate._probes.reach import reruns
from done_gate._receipt.parts import Part, Parts

_UNKNOWN_FROM_HERE = re.compile(r"(?:^|/)[^/]*[$`~].*")
"""The rest of a path from its first variable, as in `/shop/packages/$name`."""


class Reach(NamedTuple):
    """Where a run looked."""

    checkout: str
    language: str
    parts: tuple[Part, ...]
    """Those in which it was started, or at which it was pointed."""
    roots: tuple[str, ...]
    """The folders or files that it ran."""
    packages: tuple[str, ...]
    vague: bool
    """Its place is a variable or a container's path, so it may be anywhere under `roots`."""

    def holds(self, path: str, part: Part) -> bool:
        """`part` is the one that the path is in."""
        roots = [root for root in self.roots if _is_under(path, root)]
        if not (roots and self.packages):
            return bool(roots)
        if part.guessed or is_within(roots[0], part.folder):
            # With no manifest to go by, any folder on the way may be the package.
            folders = path.split("/")[1:-1]
            is_named = any(_is_package(each, name) for each in folders for name in self.packages)
            return is_named or part.name in self.packages
        return part in self.parts

    def speaks(self, path: str) -> bool:
        """Whether the file is in the run's language, or in none that needs checks of its own."""
        return not self.language or own_language(path) in ("", self.language)


def folder_of(probe: Probe, root: str) -> str:
    """The folder that a probe is a run of, as far as it is known."""
    return without_test_folder(_UNKNOWN_FROM_HERE.sub("", probe.folder or root))


def reach_of(probe: Probe, parts: Parts, root: str) -> Reach:
    folder = folder_of(probe, root)
    roots = tuple(map(without_test_folder, probe.targets)) or (folder,)
    # A runner in a container is given that container's paths.
    is_mapped = not all(parts.of(each).folder for each in roots)
    if is_mapped:
        roots = (folder,)
    named = [part for name in probe.packages for part in _parts_named(name, parts, folder)]
    started_in = named or [parts.of(each) for each in roots]
    return Reach(
        checkout=parts.of(roots[0]).checkout,
        language=probe.language,
        parts=tuple(dict.fromkeys(started_in)),
        roots=roots,
        packages=probe.packages,
        vague=is_mapped or bool(_UNKNOWN_FROM_HERE.search(probe.folder)),
    )


def _is_under(path: str, root: str) -> bool:
    """`cart/*` is Go's way to name one folder without those below it."""
    return fits(path, root) if "*" in root else is_within(path, root)


def _parts_named(package: str, parts: Parts, folder: str) -> list[Part]:
    """By the name in a manifest, or failing that by a folder's path or name. It may be a glob."""
    pattern = package.removeprefix("./").strip(".^{}").rstrip("/")
    near = [part for part in parts.recorded.values() if part.checkout == parts.of(folder).checkout]
    by_name = [part for part in near if part.name and fnmatchcase(part.name, pattern)]
    return by_name or [
        part
        for part in near
        if fnmatchcase(f"{relative(part.folder, folder)}/", f"{pattern}/*")
        or _is_package(part.folder.rpartition("/")[2], package)
        or _is_package(part.name.rpartition("/")[2], package)
    ]


def _is_package(folder_name: str, package: str) -> bool:
    """`core` may be `core`, `shop-core`, `@shop/core` or `:core`."""
    last = re.split("[/:]", package.rstrip("/."))[-1]
    return last == folder_name or last.endswith((f"-{folder_name}", f"_{folder_name}"))


class Run(NamedTuple):
    """A probe of a check, set against the code as it is now."""

    place: int
    probe: Probe
    suite: tuple[str, str, str]
    """What the runs of one and the same check have in common: its kind, command and folder."""
    reach: Reach
    filtered: bool
    """It left out some of what is under its roots."""
    present: bool = False
    """Nothing that bears on it differs from when it ran."""

    @property
    def is_narrow(self) -> bool:
        """Whether it picked some tests, by a filter or by their files."""
        return self.filtered or any(map(language, self.reach.roots))

    def is_of(self, kind: str) -> bool:
        """Whether it speaks for or against a kind of check. `checks` stands for any."""
        if kind in ("checks", self.probe.check):
            return True
        return kind in self.probe.also and self.probe.outcome not in ("fail", "empty")

    def covers(self, path: str, part: Part) -> bool:
        """Whether a pass of this run checks a changed file."""
        reach = self.reach
        if self.is_narrow or reach.vague or part.checkout != reach.checkout:
            return False
        # `go test ./...` stops at a module inside.
        if reach.language == "go" and not part.guessed and part not in reach.parts:
            return False
        # A task that shows which parts it goes into has not run the others.
        entered = [folder for folder in self.probe.entered if folder != self.probe.folder]
        if (
            entered
            and part not in reach.parts
            and not any(is_within(path, each) for each in entered)
        ):
            return False
        return reach.speaks(path) and reach.holds(path or part.folder, part)

    def repeats(self, other: "Run") -> bool:
        """Whether this run does all that the other did, or at least the tests that failed there."""
        if self.suite == other.suite:
            return True
        if self.reach.checkout != other.reach.checkout or not _is_same_check(self, other):
            return False
        if _reruns_the_failed(self, other):
            return True
        return _is_same_task(self.probe, other.probe) and _is_as_wide(self, other)


def is_filtered(probe: Probe) -> bool:
    if probe.filters or probe.excluded:
        return True
    says_how = probe.targets or probe.packages
    return probe.scope == "part" and not says_how


def _is_same_check(run: Run, other: Run) -> bool:
    ours, theirs = run.probe, other.probe
    if ours.language and theirs.language and ours.language != theirs.language:
        return False
    if ours.check != theirs.check:
        # A task called `lint` or `build` only may check types. A compiler or `make check` does.
        is_sure = not ours.task or ours.check == "test"
        return theirs.check in ours.also and is_sure
    # Two linters find different faults, and Vitest runs other tests than Playwright.
    tools_differ = ours.runner and theirs.runner and ours.runner != theirs.runner
    tools_matter = ours.check in ("lint", "types") or ours.language == "js"
    return not (tools_differ and tools_matter)


def _is_same_task(ours: Probe, theirs: Probe) -> bool:
    """`test:unit` says nothing of `test:e2e`, nor of `test`. `test:all` speaks for each."""
    own, other = suite_words(ours.task), suite_words(theirs.task)
    if not own:
        return not other or bool(task_words(ours.task) & {"all", "ci", "full"})
    return all(word in theirs.command.lower() for word in own)


def _is_as_wide(run: Run, other: Run) -> bool:
    ours, theirs = run.probe, other.probe
    if run.filtered:
        has_a_filter = ours.filters or ours.excluded
        if not has_a_filter or (ours.filters, ours.excluded) != (theirs.filters, theirs.excluded):
            return False
    if ours.packages and not (theirs.packages and set(theirs.packages) <= set(ours.packages)):
        return False
    return all(any(_is_under(root, own) for own in run.reach.roots) for root in other.reach.roots)


def _reruns_the_failed(run: Run, other: Run) -> bool:
    """Another task may not hold those tests at all, unless a filter has found them in it."""
    ours, theirs = run.probe, other.probe
    is_same_suite = bool(ours.filters or ours.targets) or _is_same_task(ours, theirs)
    return ours.check == theirs.check and is_same_suite and reruns(ours, theirs)
