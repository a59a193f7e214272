"""Programs that talk to another machine."""

from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal, tail
from hook_core.programs._effects import Effect, File
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, When

_REMOTE_PATH = regex(r"(?:rsync://)?(?:[^/@:]{1,100}@)?([^/@:]{1,300}):")
"""The start of `me@host:/srv`."""
_SENT_FILE = regex(r"(?:\w*=)?@")
"""The start of `@data.json` and of `file=@a.png`."""
_CURL_DATA = "-d|--data --data-binary --data-ascii --data-urlencode --json -F|--form"
_CURL_SENDS = "-d --data-binary --data-ascii --data-urlencode --json -F --data-raw --form-string -T"
_WGET_SENDS = "--post-data --post-file --body-data --body-file"


def _urls(found: Invocation) -> Sequence[Word]:
    return [*found.operands, *found.values("--url")]


def _first_operand(found: Invocation) -> Sequence[Word]:
    return found.operands[:1]


def _curl_uploads(found: Invocation) -> Iterator[File]:
    data = [option.partition("|")[0] for option in _CURL_DATA.split()]
    for word in found.values(*data):
        if match := _SENT_FILE.match(word.text):
            yield File(tail(word, match.end()), "read")


def _changes_the_server(found: Invocation) -> bool:
    return any(word.text.upper() not in ("GET", "HEAD") for word in found.values("--method", "-X"))


def _url_holds_output(found: Invocation) -> bool:
    return any(word.live for word in _urls(found))


def _copy_hosts(found: Invocation) -> Sequence[Word]:
    matches = (_REMOTE_PATH.match(text) for text in found.texts)
    return [literal(match[1]) for match in matches if match]


def _copied_files(found: Invocation) -> Iterator[File]:
    last = len(found.operands) - 1
    for index, word in enumerate(found.operands):
        if not _REMOTE_PATH.match(word.text):
            yield File(word, "write" if index == last and index else "read")


def _copies_out(found: Invocation) -> bool:
    return len(found.operands) > 1 and bool(_REMOTE_PATH.match(found.texts[-1]))


def _copies_in(found: Invocation) -> bool:
    return bool(_copy_hosts(found))


def _request_forms(sending: str, method: str) -> list[When]:
    first = sending.split()[0]
    return [
        When(
            Effect.UPLOADS, "sends {sent} to {hosts}", option=sending, example=f"{first} a b.test"
        ),
        When(
            Effect.CHANGES_REMOTE,
            "sends a {method} request to {hosts}",
            test=_changes_the_server,
            example=f"{method} DELETE a.test",
        ),
        When(
            Effect.UPLOADS,
            "sends a command's output to {hosts}",
            test=_url_holds_output,
            example='"a.test/$(id)"',
        ),
    ]


_DOWNLOADS = "downloads from {hosts}"
_COPY_FORMS = (
    When(Effect.UPLOADS, "sends {sent} to {hosts}", test=_copies_out, example="a host:b"),
    When(Effect.NETWORK, _DOWNLOADS, test=_copies_in, example="host:a b"),
)

# fmt: off
ROWS = (
    Row("curl", Effect.NETWORK, _DOWNLOADS, hosts=_urls, files=_curl_uploads, example="a.test",
        flags="-k|--insecure -O|--remote-name --remote-name-all -L|--location -s|--silent",
        valued=f"{_CURL_DATA} --data-raw --form-string -X|--request -H|--header -u|--user "
        "-A|--user-agent -e -b -m|--max-time -w|--write-out -x --retry --connect-timeout --url",
        reads="-T|--upload-file", obscure="-K|--config",
        writes="-o|--output --output-dir -c|--cookie-jar -D|--dump-header",
        forms=[
            *_request_forms(_CURL_SENDS, "-X"),
            When(Effect.NETWORK | Effect.WRITES, _DOWNLOADS, option="-O --remote-name-all"),
        ]),
    Row("wget", Effect.NETWORK | Effect.WRITES, _DOWNLOADS, hosts=_urls, abbreviates=True,
        valued="--post-data --body-data -X|--method -o --header -t -T -U",
        reads="--post-file --body-file", writes="-O|--output-document -P|--directory-prefix",
        forms=_request_forms(_WGET_SENDS, "--method"), example="a.test"),
    Row("ssh", Effect.CHANGES_REMOTE, "runs commands on {hosts} over SSH", hosts=_first_operand,
        contains=1, valued="-p -i -o -l -F -J -L -R -D -b -c -E", example="host ls"),
    Row("scp", Effect.OVERWRITES, hosts=_copy_hosts, files=_copied_files, forms=_COPY_FORMS,
        valued="-P -i -o -F -J -l -c", example="a b"),
    Row("rsync", Effect.OVERWRITES, hosts=_copy_hosts, files=_copied_files, example="a b",
        valued="-e|--rsh -f|--filter --exclude --include",
        forms=[
            When(Effect.DESTROYS, "deletes what the source lacks at the destination",
                 argument="--del.*|--remove-source-files", example="--delete a b"),
            *_COPY_FORMS,
        ]),
    Row("nc|ncat|netcat socat telnet ftp sftp", Effect.UPLOADS,
        "opens a raw network connection to {hosts}", hosts=_first_operand,
        valued="-w -p -s -q", code="-e -c",
        forms=[When(Effect.NETWORK, "checks whether a port is open on {hosts}", option="-z")]),
    Row("ping dig nslookup host traceroute whois", Effect.NETWORK,
        "looks up a host on the network"),
)
# fmt: on
