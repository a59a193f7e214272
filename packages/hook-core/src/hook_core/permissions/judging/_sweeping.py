"""The files that an Edit deny or ask rule keeps, inside a folder that a command clears out."""

import fnmatch
import functools
import glob
from collections.abc import Iterator

from hook_core.permissions.judging._path_matching import named_places
from hook_core.permissions.judging._ruling import Context
from hook_core.permissions.judging._scene import Target, under

_MOST_PLACES = 200


class KeptPlaces:
    """Looks only where a rule points. A `package-lock.json` in `node_modules` is not meant."""

    def __init__(self, context: Context) -> None:
        self._policy, self._scene = context.policy, context.scene

    def within(self, folder: Target, name: str) -> Iterator[Target]:
        """Those under `folder` that fit the glob `name`, or that hold a file which does."""
        for place in self._places:
            if not under(place, folder.forms):
                continue
            if fnmatch.fnmatchcase(place.rpartition("/")[2], name):
                yield self._scene.locate(place)
            else:
                held = self._scene.disk.expand(f"{glob.escape(place)}/**/{name}") or ()
                existing = filter(self._scene.disk.exists, held[:_MOST_PLACES])
                yield from map(self._scene.locate, existing)

    @functools.cached_property
    def _places(self) -> list[str]:
        rules = (self._policy.deny, self._policy.ask)
        return [place for each in rules for place in named_places(each, "Edit", self._scene)]
