"""The narrowest honest `Bash(…)` specifier for one command."""

import re
from collections.abc import Sequence

from hook_core.permissions.judging._cover import set_variables
from hook_core.permissions.rules import VALUED
from hook_core.shell import Command, Word
from hook_core.shell._wrapper_table import SHELLS

_RUNS_CODE = re.compile(
    r"python[\d.]*|pypy3?|node|nodejs|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|pwsh|awk|gawk"
    r"|sudo|doas|su|ssh|xargs|env|eval|exec|parallel|ipython3?|R|julia|tclsh|expect|nu|elixir|groovy"
)
_RUNNERS = re.compile(r"(?:uv|poetry|pipenv|pdm|hatch|rye|pixi) run|(?:bundle|pnpm|yarn) exec")
_FETCHING_RUNNERS = frozenset({"npx", "bunx", "uvx", "python -m"})
_SAFE_WITH_ANY_ARGUMENTS = frozenset(
    "pytest unittest tox nox mypy pyright black isort flake8 pylint jest vitest "
    "mocha tsc eslint prettier biome playwright rspec rubocop phpunit ctest gofmt "
    "goimports shellcheck mkdir touch uniq".split()
)
_GROUPS = re.compile(
    r"(?:npm|pnpm|yarn|bun|mise|deno) (?:run|task|run-script)|(?:gh|aws|gcloud|az) \S+"
    r"|uv (?:pip|tool|cache|python)|(?:gcloud|az)(?: \S+)*(?<! list)(?<! describe)(?<! show)"
    r"|(?:npm|pnpm|yarn|pip3?|poetry|conda) (?:cache|config|env)"
    r"|(?:terraform|tofu) (?:state|workspace)"
    r"|helm (?:repo|plugin)|git (?:bisect|reflog|sparse-checkout)|docker (?:context|builder)"
    r"|(?:docker|podman) (?:compose|image|container|volume|network|system|buildx)|go (?:mod|tool)"
    r"|git (?:stash|remote|worktree|submodule|notes|lfs)|cargo nextest|kubectl (?:config|rollout)"
)
"""Subcommands that only name a group of others."""
_DESTRUCTIVE = re.compile(
    r"(?:rm|rmdir|mv|cp|dd|shred|truncate|chmod|chown|ln|tee|sed|kill|pkill|killall|curl|wget|scp"
    r"|rsync|nc|psql|mysql|sqlite3|redis-cli|mkfs\S*|tar|open)(?: .*)?"
    r"|git (?:push|reset|clean|checkout|restore|rebase|branch|tag|config|rm|switch|filter-\S+)"
    r"|git update-ref|(?:yarn|pnpm|bun) (?:node|workspaces?)|coverage run|aws s3 (?:cp|mv|sync|rb)"
    r"|gh api.*|(?:deno|bun|go) (?:run|eval)|(?:docker|podman|kubectl)(?: compose)? (?:run|exec)"
    r"|.* (?:rm|rmi|remove|delete\S*|destroy|drop|prune|purge|publish|deploy|apply|merge|clear|down"
    r"|uninstall|terminate\S*|push|release|kill)"
)
_NO_SUBCOMMANDS = frozenset("echo printf printenv mongosh mongo duckdb".split())
"""Their first operand is data, and a prefix rule would cover whatever follows it."""
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9]*(?:[:_-][a-z0-9]+)*")


def is_destructive(stem: str) -> bool:
    """Whether a prefix rule for these words would permit more than anyone means by one click."""
    return bool(_DESTRUCTIVE.fullmatch(stem))


def narrowest(command: Command, *, denying: bool = False) -> str | None:
    """None when every rule for it would let other code run."""
    if not command.name or (stem := _stem(command)) is None:
        return None
    words = command.words
    prefix = [] if denying else set_variables(command)
    start = [f"{assignment.name}={assignment.values[0].source}" for assignment in prefix]
    chosen = words[:stem] if stem else words
    if not all(word.known for word in (*chosen, *(a.values[0] for a in prefix))):
        return None
    # An exact rule for `psql` would cover any script on its input.
    if not stem and not denying and any(r.kind == "text" for r in command.redirects):
        return None
    text = " ".join([*start, *(_written(word) for word in chosen)])
    if "*" in text or "$" in text or "\n" in text or len(text) > 200:
        return None
    return f"{text}:*" if stem else text


def _written(word: Word) -> str:
    """As typed, unless that was `$target` or `{a,b}` and this is one of its values."""
    return word.text if re.fullmatch(r"[\w./:-]+", word.text) else word.source


def _stem(command: Command) -> int | None:
    """How many words a prefix rule keeps. 0 asks for an exact rule, and None for no rule."""
    words = command.words
    if command.inner:
        [inner, *others] = command.inner
        via, own = inner.via[-1], len(words) - len(inner.words)
        known = _RUNNERS.fullmatch(via) or (
            via in _FETCHING_RUNNERS
            and (via != "python -m" or inner.name in _SAFE_WITH_ANY_ARGUMENTS)
        )
        stem = _stem(inner) if known and not others else None
        return own + stem if stem else stem
    if command.name in SHELLS or _RUNS_CODE.fullmatch(command.name):
        return None
    if command.name in _SAFE_WITH_ANY_ARGUMENTS:
        return 1
    return 0 if command.name in _NO_SUBCOMMANDS else _subcommand_stem(command.name, words)


def _subcommand_stem(name: str, words: Sequence[Word]) -> int:
    start = 1
    while start + 1 < len(words) and words[start].text in VALUED.get(name, ()):
        start += 2  # As in `git -C app status`, whose rule then names the folder.
    names = [name]
    for word in words[start : start + 5]:
        if not _SUBCOMMAND.fullmatch(word.text[:100]):
            return 0
        names.append(word.text)
        if is_destructive(" ".join(names)):
            return 0
        if not _GROUPS.fullmatch(" ".join(names)):
            following = " ".join([*names, *(w.text for w in words[start + len(names) - 1 :][:1])])
            return 0 if is_destructive(following) else start + len(names) - 1
    return 0
