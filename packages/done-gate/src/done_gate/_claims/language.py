"""Which of the languages that have a lexicon a text is in."""

import functools
import re

from done_gate._claims.lexicon import FOLDER, data_of, spellings
from done_gate._claims.pieces import bare_words

ENGLISH = "en"

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+", re.DOTALL)
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-zÀ-ɏ]")
_OTHER_LETTER = re.compile(r"[^\x00-\x7f\W]")
_PLAINLY_ENGLISH = 4
"""So many different common words of English are in no other language's text."""
_FEWEST_STRANGE_WORDS = 2


@functools.cache
def languages() -> list[str]:
    """English first, since it wins a tie."""
    names = (file.stem for file in FOLDER.glob("[a-z]*.toml"))
    return sorted(names, key=lambda name: (name != ENGLISH, name))


def language_of(text: str) -> str | None:
    """None when it is in a language that we cannot read."""
    if _is_plainly_english(text[:600]):
        return ENGLISH
    prose = _CODE.sub(" ", text[:4000])[:1000]
    strange = "" if prose.isascii() else "".join(_OTHER_SCRIPT.findall(prose))
    latin = [word for word in bare_words(prose) if word.isalpha() and word[0] <= "ɏ"]
    if len(strange) > max(1, len(latin) // 2):
        return _by_script(strange)
    return _by_words(latin)


def _is_plainly_english(text: str) -> bool:
    """The usual case, which opens no other lexicon."""
    common = _common(ENGLISH).intersection(text.lower().split())
    return len(common) >= _PLAINLY_ENGLISH and (text.isascii() or not _OTHER_LETTER.search(text))


def language_within(sentence: str, language: str) -> str:
    """A message may mix its own language with English."""
    if language == ENGLISH:
        return language
    if script := data_of(language).get("script"):
        return language if re.search(f"[{script}]", sentence) else ENGLISH
    words = set(bare_words(_CODE.sub(" ", sentence)))
    return max((language, ENGLISH), key=lambda name: len(words & _vocabulary(name)))


def _by_script(letters: str) -> str | None:
    """Japanese shares letters with Chinese, so a language may name those that only it has."""
    best, most = None, len(letters) / 2
    for name in languages():
        data = data_of(name)
        if "script" not in data:
            continue
        share = len(re.findall(f"[{data['script']}]", letters))
        is_marked = "own-letters" in data and re.search(f"[{data['own-letters']}]", letters)
        if is_marked and share > len(letters) / 2:
            return name
        if share > most and "own-letters" not in data:
            best, most = name, share
    return best


def _by_words(words: list[str]) -> str | None:
    distinct = set(words)
    if distinct <= _vocabulary(ENGLISH):
        return ENGLISH
    scores = {
        name: len(distinct & _vocabulary(name)) + len(distinct & _common(name))
        for name in languages()
        if "script" not in data_of(name)
    }
    best = max(scores, key=scores.__getitem__)
    strange = max(len(distinct & common) for common in _unread())
    if strange >= _FEWEST_STRANGE_WORDS and strange * 2 > scores[best]:
        return None
    return best


@functools.cache
def _unread() -> list[set[str]]:
    return [set(spellings(listed)) for listed in data_of("_unread")["common"].values()]


@functools.cache
def _common(language: str) -> frozenset[str]:
    return frozenset(spellings(data_of(language)["common"]))


@functools.cache
def _vocabulary(language: str) -> frozenset[str]:
    listed = [*data_of("_shared")["words"].values(), *data_of(language)["words"].values()]
    return _common(language).union(bare_words(" ".join(spellings("|".join(listed)))))
