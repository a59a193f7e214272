"""GitHub's command line, gh."""

from hook_core.programs._effects import SHIPS, Effect
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, Switch, When


def _api_changes(found: Invocation) -> bool:
    """Fields make `gh api` a POST, unless it is told otherwise or they are a GraphQL query."""
    if methods := [word.text.upper() for word in found.values("--method")]:
        return methods != ["GET"]
    if found.has("--input"):
        return True
    fields = found.values("--field", "--raw-field")
    queries = [word for word in fields if word.text.startswith("query=")]
    if found.texts[:1] != ["graphql"] or not queries:
        return bool(fields)
    may_mutate = (
        not w.known or w.text.startswith("query=@") or "mutation" in w.text for w in queries
    )
    return any(may_mutate)


def _reads(names: str) -> Row:
    return Row(names, Effect.LOOKS_UP, "reads from GitHub")


_SHARES = "opens or changes a pull request or an issue on GitHub"
_MERGES = Effect.CHANGES_REMOTE | Effect.MERGES
_DELETES = Row("delete archive delete-asset", Effect.CHANGES_REMOTE,
               "deletes or archives something on GitHub")  # fmt: skip
_DOWNLOADS = Row("download clone", Effect.NETWORK | Effect.WRITES, "downloads from GitHub")
_COMMON = (_reads("view list|ls status"), _DELETES)
_EDITING = (
    "-a|--assignee -l|--label -m|--milestone -p|--project -r|--reviewer -T|--template --recover "
    "-B|--base -H|--head"
)

# fmt: off
ROWS = (
    Row("gh",
        valued="-R|--repo --hostname -t|--title -b|--body -F|--body-file -q|--jq --json -L|--limit",
        actions=[
            Row("pr", actions=[
                *_COMMON,
                _reads("checks diff"),
                Row("create|new", Effect.SHARES, _SHARES, valued=_EDITING,
                    forms=[When(Effect.LOOKS_UP, "makes a dry run", option="--dry-run")]),
                Row("edit comment reopen ready", Effect.SHARES, _SHARES),
                Row("review", Effect.SHARES, _SHARES, flags="-a|--approve", forms=[
                    When(Effect.CHANGES_REMOTE, "approves a pull request on GitHub", option="-a"),
                ]),
                Row("close", Effect.SHARES, _SHARES, flags="-d|--delete-branch", forms=[
                    When(Effect.CHANGES_REMOTE, "closes a pull request and deletes its branch",
                         option="-d"),
                ]),
                Row("merge", _MERGES, "merges a pull request on GitHub",
                    flags="-d|--delete-branch -s|--squash -m|--merge -r|--rebase",
                    valued="-t|--subject -A|--author-email --match-head-commit",
                    forms=[When(_MERGES | Effect.WRITES, "merges a pull request on GitHub",
                                option="--delete-branch")]),
                Row("checkout|co", Effect.NETWORK | Effect.MOVES_BRANCH | Effect.WRITES,
                    "checks out a pull request from GitHub", flags="-f|--force",
                    switches=lambda found: Switch(),
                    forms=[When(Effect.DISCARDS, "discards a branch's commits", option="-f")]),
                Row("update-branch", Effect.SHARES, _SHARES),
            ]),
            Row("issue", actions=[
                *_COMMON,
                Row("create|new edit comment close reopen", Effect.SHARES, _SHARES),
                Row("transfer", Effect.CHANGES_REMOTE, "moves an issue to another repository"),
            ]),
            Row("run workflow", actions=[
                *_COMMON, _DOWNLOADS,
                _reads("watch"),
                Row("rerun", Effect.SHARES, "starts a workflow on GitHub again"),
                Row("run cancel enable disable", Effect.SHARES | Effect.RUNS_CODE,
                    "starts or stops a workflow on GitHub"),
            ]),
            Row("repo", actions=[
                *_COMMON, _DOWNLOADS,
                Row("edit rename create fork sync", Effect.CHANGES_REMOTE,
                    "changes a repository or its settings on GitHub"),
            ]),
            Row("release", actions=[
                *_COMMON, _DOWNLOADS,
                Row("create|new", SHIPS | Effect.UPLOADS, "uploads a release to GitHub"),
                Row("upload edit", Effect.UPLOADS, "uploads to GitHub"),
            ]),
            Row("gist secret variable", actions=[
                *_COMMON, Row("edit set", Effect.UPLOADS, "uploads to GitHub"),
                Row("create", Effect.UPLOADS, "uploads to GitHub", use="read",
                    valued="-d|--desc -f|--filename", example="a"),
            ]),
            Row("label cache project ruleset org ssh-key gpg-key codespace", actions=_COMMON),
            Row("auth", actions=[
                Row("token", Effect.READS_SECRETS, "prints your GitHub token"),
                Row("status", Effect.LOOKS_UP, "reads from GitHub", flags="-t|--show-token", forms=[
                    When(Effect.READS_SECRETS, "prints your GitHub token", option="-t"),
                ]),
            ]),
            Row("api", Effect.LOOKS_UP, "reads from GitHub",
                valued="-X|--method -F|--field -f|--raw-field -H|--header --input -p|--preview",
                forms=[When(Effect.CHANGES_REMOTE, "sends data to GitHub's API", test=_api_changes,
                            example="-X DELETE repos/a/b")]),
            _reads("search status"),
        ]),
)
# fmt: on
