"""What a command that is no check does to files, in the terms in which changes are followed."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from done_gate._paths import language
from hook_core import programs
from hook_core.programs import Description, File

_WRITES_A_FILE = re.compile(
    r"""write_text\(|write_bytes\(|writeFile|open\([^\n]*,\s*(?:mode=)?['"][wa]|File\.write"""
)
"""In Python, JavaScript or Ruby that the line itself holds."""
_FILE_NAME = re.compile(r"""['"]([\w./@-]+\.[A-Za-z]\w{0,5})['"]""")
_SUBSTITUTION = re.compile(
    r"\d*s([/|#@])(?P<old>(?:\\.|(?!\1)[^\\])+)\1(?P<new>(?:\\.|(?!\1)[^\\])*)\1g?"
)
_BACKUP_SUFFIX = re.compile(r"\.\w+")

Verb = Literal["edit", "create", "remove", "copy", "move", "restore", "stash", "pop", "merge"]

_STASH_VERBS: dict[tuple[str, ...], Verb] = {
    (): "stash",
    ("push",): "stash",
    ("save",): "stash",
    ("pop",): "pop",
    ("apply",): "pop",
}


class Effect(NamedTuple):
    """One thing that a step does to files."""

    verb: Verb
    paths: tuple[str, ...] = ()
    """For `copy` and `move`, the source and the target. Empty when they are not named."""
    text: str | None = None
    """The new content, when the line holds it."""
    swap: tuple[str, ...] = ()
    """The old text and the new, of an edit that is one plain substitution."""


def effects_of(found: Description, given: str) -> list[Effect]:
    """The writes that a command is known to make. `given` is the text on its standard input."""
    if found.program == "git" and (own := _of_git(found)) is not None:
        return own
    named = [*_transfers(found), *_removals(found), *_edits(found)]
    if named:
        return named
    if found.program == "patch" and not found.writes_nothing:
        return [Effect("edit")]
    if found.interprets and found.language != "shell" and not found.script:
        return _of_code(" ".join([given, *(word.text for word in found.arguments)]))
    return []


def _paths(found: Description, *uses: str) -> tuple[str, ...]:
    """`{}` is what `find -exec` puts a name in place of."""
    texts = (file.word.text for file in found.files if file.use in uses)
    return tuple(text for text in texts if text not in ("", "{}") and not text.startswith("/dev/"))


def _transfers(found: Description) -> Iterator[Effect]:
    verb: Verb = "move" if _paths(found, "move") else "copy"
    for file in found.files:
        if file.source:
            yield Effect(verb, (file.source.text, file.word.text))


def _removals(found: Description) -> Iterator[Effect]:
    deleted = [file for file in found.files if file.use == "delete"]
    paths = [path for file in deleted for path in _deleted_under(file, found)]
    if paths:
        yield Effect("remove", tuple(paths))


def _deleted_under(file: File, found: Description) -> list[str]:
    """`find . -name cart.py -delete` removes that name at any depth, and not the folder."""
    path = file.word.text
    if not file.implied:
        return [path] if path not in ("", "{}") else []
    words = itertools.pairwise(word.text for word in found.arguments)
    names = [value for option, value in words if option in ("-name", "-iname")] or ["*"]
    return [each for name in names for each in (f"{path}/{name}", f"{path}/**/{name}")]


def _edits(found: Description) -> Iterator[Effect]:
    if in_place := _paths(found, "edit"):
        for suffix in found.values("-i"):
            if _BACKUP_SUFFIX.fullmatch(suffix.text):
                yield from (Effect("copy", (path, path + suffix.text)) for path in in_place)
        yield Effect("edit", in_place, swap=_swap(found))
    elif any(file.use == "edit" for file in found.files) or _edits_given_files(found):
        yield Effect("edit")  # find or xargs gives it the names.
    if any(file.source for file in found.files):
        return
    if written := _paths(found, "write", "move"):
        yield Effect("edit", written)


def _edits_given_files(found: Description) -> bool:
    return found.has("-i") and not found.files and programs.Effect.OVERWRITES in found.effects


def _swap(found: Description) -> tuple[str, ...]:
    matches = [match for word in found.arguments if (match := _SUBSTITUTION.fullmatch(word.text))]
    if len(matches) != 1:
        return ()
    return tuple(text.replace("\\", "") for text in matches[0].group("old", "new"))


def _of_code(source: str) -> list[Effect]:
    if not _WRITES_A_FILE.search(source):
        return []
    named = tuple(dict.fromkeys(_FILE_NAME.findall(source)))
    code = [path for path in named if language(path)]
    # Where it names other files too, it may only read or mention the code.
    is_mixed = 0 < len(code) < len(named)
    return [Effect("edit", () if is_mixed else named)]


def _of_git(found: Description) -> list[Effect] | None:
    """What its subcommand means for the session's own changes. None when its files tell."""
    subcommand, *rest = found.action or ("",)
    if found.writes_nothing or found.has("--abort"):
        return []
    if subcommand == "stash":
        verb = _STASH_VERBS.get(tuple(rest))
        return [Effect(verb)] if verb else []
    if subcommand == "reset" and found.has("--hard"):
        return [Effect("restore", (".",))]
    if subcommand in ("restore", "checkout"):
        return _of_checkout(found)
    if subcommand == "apply":
        return [Effect("edit")]
    if programs.Effect.COMMITS in found.effects:
        return [Effect("merge")]
    return None


def _of_checkout(found: Description) -> list[Effect]:
    if found.has("-b", "-B", "--ours", "--theirs"):
        return []
    revisions = [word.text for word in found.values("--source")]
    if found.action == ("checkout",):
        revisions += found.texts[: found.dashes or 0]
    is_older = any(revision != "HEAD" for revision in revisions)
    return [Effect("edit" if is_older else "restore", tuple(found.texts[found.dashes or 0 :]))]
