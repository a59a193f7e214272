"""What manifests declare of a part's name, its dependencies and its workspace."""

import pytest

from done_gate._changes.packaging import Packaging, packaging_of

POM = """<project><parent><artifactId>root</artifactId></parent><artifactId>web</artifactId>
<dependencies><dependency><artifactId>core</artifactId></dependency></dependencies></project>"""
CRATE = "package.name = 'cli'\ndependencies.core.path = 'core'\nworkspace.members = ['core']"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("package.json", '{"name": "a", "devDependencies": {"b": "*"}}', Packaging("a", ("b",))),
        ("package.json", '{"workspaces": {"packages": ["./a/*"]}}', Packaging(members=("a/*",))),
        ("pnpm-workspace.yaml", "packages:\n  - 'a/*'\n  - '!a/b'",
         Packaging(members=("a/*", "!a/b"))),
        ("pyproject.toml", "[project]\nname = 'A_b'\ndependencies = ['C.d[e]>=1']",
         Packaging("a-b", ("c-d",))),
        ("pyproject.toml", "tool.pytest.ini_options.testpaths = ['a/']",
         Packaging(test_paths=("a",))),
        ("setup.cfg", "[tool:pytest]\ntestpaths =\n  a\n  b", Packaging(test_paths=("a", "b"))),
        ("Cargo.toml", "workspace.members = ['crates/*']", Packaging(members=("crates/*",))),
        ("Cargo.toml", CRATE, Packaging("cli", ("core",))),
        ("go.mod", "module a/b\nrequire a/c v1.0.0\nrequire (\n\ta/d v0.1.0\n)",
         Packaging("a/b", ("a/c", "a/d"))),
        ("pom.xml", POM, Packaging("web", ("core",))),
        ("build.gradle.kts", 'api(project(":libs:core"))', Packaging(needs=("core",))),
        ("mix.exs", "[{:core, in_umbrella: true}]", Packaging(needs=("core",))),
        ("package.json", "{", Packaging()),
        ("package.json", '{"name": 1, "dependencies": null, "workspaces": [2]}', Packaging()),
        ("pyproject.toml", "project = 1", Packaging()),
        ("tox.ini", "no section", Packaging()),
    ],
)  # fmt: skip
def test_what_a_manifest_declares(name, text, expected):
    assert packaging_of(lambda wanted: text if wanted == name else "") == expected
