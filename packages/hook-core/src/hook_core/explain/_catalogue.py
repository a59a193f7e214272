"""Programs that are known by their words alone. The first row that fits is taken."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, Risk, listed
from hook_core.permissions.rules import VALUED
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
CLOUD = "(?:aws|gcloud|gsutil|az|doctl|flyctl|fly|heroku|vercel|netlify|wrangler|firebase)"
_SQL = "(?:psql|mysql|mariadb|sqlite3|mongosh|redis-cli|duckdb)"
_SYSTEM_PACKAGES = "(?:apt|apt-get|dnf|yum|apk|zypper|brew|snap|port)"
_LINTERS = "(?:ruff|eslint|biome|flake8|pylint|rubocop|golangci-lint|shellcheck|stylelint)"
_FORMATTERS = "(?:ruff format|cargo fmt|go fmt|black|isort|rustfmt|terraform fmt)"
_CHECK = r"(?::[\w-]+)*"
_SHIPS = r"(?:\S*(?:deploy|publish)\S*|(?!build|test)(?:\S*[:_-])?release(?::\S*)?)"
_DROPS = r"(?is).*\b(?:drop\s+\w+|truncate|delete\s+from|flush(?:all|db)|dropDatabase)\b.*"
_TOOLS = re.compile(
    rf"{_NODE}|{_BUILDER}|{_BOX}|{CLOUD}|{_SQL}|{_LINTERS}|git|gh|uv|pip[\d.]*|poetry|make|just"
    "|rustc|gcc|clang|java|kubectl|helm|terraform|pytest|mypy|tsc|curl|jq|rg"
)
_HONOURS_DRY_RUN = frozenset({"kubectl", "oc", "helm", "npm", "pnpm", "cargo", "uv", "poetry"})
_NAMES_A_PROGRAM = re.compile(
    r"(--?(?:exec|toolexec|vettool|script-shell|node-options|eval|to-command|plugin"
    r"|rulesdir|require|use-compress-program|checkpoint-action))"
    r"(?:=|$)|(--config)=.*=|target\..*(runner|linker) ?="
)
_DOES_MORE = re.compile(
    r"--?(?!no-)(?:\w+-)?(?:fix|write|apply|init|update|auto-?(?:correct|gen)|install|clear|basetemp"
    r"|vacuum|rotate|flush|bless)(?:[-A-Z][\w-]*)?(?:=.*)?"
)
_TASK_DOES_MORE = re.compile(
    r"(?:^|[:_-])(?:fix|fmt|format|update|clean|reset|drop|seed|migrate|prod|production)(?:$|[:_-])"
)

# fmt: off
_ROWS = tuple(Row(*row) for row in (
    (f"{_NODE} (?:un)?publish|cargo (?:publish|yank)|twine upload|(?:uv|poetry|hatch) publish"
     f"|gem push|{_BOX} push", "publishes to a package registry", risks.REMOTE),
    (rf"(?:make|just|task|rake|mvnw?|gradlew?|tox|nox)(?: \S+)* {_SHIPS}"
     rf"|(?:{_TASK}|{_NODE} workspace \S+) {_SHIPS}|{_BUILDER} (?:deploy|publish)",
     "runs a task that deploys or publishes", risks.REMOTE),
    (rf"(?:{_TASK}|rails|mix) (?:db|ecto)[:._-](?:drop|reset|wipe|purge)\S*|dropdb"
     "|prisma migrate reset|supabase db reset", "deletes a database", risks.DESTROYS),
    ("prisma db push", "deletes a database", risks.DESTROYS, "--force-reset|--accept-data-loss"),
    (f"{_NODE} (?:install|i|add|uninstall|remove)", "changes packages for the whole machine",
     risks.SYSTEM, "-g|--global"),
    (r"(?:pip[\d.]*|uv pip) (?:un)?install", "changes packages for the whole machine",
     risks.SYSTEM, "--system|--break-system-packages"),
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
    (f"{_LINTERS}|cargo clippy|prettier|gofmt|goimports", "reformats source files",
     risks.REFORMATS, "--fix.*|--write|-[a-z]?w[a-z]?|-[aA]"),
    (_FORMATTERS, "checks the formatting", risks.ROUTINE, "--?check|--diff"),
    (f"{_FORMATTERS}|{_TASK} (?:fmt|format)", "reformats source files", risks.REFORMATS),
    ("(?:pnpm |yarn )?(?:jest|vitest|mocha)|pytest|unittest|rspec|phpunit|ctest|tox|nox"
     "|playwright test|cargo nextest"
     f"|{_BUILDER} (?:clean )?test|{_TASK} tests?{_CHECK}$|{_NODE}(?: run)? test{_CHECK}",
     "runs the project's tests", risks.ROUTINE),
    (f"{_LINTERS}|mypy|pyright|(?:pnpm |yarn )?tsc|prettier|gofmt|go vet|cargo (?:check|clippy)"
     f"|{_TASK} (?:lint|check|type-?check){_CHECK}$", "checks the code", risks.ROUTINE),
    (f"{_BUILDER} (?:clean )?(?:build|compile|package)|{_TASK} build{_CHECK}$"
     f"|{_NODE} run build{_CHECK}|(?:vite|next|uv) build",
     "builds the project", risks.ROUTINE),
    (rf"{_NODE} (?:run|start)|make|just|task|rake|mise run|deno task|{_BUILDER} run|go generate"
     r"|cmake|ninja|gcc|g\+\+|clang|rustc|javac",
     "runs a task or a build that the project defines", risks.OPAQUE),
    (rf"{_BOX} (?:\w+ prune|volume (?:rm|remove))", "deletes container data", risks.DESTROYS),
    (f"{_BOX} down", "removes containers and deletes their volumes", risks.DESTROYS,
     "-v|--volumes"),
    (f"{_BOX} (?:run|exec|create)", "runs a container with access to this machine", risks.SYSTEM,
     r"--privileged|--pid=host|(?:--volume=)?(?:/|~/?|\$\{?HOME\}?/?):.*|.*docker\.sock.*"),
    (f"{_BOX} inspect", "prints a container's settings and variables", risks.SECRETS),
    (f"{_BOX} (?:ps|images|logs|version|info)", "looks at containers", risks.NONE),
    (f"{_BOX} (?:rm|rmi|stop|kill|down|restart)", "stops or removes containers or images",
     risks.PROCESSES),
    (f"{_BOX} (?:run|exec|up|start|build|pull)", "fetches, builds or runs containers",
     risks.OPAQUE),
    ("(?:kubectl|oc) (?:get|describe) secrets?", "reads a cluster's secrets", risks.SECRETS),
    ("(?:kubectl|oc) config (?:current-context|get-contexts)", "lists clusters", risks.NONE),
    ("(?:kubectl|oc) (?:get|describe|logs|top|rollout (?:status|history))|helm (?:list|status)"
     "|(?:terraform|tofu) plan",
     "reads the state of your infrastructure", risks.LOOKS_UP),
    ("(?:kubectl|oc) (?:delete|drain)|helm (?:uninstall|delete)|(?:terraform|tofu|pulumi|cdk)"
     " destroy", "deletes infrastructure", risks.REMOTE),
    ("(?:kubectl|oc) (?:apply|create|patch|replace|scale|edit|exec|set|rollout)|ansible-playbook"
     "|helm (?:install|upgrade|rollback)|(?:terraform|tofu) apply|pulumi up|cdk deploy",
     "changes running infrastructure", risks.REMOTE),
    (r"(?:aws s3|gsutil) cp (?:s3|gs)://\S+ [^:\s]+$", "downloads from your cloud account",
     risks.LOOKS_UP),
    ("rclone (?:sync|copy|move|delete|purge)", "copies to or deletes from other storage",
     risks.REMOTE),
    (CLOUD, "deletes cloud resources", risks.REMOTE, r"rm|rb|(?:delete|terminate|destroy)\S*"),
    (CLOUD, "uploads to or changes your cloud account", risks.REMOTE,
     r"cp|mv|sync|--prod|(?:deploy|create|update|put|set|stop|reboot|modify)\S*"),
    (CLOUD, "acts on your cloud account", risks.NETWORK),
    ("gh auth token", "prints your GitHub token", risks.SECRETS),
    (r"gh \S+ (?:delete|archive)", "deletes or archives something on GitHub", risks.REMOTE),
    ("gh pr merge", "merges a pull request on GitHub", risks.REMOTE),
    ("gh (?:gist create|release (?:create|upload)|secret set)", "uploads to GitHub", risks.UPLOADS),
    ("gh repo (?:edit|rename)", "changes a repository's settings on GitHub", risks.REMOTE),
    ("gh (?:workflow run|run (?:rerun|cancel))", "starts or stops a workflow on GitHub",
     risks.SHARES),
    ("gh (?:pr checkout|repo clone|(?:run|release) download)", "downloads from GitHub",
     risks.NETWORK),
    ("gh api", "sends data to GitHub's API", risks.REMOTE,
     r"(?i)(?:-X|--method=)?(?:POST|PUT|PATCH|DELETE)|-f.*|--(?:(?:raw-)?field|input).*"),
    (r"gh (?:\S+ (?:view|list|status|checks|diff|watch)|api|search|status)",
     "reads from GitHub", risks.LOOKS_UP),
    ("gh (?:pr|issue) (?:create|edit|comment|review|close|reopen|ready)",
     "opens or changes a pull request or an issue on GitHub", risks.SHARES),
    (_SQL, "deletes data in a database", risks.DESTROYS, _DROPS),
    (_SQL, "runs statements in a database", risks.OPAQUE),
    (r"mkfs\S*|wipefs|fdisk|sfdisk|parted|diskutil (?:erase|partition)\S*",
     "erases or repartitions a disk", risks.DESTROYS),
    ("shutdown|reboot|halt|poweroff", "shuts this machine down or restarts it", risks.SYSTEM),
    ("crontab$", "deletes every scheduled job", risks.DESTROYS, "-[a-z]*r[a-z]*"),
    ("crontab$", "lists scheduled jobs", risks.NONE, "-l"),
    ("systemctl (?:status|is-active)|journalctl", "looks at system services", risks.NONE),
    ("crontab|systemctl|launchctl|service|u?mount|iptables|ufw|useradd|userdel|usermod|passwd"
     "|defaults write", "changes this machine's services or settings", risks.SYSTEM),
    ("kill|pkill|killall", "stops running processes", risks.PROCESSES),
    ("printenv|env$|set$|export$", "prints environment variables", risks.SECRETS),
    ("ping|dig|nslookup|host|traceroute|whois", "looks up a host on the network", risks.NETWORK),
    ("tar", "packs files and deletes them", risks.DESTROYS, "--remove-files"),
    (r"tar t[zjJv]*f \S+$", "lists an archive", risks.NONE),
    (r"tar \S+$", "lists an archive", risks.NONE, "-t[zjJv]*f|--list"),
    (r"unzip \S+$", "lists an archive", risks.NONE, "-l"),
    ("mktemp", "makes a temporary file or folder", risks.UNDOABLE),
    ("tar|zip|unzip|gzip|gunzip|xz|7z", "packs or unpacks an archive, which can overwrite files",
     risks.CHANGES),
    ("patch", "applies a patch", risks.CHANGES),
    ("open|xdg-open", "opens a file or a URL in another program", risks.OPAQUE),
))
# fmt: on


def look_up(command: Command) -> Effect | None:
    if command.argv[1:] == ["--version"] and _TOOLS.fullmatch(command.name):
        return Effect(f"prints the version of {listed([command.name])}", risks.NONE)
    if _only_queries_github(command):
        return Effect("reads from GitHub", risks.LOOKS_UP)
    if not (row := _row(command)):
        return None
    if row.risk == risks.REMOTE and "task" not in row.does and _is_dry_run(command):
        return Effect("makes a dry run, which changes nothing", risks.LOOKS_UP)
    return Effect(row.does, row.risk)


def further_effects(command: Command, known: Effect) -> Iterator[Effect]:
    """What a known program's arguments add to the work that it is known for."""
    texts = [text[:200] for text in command.argv[1:200]]
    if options := [m[m.lastindex or 0] for text in texts if (m := _NAMES_A_PROGRAM.match(text))]:
        yield Effect(f"can run another program through {listed(options)}", risks.OPAQUE)
    if known.risk.level is risks.RiskLevel.LOW:
        more = [text.partition("=")[0] for text in texts if _DOES_MORE.fullmatch(text)]
        if re.fullmatch(f"{_TASK}|{_LINTERS}|tox|nox|mise|turbo", command.name):
            more += (t for t in texts if t[:1].isalpha() and _TASK_DOES_MORE.search(t))
        if known.risk == risks.ROUTINE and "-u" in texts:  # Jest's and Vitest's snapshots.
            more.append("-u")
        if more:
            yield Effect(f"may change files or data through {listed(more)}", risks.CHANGES)


def _is_dry_run(command: Command) -> bool:
    asked = any(re.fullmatch("--dry-run(?:=(?:client|server))?", text) for text in command.argv)
    return asked and command.name in _HONOURS_DRY_RUN and "--" not in command.argv


def _only_queries_github(command: Command) -> bool:
    """Fields make `gh api` a POST, unless it is told otherwise or they are a GraphQL query."""
    if command.argv[:2] != ["gh", "api"]:
        return False
    found = split_options(command.words[2:], ("-X", "--method", "-f", "-F"), anywhere=True)
    if methods := [word.text.upper() for word in found.values("-X", "--method")]:
        return methods == ["GET"]
    queries = [word for word in found.values("-f", "-F") if word.text.startswith("query=")]
    plain = (w.known and w.text[6:7] != "@" and "mutation" not in w.text for w in queries)
    return command.argv[2:3] == ["graphql"] and bool(queries) and all(plain)


def _row(command: Command) -> Row | None:
    arguments = command.words[1:200]
    operands = split_options(arguments, VALUED.get(command.name, ()), anywhere=True).operands
    texts = [word.text for word in arguments]
    if re.fullmatch(_SQL, command.name):
        texts += (redirect.target.text for redirect in command.redirects if redirect.kind == "text")
    stem = " ".join([command.name, *(word.text[:100].replace(" ", "_") for word in operands[:8])])
    for row in _ROWS:
        if re.match(f"(?:{row.start})(?: |$)", stem) and (
            not row.anywhere or any(re.fullmatch(row.anywhere, text[:4000]) for text in texts)
        ):
            return row
    return None
