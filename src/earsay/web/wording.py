"""Choose a listener's language, and the words that they see."""

import re
import tomllib
from pathlib import Path
from typing import Any

from earsay.study.settings import Languages

type Words = dict[str, Any]

_OURS = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))
_WISH = re.compile(r"(?:^|,)\s*(en|ja)(?![a-z])[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?")


def language_of(accept_language: str) -> str:
    wishes = [(float(q or 1), name) for name, q in _WISH.findall(accept_language.lower())]
    strength, name = max(wishes, key=lambda wish: wish[0], default=(0, "en"))
    return str(name) if strength else "en"


def words_for(language: str, theirs: Languages) -> Words:
    """The researcher's wording comes first, even untranslated: it may be their consent form."""
    words = _OURS[language] | {"language": language, "prompts": {}}
    for _, wording in sorted(theirs, key=lambda pair: pair[0] == language):
        prompts = words["prompts"] | wording.prompts
        words |= {key: text for key, text in wording if text} | {"prompts": prompts}
    return dict(words)


def prompt(words: Words, *, pair: bool, label: str | None) -> str:
    verb = "compare" if pair else "rate"
    if label is None:
        return str(words[f"{verb}_naturalness"])
    shown = words["quoted"].replace("{label}", words["prompts"].get(label, label))
    return str(words[f"{verb}_label"].replace("{label}", shown))
