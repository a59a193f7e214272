"""Random sessions in a repository of two packages, held to what the tests really do at the end.

Set GATE_SEEDS to play more than the few sessions that keep the suite quick.
"""

import os
import random
import sys

import pytest

from support.gate import Live, commit_files

PACKAGES = ("api", "web")
RUN = f"{sys.executable} -BS -m unittest"
CODE = """from rates import RATE


def total(price, count):
    return (
        price
        * count
    )


def sizes():
    return (RATE,)
"""
TESTS = """import unittest

from cart import sizes, total


class Cart(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total(2, 3), 6)

    def test_sizes(self):
        self.assertEqual(sizes(), (1,))
"""
FAULTS = (("* count", "* 0"), ("(RATE,)", "(RATE)"), ("    return (\n", "    return 1 + (\n"))


class Player:
    """Each public method is one move."""

    def __init__(self, machine, seed):
        self._machine, self._random = machine, random.Random(seed)
        files = {
            "pyproject.toml": "",
            "cart.py": CODE,
            "rates.py": "RATE = 1\n",
            "test_cart.py": TESTS,
        }
        commit_files(
            machine, {f"{p}/{name}": text for p in PACKAGES for name, text in files.items()}
        )
        self._live = Live(machine)

    def _toggle(self, package):
        """A fault's two texts, in the order that puts it in, or takes it out if it is there."""
        path = self._machine.project / package / "cart.py"
        good, bad = self._random.choice(FAULTS)
        return (path, good, bad) if good in path.read_text() else (path, bad, good)

    def edit(self, package):
        self._live.edit(*self._toggle(package))

    def edit_by_a_script(self, package):
        path, old, new = self._toggle(package)
        script = self._machine.home / "edit.py"
        code = f"path.write_text(path.read_text().replace({old!r}, {new!r}, 1))"
        script.write_text(f"import pathlib\npath = pathlib.Path({str(path)!r})\n{code}\n")
        self._live.bash(f"{sys.executable} -BS {script}")

    def let_the_user_edit(self, package):
        path, old, new = self._toggle(package)
        self._live.prompt()
        path.write_text(path.read_text().replace(old, new, 1))

    def add_code(self, package):
        self._live.bash(f"echo 'X{self._random.randrange(999)} = 1' >> {package}/cart.py")

    def add_a_comment(self, package):
        self._live.bash(f"echo '# Why.' >> {package}/cart.py")

    def remove_a_module(self, package):
        self._live.bash(f"rm -f {package}/rates.py")

    def restore(self, package):
        self._live.bash(f"git checkout -q -- {package}")

    def commit(self, _package):
        self._live.bash("git commit -qam More")

    def test(self, package):
        self._live.bash(f"cd {package} && {RUN}")

    def test_behind_a_pipe(self, package):
        self._live.bash(f"cd {package} && {RUN} 2>&1 | tail -3")

    def test_one(self, package):
        self._live.bash(f"cd {package} && {RUN} -k total")

    def test_under_a_stash(self, package):
        self._live.bash(f"git stash -q; (cd {package} && {RUN}); git stash pop -q")

    def _state(self):
        self._live.stop("Here you are.")
        self._live.prompt()
        return self._live.receipt[0]

    def _failing(self):
        folders = (self._machine.project / package for package in PACKAGES)
        return [
            each.name for each in folders if self._machine.run(*RUN.split(), cwd=each).returncode
        ]


MOVES = [name for name in vars(Player) if not name.startswith("_")] + ["test"] * 4 + ["restore"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("GATE_SEEDS", "6"))))
def test_verified_means_that_the_tests_pass(machine, seed):
    player, pick = Player(machine, seed), random.Random(seed).choice
    played = []
    for _ in range(4):
        for move, package in [(pick(MOVES), pick(PACKAGES)) for _ in range(3)]:
            played.append((move, package))
            getattr(player, move)(package)
        if player._state() == "verified":
            assert player._failing() == [], played
    for package in PACKAGES:
        player.test(package)
    assert player._state() == ("failing" if player._failing() else "verified"), played
