"""Containers, clusters and the tools that describe infrastructure."""

from hook_core.programs._effects import SHIPS, Effect
from hook_core.programs._families.common import CHECKS_FORMAT, DRY_RUN, publishes
from hook_core.programs._rows import Row, When

_OPENS_THE_MACHINE = (
    r"--privileged|--pid=host|(?:--volume=)?(?:/|~/?|\$\{?HOME\}?/?):.*|.*docker\.sock.*"
)
_RUNS = "fetches, builds or runs containers"
_STOPS = "stops or removes containers or images"
_READS = "reads the state of your infrastructure"
_CHANGES = "changes running infrastructure"
_DELETES = "deletes infrastructure"

_DELETES_DATA = Row("prune", Effect.DESTROYS, "deletes container data")
_LOOKS = Row("ps ls|list images logs version info top port df stats", does="looks at containers")
_INSPECTS = Row(
    "inspect config", Effect.READS_SECRETS, "prints a container's settings and variables"
)

# fmt: off
_BOX_ACTIONS = (
    _LOOKS, _INSPECTS, _DELETES_DATA,
    publishes("push", rehearses=False),
    Row("run exec create", Effect.RUNS_CODE, _RUNS, contains=1, example="-e A=1 app ls",
        valued="-e|--env --env-file -v|--volume -p|--publish -w|--workdir -u|--user --name "
        "--network --entrypoint --platform --mount -l|--label -m|--memory --cpus --add-host",
        forms=[When(Effect.SYSTEM, "runs a container with access to this machine",
                    argument=_OPENS_THE_MACHINE, example="--privileged app")]),
    Row("up start build pull", Effect.RUNS_TASK, _RUNS),
    Row("stop kill restart", Effect.STOPS_PROCESSES, _STOPS),
    Row("rm rmi", Effect.STOPS_PROCESSES | Effect.DELETES, _STOPS),
    Row("down", Effect.STOPS_PROCESSES, _STOPS, flags="-v|--volumes", forms=[
        When(Effect.DESTROYS, "removes containers and deletes their volumes", option="-v"),
    ]),
)
_COMPOSE = Row(
    "compose", actions=_BOX_ACTIONS, keeps_options=True,
    valued="-f|--file -p|--project-name --project-directory --profile --env-file "
    "-H|--host --context",
)

ROWS = (
    Row("docker podman", keeps_options=True,
        valued="-H|--host -c|--context --config -l|--log-level --tlscacert --tlscert --tlskey "
        "--url --connection",
        actions=[
            *_BOX_ACTIONS,
            _COMPOSE,
            Row("container image system network builder buildx", actions=_BOX_ACTIONS),
            Row("volume", actions=[_LOOKS, _DELETES_DATA._replace(names="prune rm|remove")]),
        ]),
    _COMPOSE._replace(names="docker-compose podman-compose"),

    Row("kubectl oc",
        valued="-n|--namespace --context --kubeconfig --cluster --user -s|--server --token --as "
        "--as-group --request-timeout -v -o|--output -l|--selector -c|--container",
        actions=[
            Row("get describe", Effect.LOOKS_UP, _READS, forms=[
                When(Effect.READS_SECRETS, "reads a cluster's secrets",
                     operand=r"(?:.*,)?secrets?(?:[,/].*)?", example="secrets"),
            ]),
            Row("logs top explain version api-resources cluster-info diff",
                Effect.LOOKS_UP, _READS),
            Row("config", actions=[Row("current-context get-contexts", does="lists clusters")]),
            Row("delete drain", Effect.CHANGES_REMOTE, _DELETES, forms=[DRY_RUN]),
            Row("apply", SHIPS, _CHANGES, forms=[DRY_RUN]),
            Row("create patch replace scale edit set label annotate cordon taint run cp",
                Effect.CHANGES_REMOTE, _CHANGES, forms=[DRY_RUN]),
            Row("exec", Effect.CHANGES_REMOTE, _CHANGES, contains=1, example="web -- ls"),
            Row("rollout", SHIPS, _CHANGES,
                actions=[Row("status history", Effect.LOOKS_UP, _READS)]),
        ]),
    Row("helm", valued="-n|--namespace --kube-context --kubeconfig -o|--output -f|--values --set",
        actions=[
            Row("list|ls status history", Effect.LOOKS_UP, _READS),
            Row("lint template", Effect.LINTS, language="other"),
            Row("install upgrade rollback", SHIPS, _CHANGES, forms=[DRY_RUN]),
            Row("uninstall|delete|del|un", Effect.CHANGES_REMOTE, _DELETES, forms=[DRY_RUN]),
        ]),
    Row("terraform tofu terragrunt", language="other", bundles=False, folder="-chdir", actions=[
        Row("plan", Effect.LOOKS_UP, _READS),
        Row("show output", Effect.READS_SECRETS, "prints the state, which can hold credentials"),
        Row("init", Effect.INSTALLS, "downloads providers and modules"),
        Row("validate", Effect.LINTS),
        Row("fmt", Effect.FORMATS, forms=[CHECKS_FORMAT._replace(option="-check")]),
        Row("apply", SHIPS, _CHANGES),
        Row("import taint untaint force-unlock", Effect.CHANGES_REMOTE, _CHANGES),
        Row("destroy", Effect.CHANGES_REMOTE, _DELETES),
        Row("state workspace", Effect.CHANGES_REMOTE, _CHANGES,
            actions=[Row("list", Effect.LOOKS_UP, _READS)]),
    ]),
    Row("pulumi cdk sam serverless|sls", actions=[
        Row("preview diff synth", Effect.LOOKS_UP | Effect.RUNS_TASK, _READS),
        Row("up deploy", SHIPS, _CHANGES),
        Row("destroy delete remove", Effect.CHANGES_REMOTE, _DELETES),
    ]),
    Row("ansible ansible-playbook", Effect.CHANGES_REMOTE, _CHANGES),
    Row("actionlint yamllint hadolint tflint", Effect.LINTS, language="other"),
    Row("goreleaser", language="other", actions=[
        Row("check", Effect.LINTS), publishes("release", rehearses=False),
    ]),
)
# fmt: on
