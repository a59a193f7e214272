"""Turning records into ledger rows and back. A record's annotations are its schema."""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform

from hook_core.ledger import Row, Session

_Value = TypeVar("_Value")
_Record = TypeVar("_Record", bound="Record")

_Convert = Callable[[Any], Any]
"""Turns a JSON value into a field's value, or into `_MISFIT`."""

_MISFIT: Any = object()
_OMITTED = "omitted"
_PLAIN: dict[Any, tuple[type, ...]] = {str: (str,), int: (int,), bool: (bool,), float: (float, int)}
"""The annotations whose values need no converting, and the types that fit each."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Record:
    """One row of a ledger. Field names are stored, so none may be renamed.

    Every field has a default, which stands in for a value that is missing or of another type.
    So a default must never be the good news.
    """

    KIND: ClassVar[str]
    at: float = 0.0
    """When the row was written, in seconds since the epoch. The ledger sets it."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
def row(kind: str) -> Callable[[type[_Record]], type[_Record]]:
    """Declare a subclass of `Record` as the rows of this kind."""

    def declare(cls: type[_Record]) -> type[_Record]:
        cls.KIND = kind
        return dataclasses.dataclass(frozen=True, kw_only=True)(cls)

    return declare


def omitted(default: _Value) -> _Value:
    """A field's default, which is left out of the stored row. None is always left out."""
    return dataclasses.field(default=default, metadata={_OMITTED: True})


def write(session: Session, record: Record) -> bool:
    """Append a record. Returns False when the disk refused it."""
    return session.append(record.KIND, **encode(record))


def read(session: Session, *wanted: type[_Record]) -> list[_Record]:
    """The session's records of these types, oldest first."""
    return read_since(session, 0, *wanted)[0]


def read_since(session: Session, offset: int, *wanted: type[_Record]) -> tuple[list[_Record], int]:
    """The records after byte `offset`, and the offset to pass next time."""
    rows, end = session.rows_since(offset, *(each.KIND for each in wanted))
    return list(decode(rows, *wanted)), end


def decode(rows: Iterable[Row], *wanted: type[_Record]) -> Iterator[_Record]:
    """The records of these types among raw rows."""
    return filter(None, map(decoder(*wanted), rows))


def decoder(*wanted: type[_Record]) -> Callable[[Row], _Record | None]:
    """A function from a raw row to its record, or to None if it is of none of these types."""
    schemas = {each.KIND: _schema(each) for each in wanted}  # type: ignore[arg-type]

    def decode_row(raw: Row) -> _Record | None:
        schema = schemas.get(raw["kind"])
        if schema is None:
            return None
        # A frozen class's own `__init__` would take most of the time spent on a long ledger.
        record: _Record = object.__new__(schema.cls)
        object.__setattr__(record, "__dict__", schema.values_in(raw))
        return record

    return decode_row


def encode(record: Record) -> dict[str, Any]:
    """The fields that are stored, without the three that the ledger adds to every row."""
    fields = _stored_fields(record)
    del fields["at"]
    return fields


def _stored_fields(instance: Any) -> dict[str, Any]:
    stored = {}
    for field in dataclasses.fields(instance):
        value = getattr(instance, field.name)
        is_omitted = _OMITTED in field.metadata and value == field.default
        if value is not None and not is_omitted:
            stored[field.name] = _stored(value)
    return stored


def _stored(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return _stored_fields(value)
    if isinstance(value, tuple):
        return [_stored(item) for item in value]
    return value


class _Schema:
    """How to find the values of a dataclass's fields in a JSON object."""

    def __init__(self, cls: type) -> None:
        annotations = {field.name: _without_none(field.type) for field in dataclasses.fields(cls)}
        self.cls = cls
        self._plain = {name: _PLAIN[kind] for name, kind in annotations.items() if kind in _PLAIN}
        self._others = [
            (name, _converter(kind)) for name, kind in annotations.items() if kind not in _PLAIN
        ]

    def values_in(self, raw: Mapping[str, Any]) -> dict[str, Any]:
        """Those that are there, and fit."""
        plain = self._plain
        values = {}
        for name, given in raw.items():
            if name in plain and type(given) in plain[name]:
                values[name] = given
        for name, convert in self._others:
            if name in raw and (value := convert(raw[name])) is not _MISFIT:
                values[name] = value
        return values

    def nested(self, given: object) -> Any:
        return self.cls(**self.values_in(given)) if isinstance(given, dict) else _MISFIT


_schema = functools.cache(_Schema)


def _without_none(annotation: Any) -> Any:
    """`int` for `int | None`. None is never stored, so only the other type is looked for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    is_optional = origin in (types.UnionType, typing.Union) and arguments[1:] == (types.NoneType,)
    return arguments[0] if is_optional else annotation


def _converter(annotation: Any) -> _Convert:
    annotation = _without_none(annotation)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation in _PLAIN:
        return lambda value: value if type(value) in _PLAIN[annotation] else _MISFIT
    if origin is Literal:
        return lambda value: value if value in arguments else _MISFIT
    if origin is tuple:
        return functools.partial(_items, _converter(arguments[0]))
    if origin is Mapping:
        return functools.partial(_entries, _converter(arguments[1]))
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return _schema(annotation).nested
    raise TypeError(f"a row cannot hold a field of the type {annotation}")


def _items(convert: _Convert, given: object) -> Any:
    if not isinstance(given, list | tuple):
        return _MISFIT
    return tuple(item for item in map(convert, given) if item is not _MISFIT)


def _entries(convert: _Convert, given: object) -> Any:
    if not isinstance(given, dict):
        return _MISFIT
    converted = {key: convert(value) for key, value in given.items()}
    return {key: value for key, value in converted.items() if value is not _MISFIT}
