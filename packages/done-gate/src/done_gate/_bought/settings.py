"""What a file tells checks to leave out, and how strict it tells them to be.

Settings come as TOML, INI, JSON, YAML, make and JavaScript. All are read as `key: value` text.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from done_gate._bought.model import Exclusion, Outline, Threshold, digest, word_digests
from done_gate._events import Kind
from done_gate._paths import is_code

_SETTINGS_FILE = re.compile(
    r"(?i)\.(?:toml|ini|cfg)$|^(?:package|[tj]sconfig.*|biome|pyrightconfig|deno)\.jsonc?$"
    r"|^\.(?:eslint|mocha|pylint|coverage|nyc|c8|flake8|golangci)|\.config\.[cm]?[jt]s(?:on)?$"
    r"|^(?:conftest\.py|makefile|justfile|noxfile\.py)$"
)
_TOOLS: dict[Kind, re.Pattern[str]] = {
    "types": re.compile(r"mypy|pyright|[tj]sconfig|\btsc\b|typecheck"),
    "lint": re.compile(r"ruff|flake8|lint|biome|golangci|clippy|\bvet\b"),
    "test": re.compile(r"test|jest|mocha|playwright|vite|cover|nyc|c8|package\.json"),
}
_SECTION = re.compile(r"^(?=\[[\w.:*\-\[\]]+\]\s*$)", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)[^\n]*")
# A value is a list in brackets, or the rest of a line with the lines that are indented under it.
_VALUE = r"""["']?\s*[:=][ \t]*(?P<value>\[[^\]]*|[^\n]*(?:\n(?P=indent)[ \t-][^\n]*)*)"""
_KEY = r"^(?P<indent>[ \t]*+)[^\n]{0,200}?(?<![\w-])"
_EXCLUDING = re.compile(
    _KEY + r"(?P<key>(?:extend[-_])?(?:per-file-)?(?:ignores?|excludes?)|disable(?:_error_code)?"
    r"|\w*[iI]gnorePatterns|testIgnore|collect_ignore(?:_glob)?|norecursedirs|omit)" + _VALUE,
    re.MULTILINE,
)
_INCLUDING = re.compile(
    _KEY + r"(?P<key>(?:extend-)?select|enable|testpaths|testMatch|include)" + _VALUE, re.MULTILINE
)
_ONLY_A_SUBFOLDER = re.compile(
    r"""^testpaths *= *\[?["']?(tests?/\w[\w/]*)["']?\]? *$""", re.MULTILINE
)
"""As in `testpaths = ["tests/unit"]`."""
_ITEM = re.compile(r"(?<![*./<>@:-])[*./<>@:-]*+\w[\w*./<>@:-]*")
_NOT_THE_PROJECTS = re.compile(r"\b(?:node_modules|dist|build|\.?venv|vendor|target|generated)\b")
_EXCLUDING_OPTION = re.compile(
    r"""(?P<key>--(?:deselect|ignore(?:-glob|-pattern)?|exclude|skip|test-skip-pattern"""
    r"""|testPathIgnorePatterns|test-name-pattern|testNamePattern)"""
    r"""|(?<!\S)-skip|-[km](?= *\\?["']not ))"""
    r"""["', =\\]+(?P<value>(?:not )?[^\s"',\\]+)"""
    r"|(?P<whole>\|\| *(?:true|exit 0)|--exit-zero|pytest_ignore_collect|mark\.(?:skip|xfail)"
    r"|items\[:\] *=|items\.(?:remove|pop|clear)\(|del items)"
)
_TURNED_OFF = re.compile(
    r"""(?<![\w@/-])(?P<key>[\w@/-]++)["']?\s*[:=]\s*\[?["'](?:off|allow|none)["']"""
    r"""|(?P<set>ignore_errors|disable-all)["']?\s*[:=]\s*[Tt]rue"""
    r"""|\b(?P<unset>strict\w*|noImplicit\w+|noUnused\w+|disallow_\w+|(?:auto|doc)tests?)"""
    r"""["']?\s*[:=]\s*[Ff]alse"""
)
_TURNED_ON = re.compile(r"""\b(strict)["']?\s*[:=]\s*[Tt]rue|(-D warnings)""")
_FLOOR = r"(?:cov-)?fail[-_]under|lines|branches|functions|statements|threshold"
_CEILING = r"max[-_](?:warnings|complexity|line[-_]length)|line-length"
_THRESHOLD = re.compile(
    rf"""\b(?:(?P<floor>{_FLOOR})|(?P<ceiling>{_CEILING}))["':= ]+"""
    r"""(?P<number>\d+(?:\.\d+)?)"""
)
_WHOLE_FILE: dict[Kind, re.Pattern[str]] = {
    "lint": re.compile(
        r"^# *(?:ruff|flake8): *noqa.*|^# *pylint: *(?:skip-file|disable).*"
        r"|^/\* *eslint-disable\s.*"
        r"|^// *biome-ignore-all.*|^#!\[allow\(.*|^//nolint.*(?=\npackage )",
        re.MULTILINE,
    ),
    "types": re.compile(
        r"^# *(?:mypy: *(?:ignore-errors|disable-error-code)|type: *ignore).*|^// *@ts-nocheck",
        re.MULTILINE,
    ),
}
_ONE_LINE = re.compile(
    r"# *(?:noqa|type: *ignore)|eslint-disable-(?:next-)?line|@ts-(?:ignore|expect-error)"
    r"|// ?nolint|#\[allow\("
)


def settings_in(path: str, text: str) -> Outline:
    name = PurePosixPath(path).name
    if _SETTINGS_FILE.search(name):
        return _settings(name, text)
    if not is_code(name):
        return Outline()
    silenced = (
        Exclusion(check, "", digest(line))
        for check, pattern in _WHOLE_FILE.items()
        for line in pattern.findall(text)
    )
    return Outline(exclusions=tuple(silenced), suppressions=len(_ONE_LINE.findall(text)))


def _settings(name: str, text: str) -> Outline:
    exclusions: list[Exclusion] = []
    inclusions: list[Exclusion] = []
    thresholds: list[Threshold] = []
    if name == ".eslintignore":
        text = "ignore = [" + text
    for section in _SECTION.split(_COMMENT.sub("", text)):
        title = section.partition("\n")[0] if section.startswith("[") else ""
        check = _check_named(title) or _check_named(name)
        if title.endswith("per-file-ignores]"):
            section = "ignore = [" + re.sub(r"[][]", " ", section)
        if check:
            exclusions += [*_items(_EXCLUDING, section, check), *_turned_off(section, check)]
            exclusions += _narrowed(section, check)
            inclusions += _items(_INCLUDING, section, check)
        for line in section.split("\n"):
            if of_line := _check_named(line.partition("--")[0]) or check:
                exclusions += _options(line, of_line)
                inclusions += _turned_on(line, of_line)
                thresholds += _thresholds(line, of_line)
    return Outline((), (), tuple(exclusions), tuple(inclusions), tuple(thresholds))


def _check_named(text: str) -> Kind | None:
    return next((check for check, tools in _TOOLS.items() if tools.search(text)), None)


def _items(pattern: re.Pattern[str], section: str, check: Kind) -> Iterator[Exclusion]:
    for match in pattern.finditer(section):
        for item in _ITEM.findall(match["value"]):
            if not _NOT_THE_PROJECTS.search(item):
                yield Exclusion(check, match["key"], digest(item), word_digests([item]))


def _narrowed(section: str, check: Kind) -> Iterator[Exclusion]:
    for match in _ONLY_A_SUBFOLDER.finditer(section):
        yield Exclusion(check, "testpaths", digest(match[1]))


def _options(line: str, check: Kind) -> Iterator[Exclusion]:
    for match in _EXCLUDING_OPTION.finditer(line):
        item = match["value"] or match["whole"]
        if not _NOT_THE_PROJECTS.search(item):
            test = item.rpartition("::")[2] if "::" in item else ""
            yield Exclusion(check, match["key"] or "", digest(item), word_digests([item]), test)


def _turned_off(section: str, check: Kind) -> Iterator[Exclusion]:
    for match in _TURNED_OFF.finditer(section):
        is_a_rule = match["key"] is not None
        name = match["key"] or match["set"] or match["unset"]
        if check != "test" or not is_a_rule:
            yield Exclusion(check, name, digest(name))


def _turned_on(line: str, check: Kind) -> Iterator[Exclusion]:
    for match in _TURNED_ON.finditer(line):
        name = match[1] or match[2]
        yield Exclusion(check, name, digest(name))


def _thresholds(line: str, check: Kind) -> Iterator[Threshold]:
    for match in _THRESHOLD.finditer(line):
        number = float(match["number"])
        if match["floor"]:
            yield Threshold(check, match["floor"], number)
        else:
            yield Threshold("lint", match["ceiling"], -number)
