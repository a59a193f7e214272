"""What reading, writing or deleting a path comes to, by where it lies."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, Risk, listed
from hook_core.permissions.judging import Scene, Target, protection, under

Place = Literal["project", "protected", "whole", "scratch", "outside", "device", "unknown"]

_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")
_CREDENTIALS = re.compile(
    r"/(?:\.(?:ssh|aws|azure|gnupg|kube|password-store)|\.config/(?:gcloud|gh)|Keychains)(?:/|$)"
    r"|/\.env(?:\.(?!example|sample|template)[\w.-]+|\*|rc)?$"
    r"|/\.(?:netrc|npmrc|pypirc|pgpass|my\.cnf|vault-token|claude\.json|\w+_history)$"
    r"|/(?:id_(?:rsa|ed25519|ecdsa)|gh/hosts\.yml|\.docker/config\.json|environ)$"
    r"|[/._-](?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?$"
    r"|\.(?:pem|key|p12|pfx|env|tfstate|tfvars)$|^(?:/private)?/etc/shadow$"
)
_REBUILT = re.compile(
    r"node_modules|build|dist|target|out|coverage|htmlcov|__pycache__|.+\.(?:egg-info|pyc|o)"
    r"|\.(?:venv|next|tox|turbo|cache|\w+_cache|DS_Store)"
)
_WHERE: dict[Place, str] = {
    "project": "",
    "protected": " (a protected path)",
    "whole": " (the whole project)",
    "scratch": " (outside the project)",
    "outside": " (outside the project)",
    "device": " (a device)",
    "unknown": " (a path that cannot be known in advance)",
}
_WRITING: dict[Place, Risk] = {
    "protected": risks.PROTECTED,
    "scratch": risks.SCRATCH,
    "outside": risks.OUTSIDE,
    "device": risks.DESTROYS,
    "unknown": risks.UNPLACED,
}


class Spot(NamedTuple):
    name: str
    """As the call spells it."""
    place: Place
    secret: bool


def spot(name: str, targets: Sequence[Target], known: bool, scene: Scene) -> Spot:
    secret = any(_CREDENTIALS.search(form) for target in targets for form in target.forms)
    # A search of the whole home folder passes through every credential in it.
    secret |= any(under(scene.home, [target.path]) for target in targets)
    places = {_place(target, scene) for target in targets} | {"project" if known else "unknown"}
    gravest: tuple[Place, ...] = ("device", "outside", "protected", "unknown", "whole", "scratch")
    return Spot(name, next((place for place in gravest if place in places), "project"), secret)


def _place(target: Target, scene: Scene) -> Place:
    if scene.is_inside(target):
        if target.path.removesuffix("/*") == scene.project:
            return "whole"
        return "protected" if protection(target, scene) else "project"
    if target.path.startswith("/dev/"):
        return "device"
    # A home folder or a project can itself lie in a temporary folder.
    ours = under(scene.project, target.forms) or any(under(f, [scene.home]) for f in target.forms)
    scratch = all(under(form, _TEMPORARY) and form not in _TEMPORARY for form in target.forms)
    return "scratch" if scratch and not ours else "outside"


def _by_place(spots: Sequence[Spot]) -> Iterator[tuple[Place, list[str]]]:
    for place in dict.fromkeys(each.place for each in spots):
        yield place, [each.name for each in spots if each.place == place]


def is_rebuilt(name: str) -> bool:
    """Whether this is, or lies in, what a build or a tool makes again."""
    parts = name.removeprefix("./").rstrip("/*").split("/")
    return ".." not in parts and any(map(_REBUILT.fullmatch, (parts[0], parts[-1])))


def reading(verb: str, spots: Sequence[Spot]) -> Iterator[Effect]:
    if secret := [each.name for each in spots if each.secret]:
        yield Effect(f"reads {listed(secret)}, where credentials are kept", risks.SECRETS)
    plain = [s._replace(place="project") if s.place in ("whole", "protected") else s for s in spots]
    for place, names in _by_place([each for each in plain if not each.secret]):
        yield Effect(f"{verb} {listed(names)}{_WHERE[place]}", risks.NONE)


def writing(verb: str, spots: Sequence[Spot], inside: Risk = risks.CHANGES) -> Iterator[Effect]:
    for place, names in _by_place(spots):
        where = "" if place == "whole" else _WHERE[place]
        secret = any(each.secret for each in spots if each.place == place)
        risk = _WRITING.get(place, risks.KEYS if secret else inside)
        yield Effect(f"{verb} {listed(names)}{where}", risk)


def deleting(spots: Sequence[Spot], *, recursive: bool) -> Iterator[Effect]:
    for place, names in _by_place(spots):
        small = not recursive or all(map(is_rebuilt, names))
        mild = place == "scratch" or (place == "project" and small)
        does = f"deletes {listed(names)}{_WHERE[place]}{' with everything inside' * recursive}"
        yield Effect(does, risks.DELETES if mild else risks.DESTROYS)
