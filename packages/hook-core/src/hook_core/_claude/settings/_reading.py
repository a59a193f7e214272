"""Reading settings. A file is read on every call, and parsed only when it has changed."""

import codecs
import functools
import json
import os
from dataclasses import replace
from pathlib import Path

from hook_core._claude.settings._file import Scope, SettingsFile
from hook_core._claude.settings._places import MAC_PROFILE
from hook_core.files import FileError, is_blank, parse_json, read_if_present

_NO_SUCH_FILE = "there is no such settings file"


def read_settings(path: Path, scope: Scope) -> SettingsFile | None:
    """The file at `path`, with its fault if it has one. None when there is no such file."""
    try:
        data = read_if_present(path)
    except FileError as error:
        return SettingsFile(path, scope, fault=error.cause, is_parsed=False)
    return None if data is None else _parse(path, scope, data)


def read_flag_settings(flag: str, value: str, folder: Path, scope: Scope) -> SettingsFile:
    """What a flag such as `--settings` gives: JSON, or the name of a file, from `folder`."""
    if value.lstrip().startswith("{"):
        return _parse(Path(flag), scope, os.fsencode(value))
    path = folder / value
    found = read_settings(path, scope)
    return found or SettingsFile(path, scope, fault=_NO_SUCH_FILE, is_parsed=False)


@functools.lru_cache(maxsize=64)
def _parse(path: Path, scope: Scope, data: bytes) -> SettingsFile:
    if is_blank(data):
        return SettingsFile(path, scope, is_blank=True)
    try:
        content = _parse_profile(data) if path == MAC_PROFILE else parse_json(path, data)
    except FileError as error:
        return SettingsFile(path, scope, fault=error.cause, is_parsed=False)
    file = SettingsFile.read(path, scope, content)
    if path != MAC_PROFILE and not _client_can_decode(data):
        return replace(file, fault="it is in an encoding that is not read; save it as UTF-8")
    return file


def _parse_profile(data: bytes) -> dict[str, object]:
    import plistlib  # Slow to import, and only a managed Mac needs it.

    try:
        return dict(plistlib.loads(data))
    except (ValueError, TypeError) as error:
        raise FileError(MAC_PROFILE, "it is not a valid property list") from error


def _client_can_decode(data: bytes) -> bool:
    """The client reads UTF-8, and UTF-16 only as Windows saves it: little-endian, with a BOM."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-16":
        return data.startswith(codecs.BOM_UTF16_LE)
    return encoding.startswith("utf-8")
