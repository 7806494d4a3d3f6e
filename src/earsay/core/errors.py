"""The one error that a user's mistake raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class EarsayError(ValueError):
    """A mistake that the user can put right. The message names the cause and the remedy."""


def choices(word: str, known: Iterable[str]) -> str:
    """End a message by listing what is known, and the nearest to a mistyped word."""
    names = sorted(known)
    listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else ".") if names else "none."
    folded = {name.casefold(): name for name in names}
    nearest = get_close_matches(word.casefold(), folded, n=1, cutoff=0.5)
    return listed + "".join(f' Did you mean "{folded[name]}"?' for name in nearest)
