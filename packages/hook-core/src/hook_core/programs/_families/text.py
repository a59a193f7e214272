"""Programs that show, search and change text."""

import re
from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal
from hook_core.programs._effects import Effect, File
from hook_core.programs._files import HERE
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, When

_LONGEST_SCRIPT = 4096
_SED_WRITES = regex(
    r"(?:^|[;{])(?:[\d$, ]|/[^/]*+/)*+(?:s/[^/]*+/[^/]*+/[gpi\d]*+)?w +(\S++)$", re.M
)
"""The file of `w log`, and of `s/a/b/w log`."""
_ADDRESS = r"(?:\d+|\$|[+~]\d+|/(?:[^/\\\n\[]|\\.|\[[^\]/\n]*+\])*+/I?)"
_REPLACEMENT = "|".join(
    rf"s{mark}(?:[^{mark}\\\n\[]|\\.|\[[^\]{mark}\n]*+\])*+{mark}"
    rf"(?:[^{mark}\\\n]|\\.)*+{mark}[gpiI\d]*+"
    for mark in ("/", r"\|", "#", "@", ",", ":")
)
_SED_FILTERS = regex(
    rf"(?:(?:{_ADDRESS}(?:, ?{_ADDRESS})?)? ?!?(?:[pdqn=}}]|{_REPLACEMENT})?"
    r"(?:[;{\n] *+|(?=})|\Z)){1,200}+"
)
"""A script that only prints, drops and replaces lines, such as `1,5p;/a/d;s|a|b|g`."""
_AWK_ACTS = regex(r"system|getline|ENVIRON|@")
_JQ_LOOKS_OUTSIDE = regex(r"(?<![\w.])(?:env|import|include|input_filename)\b|\$ *ENV\b")


def _sed_scripts(found: Invocation) -> list[Word]:
    return found.values("-e") or [word for word in found.operands if word.text][:1]


def _sed_outputs(found: Invocation) -> Iterator[File]:
    for script in _sed_scripts(found):
        for name in _SED_WRITES.findall(script.text[:_LONGEST_SCRIPT]):
            yield File(literal(name), "write", implied=True)


def _sed_may_do_more(found: Invocation) -> bool:
    """A script can also run commands, and read and write files."""
    scripts = _sed_scripts(found)
    plain = (
        word.known and len(word.text) <= _LONGEST_SCRIPT and _SED_FILTERS.fullmatch(word.text)
        for word in scripts
    )
    return found.has("-f") or not all(plain)


def _awk_may_do_more(found: Invocation) -> bool:
    if any(option.name not in ("-F", "-v") for option in found.options):
        return True
    return any(map(_awk_acts, found.arguments))


def _awk_acts(word: Word) -> bool:
    printed = word.text.partition("print")[2].replace("||", "")
    redirects = ">" in printed or "|" in printed
    return not word.known or redirects or bool(_AWK_ACTS.search(word.text))


def _jq_looks_outside(found: Invocation) -> bool:
    return any(_JQ_LOOKS_OUTSIDE.search(word.text) for word in found.arguments)


def _without_names(words: Sequence[Word]) -> list[Word]:
    """jq's `--arg NAME VALUE` has two values, of which the name says nothing."""
    kept: list[Word] = []
    rest = iter(words)
    for word in rest:
        kept.append(word)
        if word.text in ("--arg", "--argjson", "--slurpfile", "--rawfile"):
            next(rest, None)
    return kept


def _replaced_in(found: Invocation) -> Iterator[File]:
    """sd rewrites the files that follow the old text and the new."""
    yield from (File(word, "read" if found.has("-p") else "edit") for word in found.operands[2:])


def _searched_folder(found: Invocation) -> Iterator[File]:
    """With no file, a recursive grep searches the current folder."""
    patterns = 0 if found.has("-e", "-f") else 1
    if found.has("-r", "-R") and len(found.operands) <= patterns:
        yield File(HERE, "read")


_SEARCH_VALUED = (
    "-e|--regexp -A|--after-context -B|--before-context -C|--context -m|--max-count --include "
    "--exclude --exclude-dir --binary-files --label"
)

# fmt: off
_YQ = Row(
    "yq", use="read", first="--from-file", reads="--from-file", flags="-i|--inplace|--in-place",
    valued="-o|--output-format -p|--input-format -I|--indent", obscure="-s|--split-exp",
    forms=[When(Effect.OVERWRITES, option="-i", use="edit", example="-i .a=1 a.yml")],
    example=".a a.yml",
)

ROWS = (
    Row("cat|gcat", use="read", unordered=True, example="a"),
    Row("tac|gtac rev nl|gnl cmp comm|gcomm strings md5sum|gmd5sum sha1sum sha256sum|gsha256sum "
        "sha512sum shasum cksum md5 less more bat|batcat zcat|gzcat bzcat xzcat fold fmt expand pr "
        "join|gjoin colordiff", use="read", example="a"),
    Row("iconv", use="read", valued="-f|--from-code -t|--to-code", writes="-o|--output",
        example="-f latin1 a"),
    Row("shuf|gshuf", use="read", valued="-n|--head-count -i|--input-range", flags="-e|--echo",
        writes="-o|--output", example="-n 1 a",
        forms=[When(Effect.NONE, option="-e", touches_files=False)]),
    Row("head|ghead tail|gtail", use="read", valued="-n|--lines -c|--bytes", abbreviates=True,
        example="-n 3 a"),
    Row("wc|gwc", use="read", reads="--files0-from", abbreviates=True, example="-l a"),
    Row("od", use="read", valued="-A -j -N -t", example="a"),
    Row("hexdump", use="read", valued="-n -s -e", reads="-f", example="a"),
    Row("xxd", use="read", last=True, valued="-l -s -c -g", example="a"),
    Row("base64|gbase64", use="read", valued="-w|--wrap", obscure="-o|--o.*|-i|--in.*",
        example="a"),
    Row("cut|gcut", use="read", valued="-d|--delimiter -f|--fields -c -b", abbreviates=True,
        example="-d , -f 1 a"),
    Row("paste|gpaste", use="read", valued="-d", example="a"),
    Row("column", use="read", valued="-s -o -c", example="a"),
    Row("tr seq expr yes"),
    Row("uniq|guniq", use="read", last=True, valued="-f -s -w", example="a b"),
    Row("sort|gsort", use="read", valued="-k -t -S", reads="--files0-from --random-source",
        writes="-o|--output", abbreviates=True, obscure="--com.*|-T|--t.*|--fil.*",
        example="-o b a"),
    Row("diff|gdiff", use="read", valued="-U -x|--exclude -I --label",
        reads="-X --from-file --to-file", abbreviates=True, example="a b"),
    Row("grep|ggrep egrep fgrep zgrep", use="read", verb="searches", first="-e -f",
        files=_searched_folder, flags="-r|--recursive -R|--dereference-recursive",
        valued=f"{_SEARCH_VALUED} -d -D", reads="-f|--file --exclude-from", abbreviates=True,
        example="-n x a"),
    Row("rg", use="read", verb="searches", first="-e -f --files", here=True,
        valued=f"{_SEARCH_VALUED} -d|--max-depth -g|--glob --iglob -t|--type -T|--type-not "
        "--type-add -r|--replace -M|--max-columns -j|--threads --max-filesize --color --colors "
        "--sort --sortr -E|--encoding --engine",
        reads="-f|--file --ignore-file", obscure="--pre.*|--hostname-bin|-z|--search-zip",
        example="x a"),
    Row("ag ack", use="read", verb="searches", first="", here=True, valued="-A -B -C -G -m",
        obscure="--pager", example="x a"),
    Row("jq", use="read", first="-f", prepare=_without_names, valued="--indent --arg --argjson",
        reads="-f|--from-file -L|--library-path --slurpfile --rawfile", obscure="--run-tests",
        example=".a a.json",
        forms=[When(Effect.READS_SECRETS, "may print environment variables or other files",
                    test=_jq_looks_outside, example="-n env")]),
    _YQ._replace(actions=[_YQ._replace(names="eval|e eval-all|ea")]),
    Row("sed|gsed", use="read", first="-e -f", files=_sed_outputs, valued="-e|--expression -l",
        attached="-i|-I|--in-place", reads="-f|--file", abbreviates=True, example="-n 1,5p a",
        forms=[
            When(Effect.OVERWRITES | Effect.UNKNOWN, option="-i", test=_sed_may_do_more,
                 use="edit", example="-i '1e id' a"),
            When(Effect.OVERWRITES, option="-i", use="edit", example="-i s/a/b/ a"),
            When(Effect.UNKNOWN, test=_sed_may_do_more, example="'1e id' a"),
        ]),
    Row("awk|gawk|mawk|nawk", use="read", first="-f", valued="-F -v -i", reads="-f",
        example="'{print $1}' a",
        forms=[
            When(Effect.OVERWRITES | Effect.UNKNOWN, option="-i", use="edit",
                 example="-i inplace 1 a"),
            When(Effect.UNKNOWN, test=_awk_may_do_more, example="'{system($1)}' a"),
        ]),
    Row("sd", Effect.OVERWRITES, files=_replaced_in, flags="-p|--preview",
        valued="-f|--flags -n|--max-replacements", example="old new a",
        forms=[When(Effect.NONE, option="-p", example="-p old new a")]),
    Row("dos2unix unix2dos", Effect.OVERWRITES, use="edit", example="a"),
    Row("ed ex vi vim nvim nano emacs", Effect.RUNS_CODE | Effect.UNKNOWN, use="edit",
        valued="-c -u", example="a"),
)
# fmt: on
