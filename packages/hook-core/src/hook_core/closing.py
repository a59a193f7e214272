"""What the close of the agent's final message asks of the person. Pure."""

import re
from typing import Literal, NamedTuple

__all__ = ["Closing", "read_closing"]

_TAIL = 4000
_LONGEST_POINTER = 40

_FENCED_CODE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
_CLOSING_FORM = re.compile(r"\n([A-Z][\w ,']{1,80}\?)\n```\s*\Z")
"""A form in a code block whose last line is a plain question, such as `Proceed?`."""
_INLINE_CODE_OR_LINK = re.compile(r"`[^`\n]*`|https?://\S*[^\s?.,)]")
_QUOTATION = re.compile(r'"[^"\n]*"|“[^”\n]*”')
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\(?\w{1,2}[.)]|\*\*(?:Option )?\w{1,2}[.):])\s|\s{2,}\S")
"""`- x`, `1. x`, `(a) x`, `**Option A:** x`, or an indented line that continues one."""
_NOT_PROSE = re.compile(r"\s*[>|#]")
"""A quotation, a table's row or a heading."""
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_)]*\s+|(?<=[。！？؟])")  # noqa: RUF001
_QUESTION_MARK = re.compile(r"(?:[?？؟]|[すん]か。|[吗嗎]。)\W*$")  # noqa: RUF001
"""Japanese and Chinese may ask with a particle and a full stop."""
_REQUEST = re.compile(
    r"(?i)\b(?:let me know|tell me) (?:which|whether|what|how|where|your)\b"
    r"|\bplease (?:confirm|choose|pick|clarify|provide|specify|advise|tell me)\b"
    r"|\bI need (?:you to|your|to know)\b|\b(?:waiting for|awaiting) your\b"
    r"|\b(?:let me know|tell me) (?:once|when)\b"
    r"|\bI need\b.{1,80} (?:to|before I(?: can)?) (?:continue|proceed|go on)\b"
    r"|\bI (?:can't|cannot) (?:continue|proceed|go on) (?:until|unless|without)\b"
)
"""A question without its mark: "Let me know which you prefer." "Please confirm the name." """
_OFFER = re.compile(
    r"(?i)\b(?:want me to|like me to|(?:should|shall) I also|anything else|what(?:'s)? next"
    r"|like to do next)\b"
)
""""Want me to also add a test?" "Is there anything else?" """
_RHETORICAL = re.compile(r"(?i)\W*why\b(?!.*\byour?\b)")
""""Why did it fail?" is the agent's own question, when more follows it."""
_CHOICE = re.compile(r"(?i)\b(?:or(?! (?:anything|something) else)|which)\b")
""""Want me to use Redis or Postgres?" is a question, though it begins like an offer."""
_POINTS_BACK = re.compile(r"(?i)\b(?:it|them|one|that|this|those)\W*$")
""""Please provide it." "Can you confirm that?" """
_DENIAL = re.compile(
    r"(?i)\b(?:denied|deny rule|blocked|refused|not (?:allowed|permitted)|permission)\b"
    r"|\b(?:yourself|manually|you(?:'ll| will)? (?:need|have) to|please run)\b"
)
""""The push was denied." "You'll need to run it yourself." """


class Closing(NamedTuple):
    """What a message ends by asking, if anything."""

    kind: Literal["", "question", "offer"] = ""
    sentence: str = ""


def read_closing(message: str) -> Closing:
    """A question counts in the last paragraph, or just before a closing list of options."""
    if form := _CLOSING_FORM.search(message[-200:]):
        return Closing("question", form[1])
    sentences = [part.strip() for line in _last_lines(message) for part in _sentences(line)]
    answered = [sentence for sentence in sentences[:-1] if _RHETORICAL.match(sentence)]
    asking = [sentence for sentence in sentences if _asks(sentence) and sentence not in answered]
    questions = [sentence for sentence in asking if not _is_offer(sentence)]
    if questions:
        return Closing("question", _with_its_subject(questions[0], sentences))
    if asking:
        return Closing("offer", asking[0])
    return Closing()


def tells_of_denial(message: str) -> bool:
    """Whether the message says that something was refused, or hands a step to the person."""
    return bool(_DENIAL.search(message[-_TAIL:].replace("’", "'")))


def _with_its_subject(question: str, sentences: list[str]) -> str:
    """A question that only points back is shown with the sentence that it points to."""
    place = sentences.index(question)
    if place and len(question) <= _LONGEST_POINTER and _POINTS_BACK.search(question):
        return f"{sentences[place - 1]} {question}"
    return question


def _last_lines(message: str) -> list[str]:
    """The last paragraph of prose with the list that follows it. A short paragraph such as
    "I'll wait." takes in the one before."""
    text = _FENCED_CODE.sub("", message)[-_TAIL:]
    paragraphs = [part.splitlines() for part in re.split(r"\n\s*\n", text) if part.strip()]
    kept: list[str] = []
    has_prose = False
    for lines in reversed(paragraphs):
        kept = lines + kept
        if all(_LIST_ITEM.match(line) for line in lines):
            continue
        sentences = _sentences(" ".join(lines))
        if has_prose and not _closes_by_asking(lines):  # A question that it answers itself.
            kept = kept[len(lines) :]
        if has_prose or len(sentences) > 1:
            break
        has_prose = True
    return [line for line in kept if not _NOT_PROSE.match(line)]


def _closes_by_asking(lines: list[str]) -> bool:
    return any(map(_asks, _sentences(lines[-1])[-1:]))


def _sentences(line: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(line) if sentence.strip()]


def _asks(sentence: str) -> bool:
    own_words = _QUOTATION.sub("x", _INLINE_CODE_OR_LINK.sub("x", sentence)).replace("’", "'")
    return bool(_QUESTION_MARK.search(own_words) or _REQUEST.search(own_words))


def _is_offer(sentence: str) -> bool:
    return bool(_OFFER.search(sentence)) and not _CHOICE.search(sentence)
