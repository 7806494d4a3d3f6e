"""What a model must know of the corpora that it learns from."""

import hashlib
from collections.abc import Sequence
from typing import Any

from earsay.core.errors import EarsayError
from earsay.corpus.store import MARKS, Corpus


def require_consent(corpus: Corpus) -> None:
    """A voice is copied only from speakers who agreed."""
    if lacking := [name for name, r in corpus.named().items() if not r.about.consent]:
        raise EarsayError(
            f"{corpus.folder} has no statement of consent for {lacking[0]}"
            + f" and {len(lacking) - 1} more" * (len(lacking) > 1)
            + ", so it can't be used to copy a voice. If the speaker agreed, run its "
            '`corpus build` or `import` again with --consent "how they agreed".'
        )


def provenance(corpora: Sequence[Corpus]) -> dict[str, Any]:
    named = [(name, r.about) for corpus in corpora for name, r in corpus.named().items()]
    return {
        "consent": sorted({about.consent for _, about in named if about.consent}),
        "sources": {about.sha256: name for name, about in named},
    }


def fingerprint(corpus: Corpus) -> str:
    """It changes with any recording, word, speaker or statement."""
    digest = hashlib.sha256()
    for recording in corpus.recordings():
        about = recording.about
        digest.update(repr((about.sha256, about.speaker, about.consent)).encode())
        digest.update((recording.path / MARKS).read_bytes())
    return digest.hexdigest()
