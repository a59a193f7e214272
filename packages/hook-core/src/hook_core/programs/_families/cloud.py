"""The command lines of cloud services. Their subcommands are judged by their names."""

from collections.abc import Iterator

from hook_core._patterns import regex
from hook_core.programs._effects import SHIPS, Effect, File
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, When

_BUCKET = regex(r"(?:s3|gs)://")


def _copies_from_a_bucket(found: Invocation) -> bool:
    *action, source, destination = ["", "", *found.texts]
    return action[-1:] == ["cp"] and bool(_BUCKET.match(source)) and ":" not in destination


def _uploaded_files(found: Invocation) -> Iterator[File]:
    """The source of `cp FILE s3://BUCKET`."""
    for verb, source, destination in zip(
        found.texts, found.operands[1:], found.texts[2:], strict=False
    ):
        is_upload = _BUCKET.match(destination) and not _BUCKET.match(source.text)
        if verb in ("cp", "mv", "sync", "rsync") and is_upload:
            yield File(source, "read", implied=True)


def _is_bare(found: Invocation) -> bool:
    return not found.operands


_ACTS = "acts on your cloud account"
_CHANGES = "uploads to or changes your cloud account"
_FORMS = (
    When(
        Effect.LOOKS_UP | Effect.WRITES,
        "downloads from your cloud account",
        test=_copies_from_a_bucket,
        example="s3 cp s3://a/b .",
    ),
    When(
        Effect.CHANGES_REMOTE,
        "deletes cloud resources",
        operand=r"rm|rb|remove|(?:\S+:)?(?:delete|terminate|destroy)\S*",
        example="bucket delete a",
    ),
    When(SHIPS, _CHANGES, argument=r"--prod|deploy\S*|up", example="deploy"),
    When(
        Effect.CHANGES_REMOTE,
        _CHANGES,
        operand=r"cp|mv|sync|(?:create|update|put|set|stop|reboot|modify)\S*",
        example="s3 cp . s3://a",
    ),
)


def _cloud(names: str, valued: str = "", language: str = "") -> Row:
    return Row(
        names,
        Effect.NETWORK,
        _ACTS,
        forms=_FORMS,
        by_name=True,
        valued=valued,
        language=language,
        files=_uploaded_files,
    )


ROWS = (
    _cloud("aws", "--profile --region --output --endpoint-url --query --color --ca-bundle"),
    _cloud("gcloud", "--project --account --configuration --format --verbosity"),
    _cloud("az", "--subscription -o|--output --query"),
    _cloud("gsutil doctl flyctl|fly heroku railway"),
    _cloud("netlify wrangler firebase", language="js"),
    _cloud("vercel", language="js")._replace(
        forms=(*_FORMS, When(SHIPS, _CHANGES, test=_is_bare, example="--yes")), example="ls"
    ),
    Row(
        "rclone",
        actions=[
            Row("ls lsd lsl lsf size", Effect.LOOKS_UP, "lists other storage"),
            Row(
                "sync bisync copy copyto move moveto delete deletefile purge rmdir cleanup",
                Effect.CHANGES_REMOTE | Effect.OVERWRITES,
                "copies to or deletes from other storage",
            ),
        ],
    ),
)
