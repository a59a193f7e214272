"""A command line as a list of steps: its checks, its writes and everything between."""

import functools
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from done_gate._probes.effects import (
    GIT_READERS,
    READERS,
    Effect,
    effects_of,
    git_words,
    is_formatter,
)
from done_gate._probes.recognise import (
    Argv,
    Check,
    declared,
    program,
    recognise,
    script_check,
    unwrap,
)
from done_gate._settings import Named
from hook_core.shell import Command, Redirect, parse

_QUOTED = re.compile(r"""'[^']*+'|"(?:[^"\\$`]++|\\.|\$(?!\())*+"|\d?>(?:&\d| ?/dev/null)|\\.""")
_STARTS = re.compile(r"[;&|\n()`]\s*+([^\s;&|()]+)(?: +([^\s;&|()]+))?")
_MAY_ACT = re.compile(r">|\s-[A-Za-z]{0,3}i\b(?<!grep -i)|--in-place|-exec|-delete")
_QUIET = READERS - {"tee", "xargs", "gh", "source", ".", "command"}
_GIT_QUIET = GIT_READERS - {"commit", "push"}
_BRINGS_COMMITS = frozenset("pull merge rebase cherry-pick switch checkout reset am".split())
_CHORES = frozenset(
    """rm cp mv ln touch git tar unzip zip brew apt apt-get pip pip3 patch perl trash rmdir wget
    code cursor claude rsync scp kubectl""".split()
)
_UPKEEP = frozenset(
    """install i ci add remove uninstall update upgrade sync lock get mod doc env list ls view info
    why outdated version --version tree init new publish pack tasks trust use search clean show
    metadata audit link config whoami pull login ps logs""".split()
)


class Step(NamedTuple):
    argv: Argv
    """Behind its launchers."""
    shown: str
    """As one would type it again: with its launchers, without pipes and redirects."""
    folder: str
    before: str
    after: str
    """The operator that follows its pipeline."""
    pipe: tuple[Argv, ...] = ()
    """What its output goes through."""
    log: str = ""
    """The file that its output goes to."""
    sure: bool = True
    """Its status counts as the line's would: it is in no loop, branch or substitution."""
    checks: tuple[Check, ...] = ()
    effects: tuple[Effect, ...] = ()
    formats: bool = False

    @property
    def git(self) -> str:
        """git's subcommand. Empty for any other program."""
        return git_words(self.argv)[0] if self.argv[:1] == ("git",) else ""

    @property
    def brings_commits(self) -> bool:
        """Whether it may put other commits' content in the working tree, as a merge does."""
        starts_branch = self.git in ("checkout", "switch") and self.argv[-2] in ("-b", "-c")
        return self.git in _BRINGS_COMMITS and not starts_branch

    @property
    def opaque(self) -> bool:
        """Whether it runs a program or a script of which we know nothing."""
        if self.checks or self.formats or not self.argv:
            return False
        return not (self.argv[0] in READERS or self.argv[0] == "git" or self.edits_itself)

    @property
    def edits_itself(self) -> bool:
        return bool(self.effects) and not self.log

    @property
    def runs(self) -> bool:
        """Whether it may be trying the code out."""
        return self.opaque and self.argv[0] not in _CHORES and _UPKEEP.isdisjoint(self.argv[1:3])

    @property
    def may_write(self) -> bool:
        """Whether it may change code other than as a check or a formatter does."""
        if self.argv[:1] == ("git",):
            return git_words(self.argv)[0] not in GIT_READERS
        return self.opaque or bool(self.effects) or self.argv[:1] in (("source",), (".",))


def only_looks(line: str) -> bool:
    """A quick yes for the commonest lines, which spares parsing them. No means nothing."""
    if len(line) > 10_000:
        return False
    bare = _QUOTED.sub("_", line)
    return not _MAY_ACT.search(bare) and all(
        name in _QUIET or (name == "git" and second in _GIT_QUIET)
        for name, second in _STARTS.findall(";" + bare)
    )


def read_line(line: str, cwd: str, named: Named = ()) -> tuple[Step, ...]:
    return _read(line, cwd, named) if len(line) > 2000 else _cached(line, cwd, named)


def _read(line: str, cwd: str, named: Named) -> tuple[Step, ...]:
    leaves = list(_leaves(parse(line).commands, None))
    return tuple(_step(leaves, index, cwd, named) for index in range(len(leaves)))


_cached = functools.lru_cache(maxsize=512)(_read)

_Leaf = tuple[Command, Command]


def _leaves(commands: Sequence[Command], outer: Command | None) -> Iterator[_Leaf]:
    """Each innermost command, with the outermost wrapper that runs it and nothing else."""
    for command in commands:
        if command.inner:
            alone = len(command.inner) == 1 and command.name not in ("find", "xargs")
            yield from _leaves(command.inner, (outer or command) if alone else None)
        else:
            yield command, outer or command


def _step(leaves: list[_Leaf], index: int, cwd: str, named: Named) -> Step:
    command, outer = leaves[index]
    end = index
    while end + 1 < len(leaves) and (leaves[end][0].piped or leaves[end][0].after == "|"):
        end += 1
    pipe = [c for c, _ in leaves[index + 1 : end + 1] if c.before == "|"]
    folder, argv = _folder(command, cwd), unwrap(tuple(command.argv))
    script = next((r.target.text for r in command.redirects if r.kind == "text"), None)
    log = next((r.target.text for r in command.redirects if _writes_output(r)), "")
    checks = _checks(command, outer, argv, named, folder)
    effects = effects_of(argv, script or "") if argv and not checks else []
    if log and log != "/dev/null" and not checks:
        whole = argv == ("cat",) and ">>" not in command.text
        effects.append(Effect("create" if whole else "edit", (log,), script if whole else None))
    return Step(
        argv=argv,
        shown=_shown(outer),
        folder=folder,
        before=command.before,
        after=leaves[end][0].after,
        pipe=tuple(tuple(c.argv) or ("",) for c in pipe),
        log=absolute(log, folder) if log else "",
        sure=not (command.conditional or command.substituted or command.background),
        checks=checks,
        effects=tuple(
            effect._replace(paths=tuple(absolute(path, folder) for path in effect.paths))
            for effect in effects
        ),
        formats=not checks and is_formatter(argv),
    )


def _writes_output(redirect: Redirect) -> bool:
    return redirect.kind == "write" and 1 in redirect.descriptors


def _checks(
    command: Command, outer: Command, argv: Argv, named: Named, folder: str
) -> tuple[Check, ...]:
    if "command" in command.via:  # `command -v pytest` runs nothing.
        return () if {"-v", "-V"} & set(outer.argv[:2]) else recognise(argv)
    if kinds := [kind for kind, text in named if _starts_with(argv, text)]:
        return tuple(declared(argv, kind) for kind in dict.fromkeys(kinds))
    if outer.name in ("done-gate", "uv", "uvx") and "probe" in outer.argv[1:4]:
        given = re.search(r"(?:--kind|-k)[ =](\w+)", " ".join(outer.argv).partition(" -- ")[0])
        return (declared(argv, given[1] if given else ""),)
    own = script_check(command.argv[0]) if argv and "/" in command.argv[0] else None
    relative = (*argv[:1], *(word.removeprefix(f"{folder}/") for word in argv[1:]))
    return recognise(relative) or ((own,) if own and "--help" not in argv else ())


def _starts_with(argv: Argv, text: str) -> bool:
    wanted = _named_words(text)
    script = (program(argv[1]), *argv[2:]) if argv[1:] and argv[0] in ("bash", "sh") else ()
    return bool(wanted) and wanted in (argv[: len(wanted)], script[: len(wanted)])


@functools.lru_cache(maxsize=256)
def _named_words(text: str) -> Argv:
    """Of `cd web && npm run verify`, the last command."""
    leaves = [c for c, _ in _leaves(parse(text).commands, None) if c.before != "|"]
    words = unwrap(tuple(leaves[-1].argv)) if leaves else ()
    return (program(words[1]), *words[2:]) if words[1:] and words[0] in ("bash", "sh") else words


def _shown(command: Command) -> str:
    settings = [f"{a.name}={a.values[0].source}" for a in command.assignments if a.values]
    words = (
        shlex.quote(w.text) if w.known and "$" in w.source else w.source for w in command.words
    )
    return " ".join((*settings, *words))


def _folder(command: Command, cwd: str) -> str:
    for move in command.moves:
        cwd = absolute(move.target.text, cwd) if move.target else cwd
    return cwd


def absolute(path: str, folder: str) -> str:
    """A path that starts at a variable or the home folder is left as it is written."""
    return path if path[:1] in "$~" else posixpath.normpath(posixpath.join(folder, path))
