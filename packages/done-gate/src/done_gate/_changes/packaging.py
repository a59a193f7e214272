"""What a part's manifest declares: its name, what it depends on, and its workspace."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from done_gate._probes.tasks import keeps_going

_EVERY_FOLDER = ("**",)
_REQUIREMENT = re.compile(r"[\w.-]+")
_YAML_ITEM = re.compile(r"""(?m)^ *- *['"]?([^\s'"#]+)""")
_GO_MODULE = re.compile(r"(?m)^module\s+(\S+)")
_GO_REQUIREMENT = re.compile(r"(?m)^(?:require)?[ \t]+(\S+) v\d")
_MAVEN_PARENT = re.compile(r"(?s)<parent>.*?</parent>")
_MAVEN_ARTIFACT = re.compile(r"<artifactId>([^<]+)<")
_GRADLE_PROJECT = re.compile(r"""project\(['"][\w:-]*:([\w-]+)['"]""")
_MIX_SIBLING = re.compile(r"\{:(\w+), *(?:in_umbrella|path):")


class Packaging(NamedTuple):
    """`PartRow` describes the fields."""

    name: str = ""
    needs: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    test_paths: tuple[str, ...] = ()
    keeps_going: bool = False


def packaging_of(text_of: Callable[[str], str]) -> Packaging:
    """From all the manifests of a folder, given a way to read each. A broken one says nothing."""
    found = list(_declared(text_of))
    return Packaging(
        name=next((each.name for each in found if each.name), ""),
        needs=tuple(dict.fromkeys(name for each in found for name in each.needs)),
        members=tuple(_folder(pattern) for each in found for pattern in each.members),
        test_paths=tuple(_folder(path) for each in found for path in each.test_paths),
        keeps_going=any(each.keeps_going for each in found),
    )


def _declared(text_of: Callable[[str], str]) -> Iterator[Packaging]:
    for name, read in _READERS.items():
        try:
            if text := text_of(name):
                yield read(text)
        except (ValueError, RecursionError, configparser.Error):
            continue


def _folder(pattern: str) -> str:
    return pattern.removeprefix("./").rstrip("/")


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _texts(value: object) -> tuple[str, ...]:
    """The words of a string, the strings of a list, or the keys of a table."""
    if isinstance(value, str):
        return tuple(value.split())
    if isinstance(value, list | dict):
        return tuple(each for each in value if isinstance(each, str))
    return ()


def _name(value: object) -> str:
    return value if isinstance(value, str) else ""


def _npm(text: str) -> Packaging:
    manifest = json.loads(text)
    tables = ("dependencies", "devDependencies", "peerDependencies", "require", "require-dev")
    workspaces = _at(manifest, "workspaces", "packages") or _at(manifest, "workspaces")
    return Packaging(
        name=_name(_at(manifest, "name")),
        needs=tuple(name for table in tables for name in _texts(_at(manifest, table))),
        members=_texts(workspaces),
        keeps_going=keeps_going(_texts(_at(manifest, "scripts", "test"))),
    )


def _pnpm(text: str) -> Packaging:
    return Packaging(members=tuple(_YAML_ITEM.findall(text)))


def _python(text: str) -> Packaging:
    manifest = tomllib.loads(text)
    tools = _at(manifest, "tool")
    requirements = (
        *_texts(_at(manifest, "project", "dependencies")),
        *_texts(_at(tools, "poetry", "dependencies")),
        *_texts(_at(tools, "uv", "sources")),
    )
    name = _at(manifest, "project", "name") or _at(tools, "poetry", "name")
    pytest = _at(tools, "pytest", "ini_options") or _at(tools, "pytest")
    return Packaging(
        name=_python_name(_name(name)),
        needs=tuple(map(_python_name, requirements)),
        members=_texts(_at(tools, "uv", "workspace", "members")),
        test_paths=_texts(_at(pytest, "testpaths")),
    )


def _python_name(requirement: str) -> str:
    """`Shop_Core[fast]>=1` is `shop-core`."""
    match = _REQUIREMENT.match(requirement)
    return re.sub("[_.]", "-", match[0].lower()) if match else ""


def _pytest(text: str) -> Packaging:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read_string(text)
    paths = (settings.get(each, "testpaths", fallback="") for each in ("pytest", "tool:pytest"))
    return Packaging(test_paths=_texts(" ".join(paths)))


def _cargo(text: str) -> Packaging:
    """In a workspace whose root is a package too, Cargo takes only that one unless told to."""
    manifest = tomllib.loads(text)
    tables = ("dependencies", "dev-dependencies", "build-dependencies")
    members = _at(manifest, "workspace", "default-members")
    if members is None and "package" not in manifest:
        members = _at(manifest, "workspace", "members")
    return Packaging(
        name=_name(_at(manifest, "package", "name")),
        needs=tuple(name for table in tables for name in _texts(manifest.get(table))),
        members=_texts(members),
    )


def _go(text: str) -> Packaging:
    name = next(iter(_GO_MODULE.findall(text)), "")
    return Packaging(name, tuple(_GO_REQUIREMENT.findall(text)))


def _maven(text: str) -> Packaging:
    name, *needs = _MAVEN_ARTIFACT.findall(_MAVEN_PARENT.sub("", text)) or [""]
    return Packaging(name, tuple(needs), _EVERY_FOLDER if "<modules>" in text else ())


def _gradle(text: str) -> Packaging:
    return Packaging(needs=tuple(_GRADLE_PROJECT.findall(text)))


def _mix(text: str) -> Packaging:
    members = _EVERY_FOLDER if "apps_path:" in text else ()
    return Packaging(needs=tuple(_MIX_SIBLING.findall(text)), members=members)


def _takes_in_all(_text: str) -> Packaging:
    return Packaging(members=_EVERY_FOLDER)


_READERS: dict[str, Callable[[str], Packaging]] = {
    "package.json": _npm,
    "composer.json": _npm,
    "pnpm-workspace.yaml": _pnpm,
    "pyproject.toml": _python,
    **dict.fromkeys(("pytest.ini", "tox.ini", "setup.cfg"), _pytest),
    "Cargo.toml": _cargo,
    "go.mod": _go,
    "pom.xml": _maven,
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), _gradle),
    "mix.exs": _mix,
    **dict.fromkeys(
        ("settings.gradle", "settings.gradle.kts", "build.sbt", "nx.json", "lerna.json"),
        _takes_in_all,
    ),
}
