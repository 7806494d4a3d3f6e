"""A corpus at a glance: its totals, its words, and those that most need a listen."""

import heapq
import io
from collections import Counter
from typing import Any

import numpy as np
from PIL import Image

from earsay.corpus.store import MOUTH, SECOND, Corpus, Mark, Recording
from earsay.findings.page import Card, Findings, Section

DOUBTFUL, COMMONEST, STRIP = 40, 200, 6
AROUND = SECOND // 8


def totals(corpus: Corpus) -> dict[str, Any]:
    recordings = corpus.recordings()
    counts = sum((recording.counts() for recording in recordings), Counter[str]())
    abouts = [recording.about for recording in recordings]
    return {
        "recordings": len(recordings),
        "minutes": round(sum(recording.seconds for recording in recordings) / 60, 1),
        **{f"{tier}s": counts[tier] for tier in ("word", "phone", "label")},
        "frames": counts["frames"],
        "frames without a face": counts["faceless"],
        "languages": sorted({about.language for about in abouts if about.language}),
        "speakers": sorted({about.speaker for about in abouts if about.speaker}),
        "consent": sorted({about.consent for about in abouts if about.consent}),
        "recordings without consent": sum(not about.consent for about in abouts),
    }


def _mouths(recording: Recording, word: Mark) -> bytes:
    """A strip of pictures through the word, blank where there is no face."""
    faces = recording.faces(word.start - AROUND, word.end + AROUND)
    if not len(faces.times):
        return b""
    gaps = np.abs(faces.times - np.linspace(word.start, word.end, STRIP)[:, None])
    blank = np.full(MOUTH, 255, np.uint8)
    strip = [faces.mouths[row.argmin()] if row.min() < AROUND else blank for row in gaps]
    Image.fromarray(np.hstack(strip)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def corpus_findings(corpus: Corpus) -> Findings:
    named = corpus.named()
    words = [(word, name) for name, recording in named.items() for word in recording.marks("word")]
    counts = Counter(word.text for word, _ in words)
    doubtful = heapq.nsmallest(DOUBTFUL, words, key=lambda pair: pair[0].confidence)
    cards = [
        Card(
            f"“{word.text}” ({word.confidence:.2f}), {name} at {word.start / SECOND:.2f} s",
            named[name].clip(word.start - AROUND, word.end + AROUND).faded(0.01).wav(),
            _mouths(named[name], word),
        )
        for word, name in doubtful
    ]
    commonest = [{"word": word, "count": count} for word, count in counts.most_common(COMMONEST)]
    advice = "To correct them, export TextGrids, edit those in Praat and import them again."
    sections = [
        Section("The least confident words", advice, cards=cards),
        Section(
            "The commonest words", f"There are {len(counts)} different words.", table=commonest
        ),
    ]
    listed = [
        {
            "file": name,
            "start": word.start / SECOND,
            "word": word.text,
            "confidence": word.confidence,
        }
        for word, name in doubtful
    ]
    return Findings(
        sections, {"word counts": dict(counts.most_common()), "least confident": listed}
    )
