"""The public recordings as rows and as corpora, and word errors."""

import argparse
import csv
import re
import tempfile
from itertools import accumulate
from pathlib import Path

import soundfile
from num2words import num2words
from rapidfuzz.distance import Levenshtein
from stopwatch import DATA

import earsay

CONSENT = "Recorded for public research use; see the data's licence."


def rows_of(table, split=None):
    rows = csv.DictReader((DATA / table).open())
    chosen = [row for row in rows if split in (None, row.get("split"))]
    return [row | {"path": (DATA / table).parent / row["file"]} for row in chosen]


def speech_of(speaker, minutes):
    """The first training sentences of an ARCTIC speaker, up to a length."""
    rows = rows_of(f"speakers/{speaker}/metadata.csv", "train")
    ends = accumulate(soundfile.info(row["path"]).duration for row in rows)
    return [row for row, end in zip(rows, ends, strict=True) if end <= 60 * minutes]


def corpus_of(rows, out, speaker, *, transcribed=True):
    """Build a corpus, unless an earlier run in the same folder did."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with (table := out.with_suffix(".csv")).open("w") as file:
        csv.writer(file).writerows([("file", "text"), *((r["path"], r["text"]) for r in rows)])
    options = {"transcripts": table} if transcribed else {}
    paths = [row["path"] for row in rows]
    outcome = earsay.build_corpus(
        paths, out, language="en", speaker=speaker, consent=CONSENT, **options
    )
    assert not outcome.failures, outcome.failures
    return out


def spoken(text):
    digits_spelt = re.sub(r"\d+", lambda number: f" {num2words(number[0])} ", text.lower())
    return re.findall(r"[a-z]+(?:'[a-z]+)*", digits_spelt)


def word_errors(texts, heard):
    said = [*map(spoken, texts)]
    return sum(map(Levenshtein.distance, said, map(spoken, heard), strict=True)) / sum(
        map(len, said)
    )


def run_parts(description, *parts):
    """A benchmark's command line. With --folder, corpora and models are kept for the next run."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", choices=named)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or named:
            print(name, flush=True)
            named[name](options.folder or Path(scratch))
