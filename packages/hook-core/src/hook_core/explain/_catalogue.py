"""Programs that are known by their words alone. The first row that fits is taken."""

import re
from typing import NamedTuple

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, Risk
from hook_core.permissions._programs import VALUED
from hook_core.shell import Command
from hook_core.shell._options import split_options


class Row(NamedTuple):
    start: str
    """A pattern for the program and its first operands, without options."""
    does: str
    risk: Risk
    anywhere: str = ""
    """A pattern that one of its arguments must fit as well."""


_NODE = "(?:npm|pnpm|yarn|bun)"
_TASK = rf"(?:{_NODE}(?: run)?|make|just|task|mise(?: run)?|deno task|turbo(?: run)?|rake)"
_BUILDER = "(?:cargo|go|dotnet|mvnw?|gradlew?|swift|mix|zig|bazel|deno)"
_BOX = "(?:docker|podman)(?:[ -]compose)?"
_CLOUD = "(?:aws|gcloud|gsutil|az|doctl|flyctl|fly|heroku|vercel|netlify|wrangler|firebase)"
_SQL = "(?:psql|mysql|mariadb|sqlite3|mongosh|redis-cli|duckdb)"
_SYSTEM_PACKAGES = "(?:apt|apt-get|dnf|yum|apk|zypper|brew|snap|port)"
_LINTERS = "(?:ruff|eslint|biome|flake8|pylint|rubocop|golangci-lint|shellcheck|stylelint)"
_FORMATTERS = "(?:ruff format|cargo fmt|go fmt|black|isort|rustfmt|terraform fmt)"
_CHECK = r"(?::(?!fix|deploy|publish|release)[\w-]+)*"
_DROPS = r"(?is).*\b(?:drop\s+\w+|truncate|delete\s+from|flush(?:all|db)|dropDatabase)\b.*"

# fmt: off
_ROWS = tuple(Row(*row) for row in (
    (f"{_NODE} (?:un)?publish|cargo (?:publish|yank)|twine upload|(?:uv|poetry|hatch) publish"
     f"|gem push|{_BOX} push", "publishes to a package registry", risks.REMOTE),
    (rf"{_TASK}(?: \S+)* \S*(?:deploy|publish|release)\S*|{_BUILDER} (?:deploy|publish)",
     "runs a task that deploys or publishes", risks.REMOTE),
    (f"{_NODE} (?:install|i|add|uninstall|remove)", "changes packages for the whole machine",
     risks.INSTALLS, "-g|--global"),
    (rf"{_NODE} (?:install|i|ci|add|update|upgrade)|yarn$|(?:pip[\d.]*|uv pip|pipx|uv tool|gem"
     "|conda|cargo|go|bundle|composer|poetry|pdm) (?:install|add|get|update|upgrade|require)"
     "|uv (?:add|sync|lock)|go mod (?:tidy|download)",
     "downloads and installs packages", risks.INSTALLS),
    (rf"(?:{_NODE}|pip[\d.]*|uv(?: pip)?|cargo|poetry) (?:uninstall|remove|rm)",
     "removes packages", risks.CHANGES),
    (rf"(?:{_NODE}|pip[\d.]*|uv pip|brew) (?:ls|list|show|freeze|why)|(?:cargo|uv) tree"
     "|go (?:list|version|doc)", "lists packages", risks.NONE),
    (f"{_SYSTEM_PACKAGES} (?:install|add|remove|uninstall|purge|upgrade|autoremove|del)",
     "installs or removes software on this machine", risks.SYSTEM),
    (f"{_SYSTEM_PACKAGES} (?:update|search|info)|{_NODE} (?:view|info|outdated|audit$)",
     "looks up packages over the network", risks.NETWORK),
    (f"{_LINTERS}|cargo clippy|prettier|gofmt|goimports", "rewrites source files to tidy them",
     risks.CHANGES, "--fix.*|--write|-w|-[aA]"),
    (_FORMATTERS, "checks the formatting", risks.ROUTINE, "--?check|--diff"),
    (f"{_FORMATTERS}|{_TASK} (?:fmt|format)", "reformats source files", risks.CHANGES),
    ("pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|tox|nox|playwright test|cargo nextest"
     f"|{_BUILDER} test|{_TASK} tests?{_CHECK}$|{_NODE}(?: run)? test{_CHECK}",
     "runs the project's tests", risks.ROUTINE),
    (f"{_LINTERS}|mypy|pyright|tsc|prettier|gofmt|go vet|cargo (?:check|clippy)"
     f"|{_TASK} (?:lint|check|type-?check){_CHECK}$", "checks the code", risks.ROUTINE),
    (f"{_BUILDER} (?:build|compile|package)|{_TASK} build{_CHECK}$|(?:vite|next|uv) build",
     "builds the project", risks.ROUTINE),
    (rf"{_NODE} (?:run|start)|make|just|task|rake|mise run|deno task|{_BUILDER} run|go generate"
     r"|cmake|ninja|gcc|g\+\+|clang|rustc|javac",
     "runs a task or a build that the project defines", risks.OPAQUE),
    (rf"{_BOX} (?:\w+ prune|volume (?:rm|remove))", "deletes container data", risks.DESTROYS),
    (f"{_BOX} down", "removes containers and deletes their volumes", risks.DESTROYS,
     "-v|--volumes"),
    (f"{_BOX} (?:run|exec|create)", "runs a container with access to this machine", risks.SYSTEM,
     r"--privileged|--pid=host|(?:--volume=)?/:.*|.*docker\.sock.*"),
    (f"{_BOX} (?:ps|images|logs|inspect|version|info)", "looks at containers", risks.NONE),
    (f"{_BOX} (?:rm|rmi|stop|kill|down|restart)", "stops or removes containers or images",
     risks.PROCESSES),
    (f"{_BOX} (?:run|exec|up|start|build|pull)", "fetches, builds or runs containers",
     risks.OPAQUE),
    ("(?:kubectl|oc) (?:get|describe) secrets?", "reads a cluster's secrets", risks.SECRETS),
    ("(?:kubectl|oc) (?:get|describe|logs|top)|helm (?:list|status)|(?:terraform|tofu) plan",
     "reads the state of your infrastructure", risks.LOOKS_UP),
    ("(?:kubectl|oc) (?:delete|drain)|helm (?:uninstall|delete)|(?:terraform|tofu|pulumi|cdk)"
     " destroy", "deletes infrastructure", risks.REMOTE),
    ("(?:kubectl|oc) (?:apply|create|patch|replace|scale|edit|exec|set|rollout)|ansible-playbook"
     "|helm (?:install|upgrade|rollback)|(?:terraform|tofu) apply|pulumi up|cdk deploy",
     "changes running infrastructure", risks.REMOTE),
    (_CLOUD, "deletes cloud resources", risks.REMOTE, r"rm|rb|(?:delete|terminate|destroy)\S*"),
    (_CLOUD, "uploads to or changes your cloud account", risks.REMOTE,
     r"cp|mv|sync|--prod|(?:deploy|create|update|put|set)\S*"),
    (_CLOUD, "acts on your cloud account", risks.NETWORK),
    ("gh auth token", "prints your GitHub token", risks.SECRETS),
    (r"gh \S+ (?:delete|archive)", "deletes or archives something on GitHub", risks.REMOTE),
    ("gh pr merge", "merges a pull request on GitHub", risks.REMOTE),
    ("gh (?:gist create|release (?:create|upload)|secret set)", "uploads to GitHub", risks.UPLOADS),
    ("gh api", "sends data to GitHub's API", risks.REMOTE,
     r"(?i)(?:-X|--method=)?(?:POST|PUT|PATCH|DELETE)|-f.*|--(?:(?:raw-)?field|input).*"),
    (r"gh (?:\S+ (?:view|list|status|checks|diff|watch)|api|search|status)",
     "reads from GitHub", risks.LOOKS_UP),
    ("gh (?:pr|issue) (?:create|edit|comment|review|close|reopen|ready)",
     "opens or changes a pull request or an issue on GitHub", risks.SHARES),
    (_SQL, "deletes data in a database", risks.DESTROYS, _DROPS),
    ("dropdb|prisma migrate reset", "deletes a database", risks.DESTROYS),
    (_SQL, "runs statements in a database", risks.OPAQUE),
    (r"mkfs\S*|wipefs|fdisk|sfdisk|parted|diskutil (?:erase|partition)\S*",
     "erases or repartitions a disk", risks.DESTROYS),
    ("shutdown|reboot|halt|poweroff", "shuts this machine down or restarts it", risks.SYSTEM),
    ("crontab$", "lists scheduled jobs", risks.NONE, "-l"),
    ("systemctl (?:status|is-active)|journalctl$", "looks at system services", risks.NONE),
    ("crontab|systemctl|launchctl|service|u?mount|iptables|ufw|useradd|userdel|usermod|passwd"
     "|defaults write", "changes this machine's services or settings", risks.SYSTEM),
    ("kill|pkill|killall", "stops running processes", risks.PROCESSES),
    ("printenv|env$|set$|export$", "prints environment variables", risks.SECRETS),
    ("ping|dig|nslookup|host|traceroute|whois", "looks up a host on the network", risks.NETWORK),
    ("tar|zip|unzip|gzip|gunzip|xz|7z", "packs or unpacks an archive, which can overwrite files",
     risks.CHANGES),
    ("patch", "applies a patch", risks.CHANGES),
    ("open|xdg-open", "opens a file or a URL in another program", risks.OPAQUE),
))
# fmt: on


def look_up(command: Command) -> Effect | None:
    arguments = command.words[1:200]
    operands = split_options(arguments, VALUED.get(command.name, ()), anywhere=True).operands
    stem = " ".join([command.name, *(word.text[:100].replace(" ", "_") for word in operands[:8])])
    for row in _ROWS:
        if re.match(f"(?:{row.start})(?: |$)", stem) and (
            not row.anywhere or any(re.fullmatch(row.anywhere, w.text[:4000]) for w in arguments)
        ):
            return Effect(row.does, row.risk)
    return None
