"""The one decoder of ClaudeNext's settings, with which a package declares a section of its own.

A section is an object in the user's `config.json`, in a project's `.claude/claudenext.json`, or in
both. It is declared as a frozen dataclass. A field that is annotated with a `ValueType` is a key,
spelled in camel case, and its default stands in for a value that is missing or wrong:

    @dataclass(frozen=True)
    class Settings:
        max_wakes: Annotated[int, COUNT] = 5
        url: Annotated[str, TEXT, Layer.USER] = ""

    Section("example", Settings).load(env, project).values.max_wakes
"""

import difflib
import enum
import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from hook_core.environment import Environment
from hook_core.files import FileError, read_json
from hook_core.repository import find_repository

__all__ = [
    "COUNT",
    "FLAG",
    "POSITIVE",
    "TEXT",
    "TEXTS",
    "Layer",
    "Loaded",
    "Section",
    "ValueType",
    "one_of",
    "user_file",
]

T = TypeVar("T")

_NEXT_WORD = re.compile(r"_(.)")  # The `_w` of `max_wakes`.
_ALIKE = 0.75
"""How close a misspelling is to its key, by difflib's ratio: `gaet` just reaches `gate`."""
_STEM = 5
"""How many letters `notifications` shares with `notify`."""


class Layer(enum.Flag):
    """The files that may set a key. A project's value replaces the user's."""

    USER = enum.auto()
    """Mark with this whatever a cloned repository must not be able to choose."""
    PROJECT = enum.auto()
    BOTH = USER | PROJECT


_FILE_NAMES = {Layer.USER: "your own config.json", Layer.PROJECT: "a project's claudenext.json"}


@dataclass(frozen=True, slots=True)
class ValueType:
    """What a key accepts."""

    wanted: str
    """Completes the sentence `"key" must be …`."""
    read: Callable[[Any], object]
    """Turns a JSON value into the field's value, or into None when it does not fit."""


def _flag(value: Any) -> bool | None:
    return value if isinstance(value, bool) else None


def _count(value: Any) -> int | None:
    return value if type(value) is int and value >= 0 else None


def _positive(value: Any) -> float | None:
    return value if type(value) in (int, float) and value > 0 else None


def _text(value: Any) -> str | None:
    return value.strip() if isinstance(value, str) and value.strip() else None


def _texts(value: Any) -> tuple[str, ...] | None:
    items = value if isinstance(value, list) else [value]
    texts = tuple(text for item in items if (text := _text(item)))
    return texts if len(texts) == len(items) else None


FLAG = ValueType("true or false", _flag)
COUNT = ValueType("a whole number, 0 or more", _count)
POSITIVE = ValueType("a positive number", _positive)
TEXT = ValueType("a string that is not empty", _text)
TEXTS = ValueType("a list of strings that are not empty", _texts)
"""One string stands for a list of one."""


def one_of(*choices: str) -> ValueType:
    """One of two or more fixed strings."""
    *others, last = (f'"{choice}"' for choice in choices)
    wanted = f"{', '.join(others)} or {last}"
    return ValueType(wanted, lambda value: value if value in choices else None)


@dataclass(frozen=True, slots=True)
class Loaded(Generic[T]):
    """The settings in force, and a sentence about each thing that was not used."""

    values: T
    unreadable: tuple[str, ...] = ()
    """Whole files. hook-core's own lines in `claudenext doctor` name these already."""
    unknown: tuple[str, ...] = ()
    """Keys that are misspelt, or stand in a file that may not set them."""
    refused: tuple[str, ...] = ()
    """Values that do not fit their key."""

    @property
    def problems(self) -> tuple[str, ...]:
        return (*self.unreadable, *self.unknown, *self.refused)


@dataclass(frozen=True, slots=True)
class Section(Generic[T]):
    """One top-level object of the settings files, and the dataclass that it is read into."""

    name: str
    holder: type[T]
    layer: Layer = Layer.BOTH
    """The files that may set a key which names no layer of its own."""
    shorthand: str = ""
    """The key that a bare value stands for, as `"gate": "warn"` stands for its `mode`."""

    def load(self, env: Environment, project: Path | None = None) -> Loaded[T]:
        """The section as the user's file sets it, and then `project`'s. Never raises."""
        return self.load_files(user_file(env), project_file(project) if project else None)

    def load_files(self, user: Path | None = None, project: Path | None = None) -> Loaded[T]:
        """Like `load`, for a caller that knows the files themselves."""
        decoder = Decoder(self.holder, self.layer, prefix=f"{self.name}.")
        for layer, path in ((Layer.USER, user), (Layer.PROJECT, project)):
            if path is None:
                continue
            content = decoder.read_file(path)
            if self.name in content:
                self._take(decoder, content[self.name], layer, f"{path}: ")
            else:
                decoder.unknown += (f"{path}: {line}" for line in self._misspellings(content))
        return decoder.finish()

    def decode(self, value: object) -> Loaded[T]:
        """The section from a JSON value that is in no file. It may set every key."""
        decoder = Decoder(self.holder, self.layer, prefix=f"{self.name}.")
        self._take(decoder, value, Layer.BOTH, "")
        return decoder.finish()

    def _take(self, decoder: "Decoder[T]", value: object, layer: Layer, place: str) -> None:
        if isinstance(value, dict):
            decoder.take(value, layer, place)
        elif self.shorthand and not isinstance(value, list):
            decoder.take({self.shorthand: value}, layer, place)
        else:
            decoder.refused.append(f'{place}"{self.name}" must be an object')

    def _misspellings(self, content: Mapping[str, Any]) -> list[str]:
        """A line for each object whose name is nearly this section's. Others are not ours."""
        return [
            f'"{name}" is not a setting; did you mean "{self.name}"?'
            for name, value in content.items()
            if isinstance(value, dict) and self._is_nearly(name)
        ]

    def _is_nearly(self, name: str) -> bool:
        shares_the_stem = len(self.name) > _STEM and name.lower().startswith(self.name[:_STEM])
        return shares_the_stem or bool(_nearest(name, (self.name,)))


class _Key(NamedTuple):
    field: str
    value_type: ValueType
    layer: Layer


class Decoder(Generic[T]):
    """Gathers one dataclass's values, and their problems, from one JSON object after another."""

    def __init__(self, holder: type[T], layer: Layer, prefix: str = "") -> None:
        self._holder = holder
        self._keys = _keys_of(holder, layer)  # type: ignore[arg-type]  # A class is hashable.
        self._prefix = prefix
        self._values: dict[str, object] = {}
        self.unreadable: list[str] = []
        self.unknown: list[str] = []
        self.refused: list[str] = []

    def read_file(self, path: Path) -> dict[str, Any]:
        try:
            return read_json(path)
        except FileError as error:
            self.unreadable.append(str(error))
            return {}

    def knows(self, name: str) -> bool:
        return name in self._keys

    def take(self, content: Mapping[str, Any], layer: Layer, place: str) -> None:
        """Use what fits in `content`. `place` opens each sentence about what does not."""
        for name, given in content.items():
            if not name[:1].isalpha():
                continue  # JSON has no comments, so people write "//" and "_comment".
            subject = f'{place}"{self._prefix}{name}"'
            key = self._keys.get(name)
            if key is None:
                self.unknown.append(f"{subject} is not a setting; {self._advice(name)}")
            elif not key.layer & layer:
                self.unknown.append(f"{subject} is read only from {_FILE_NAMES[key.layer]}")
            elif (value := key.value_type.read(given)) is None:
                self.refused.append(f"{subject} must be {key.value_type.wanted}")
            else:
                self._values[key.field] = value

    def finish(self) -> Loaded[T]:
        values = self._holder(**self._values)
        return Loaded(values, tuple(self.unreadable), tuple(self.unknown), tuple(self.refused))

    def _advice(self, name: str) -> str:
        if meant := _nearest(name, tuple(self._keys)):
            return f'did you mean "{meant}"?'
        return f"there are {', '.join(self._keys)}"


@functools.cache
def _keys_of(holder: type, layer: Layer) -> dict[str, _Key]:
    keys = {}
    for field, hint in get_type_hints(holder, include_extras=True).items():
        marks = {type(mark): mark for mark in getattr(hint, "__metadata__", ())}
        if ValueType in marks:
            name = _NEXT_WORD.sub(lambda match: match[1].upper(), field)
            keys[name] = _Key(field, marks[ValueType], marks.get(Layer, layer))
    return keys


@functools.lru_cache(maxsize=256)
def _nearest(name: str, names: Iterable[str]) -> str:
    """The one of `names` that `name` seems to be a misspelling of; empty when there is none."""
    by_lower_case = {each.lower(): each for each in names}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=_ALIKE)
    return by_lower_case[close[0]] if close else ""


def user_file(env: Environment) -> Path:
    """The user's own `config.json`."""
    return env.state_dir / "config.json"


def project_file(folder: Path) -> Path:
    """The project's own file: in `folder`, or else at the top of its checkout."""
    own = folder / ".claude" / "claudenext.json"
    repository = None if os.path.exists(own) else find_repository(folder)
    return repository.root / ".claude" / own.name if repository else own
