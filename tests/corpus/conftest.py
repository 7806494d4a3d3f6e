import pytest
from support import shared

import earsay


@pytest.fixture(scope="session")
def clip():
    """A man says "bin blue at f two now", from 0.95 s to 2.12 s of three."""
    return shared("grid/clips/bbaf2n.mp4")


@pytest.fixture(scope="session")
def transcribe(tmp_path_factory):
    """Build a corpus from files and their known texts, and return its recordings by name."""

    def build(texts, out=None, **options):
        folder = tmp_path_factory.mktemp("transcribed")
        lines = ["file\ttext", *(f"{path}\t{text}" for path, text in texts.items())]
        (table := folder / "texts.tsv").write_text("\n".join(lines))
        out = out or folder / "corpus"
        outcome = earsay.build_corpus([*texts], out, transcripts=table, jobs=1, **options)
        assert outcome.failures == []
        return earsay.Corpus(out).named()

    return build
