"""What reading, writing or deleting a path comes to, by where it lies."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hook_core._credential_files import is_credential_file
from hook_core.explain import _risks as risks
from hook_core.explain._risks import Risk
from hook_core.explain._steps import Step, listed
from hook_core.permissions.judging import Scene, Target, protection, under
from hook_core.programs import is_rebuilt

Place = Literal["project", "protected", "whole", "scratch", "outside", "device", "unknown"]

_GRAVEST_FIRST = ("device", "outside", "protected", "unknown", "whole", "scratch", "project")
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
    """A path that a call names, and the kind of place where it lies."""

    name: str
    """As the call spells it."""
    place: Place
    secret: bool


def spot(name: str, targets: Sequence[Target], known: bool, scene: Scene) -> Spot:
    secret = any(is_credential_file(form) for target in targets for form in target.forms)
    # A search of the whole home folder passes through every credential in it.
    secret |= any(under(scene.home, [target.path]) for target in targets)
    places = [_place(target, scene) for target in targets]
    places.append("project" if known else "unknown")
    return Spot(name, min(places, key=_GRAVEST_FIRST.index), secret)


def _place(target: Target, scene: Scene) -> Place:
    if scene.is_inside(target):
        if target.path.removesuffix("/*") == scene.project:
            return "whole"
        return "protected" if protection(target, scene) else "project"
    if target.path.startswith("/dev/"):
        return "device"
    return "scratch" if scene.is_scratch(target) else "outside"


def _by_place(spots: Sequence[Spot]) -> Iterator[tuple[Place, list[str]]]:
    for place in dict.fromkeys(each.place for each in spots):
        yield place, [each.name for each in spots if each.place == place]


def reading(verb: str, spots: Sequence[Spot]) -> Iterator[Step]:
    if secret := [each.name for each in spots if each.secret]:
        yield Step(f"reads {listed(secret)}, where credentials are kept", risks.SECRETS)
    plain = [s._replace(place="project") if s.place in ("whole", "protected") else s for s in spots]
    for place, names in _by_place([each for each in plain if not each.secret]):
        yield Step(f"{verb} {listed(names)}{_WHERE[place]}", risks.NONE)


def writing(verb: str, spots: Sequence[Spot], inside: Risk = risks.CHANGES) -> Iterator[Step]:
    for place, names in _by_place(spots):
        where = "" if place == "whole" else _WHERE[place]
        secret = any(each.secret for each in spots if each.place == place)
        risk = _WRITING.get(place, risks.KEYS if secret else inside)
        yield Step(f"{verb} {listed(names)}{where}", risk)


def deleting(spots: Sequence[Spot], *, recursive: bool) -> Iterator[Step]:
    for place, names in _by_place(spots):
        small = not recursive or all(map(is_rebuilt, names))
        mild = place == "scratch" or (place == "project" and small)
        does = f"deletes {listed(names)}{_WHERE[place]}"
        if recursive:
            does += " with everything inside"
        yield Step(does, risks.DELETES if mild else risks.DESTROYS)
