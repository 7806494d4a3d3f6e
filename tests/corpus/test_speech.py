import csv
import subprocess

import numpy as np
import pytest
from support import program, shared
from videos import RATE, sound_of

import earsay
from earsay.audio.clip import Clip, read_clip
from earsay.corpus.speech import english, japanese, timing


def grid(count):
    """Clips joined into one sound, and their words with the corpus's own times."""
    rows = list(csv.DictReader(shared("grid/words.csv").open()))[: 6 * count]
    sound = np.concatenate([sound_of(shared("grid") / row["file"]) for row in rows[::6]])
    ends = [3 * (index // 6) + float(row["end"]) for index, row in enumerate(rows)]
    return Clip(sound, RATE), [row["word"] for row in rows], np.array(ends)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1984,", "nineteen eighty four"),
        ("1,200", "one thousand two hundred"),
        ("$3.50", "three dollars and fifty cents"),
        ("21st", "twenty first"),
        ("9:05", "nine oh five"),
        ("1990s", "nineteen nineties"),
        ("007", "oh oh seven"),
        ("“Don’t”", "don't"),
        ("Dr.", "doctor"),
    ],
)
def test_written_forms_are_said_as_people_say_them(written, said):
    (token,) = english.tokens(written)
    assert token.written == written
    assert said in [" ".join(word.text for word in reading) for reading in token.readings]


def test_japanese_keeps_its_text_and_gets_readings():
    tokens = japanese.tokens("「学校へ行く。」")
    assert "".join(token.written for token in tokens) == "「学校へ行く。」"
    assert tokens[1].readings[0][0].pronunciations == [("e",)]


def test_odd_words_get_times_and_cost_no_others():
    sound = read_clip(shared("arctic/arctic_a0009.wav"), RATE)
    marks = timing.aligned(sound, "He turned sharplee, & faced Grégzzon акрос the table.", "en")
    words = [mark for mark in marks if mark.tier == "word"]
    assert len(words) == 9
    assert [words[i].start / 1e6 for i in (1, 4, 8)] == pytest.approx([0.27, 1.28, 2.49], abs=0.05)


def test_a_long_transcript_is_followed_across_windows():
    sound, said, ends = grid(30)
    words = [m for m in timing.aligned(sound, " ".join(said), "en") if m.tier == "word"]
    assert [word.text for word in words] == said
    assert np.abs([word.end / 1e6 for word in words] - ends).mean() < 0.035


def test_a_long_transcript_may_leave_out_speech_and_add_text():
    rows = list(csv.DictReader(shared("speakers/slt/metadata.csv").open()))
    clips = [read_clip(shared("speakers/slt") / row["file"], RATE).samples for row in rows[:36]]
    sound, end = Clip(np.concatenate(clips), RATE), sum(map(len, clips)) / RATE
    for written in (rows[12:36], rows[100:106] + rows[:36]):
        marks = timing.aligned(sound, " ".join(row["text"] for row in written), "en")
        late = [m.confidence for m in marks if m.tier == "word" and m.start / 1e6 > end - 40]
        assert len(late) > 80
        assert np.mean(late) > 0.9


def test_a_wrong_transcript_has_little_confidence():
    sound = read_clip(shared("arctic/arctic_a0009.wav"), RATE)
    marks = timing.aligned(sound, "Nobody would buy such a strange old machine today", "en")
    assert np.median([mark.confidence for mark in marks]) < 0.3


def test_speech_is_recognised_and_nothing_else_is(tmp_path):
    time, rng = np.arange(6 * RATE) / RATE, np.random.default_rng(0)
    notes = 220 * 2 ** (rng.choice([0, 4, 7, 12], 24).repeat(RATE // 4) / 12)
    tune = sum(np.sin(2 * np.pi * k * notes * time) / k for k in (1, 2, 3)) * np.exp(
        -9 * (time % 0.25)
    )
    for name, samples in {
        "silence": 0 * time,
        "noise": rng.normal(size=len(time)),
        "tune": tune,
    }.items():
        Clip(0.1 * samples, RATE).save(tmp_path / f"in/{name}.wav")
    spoken = shared("arctic/arctic_a0009.wav"), min(shared("japanese/sentences").iterdir())
    outcome = earsay.build_corpus([tmp_path / "in", *spoken], tmp_path / "c", jobs=1)
    assert (outcome.added, outcome.failures) == (5, [])
    found = earsay.Corpus(tmp_path / "c").named()
    assert [found[f"{name}.wav"].marks() for name in ("silence", "noise", "tune")] == [[], [], []]
    assert [found[path.name].about.language for path in spoken] == ["en", "ja"]
    words = found[spoken[0].name].marks("word")
    assert " ".join(word.text for word in words[:4]) == "he turned sharply and"
    assert words[1].end / 1e6 == pytest.approx(0.595, abs=0.03)


def test_another_language_is_reported(tmp_path):
    text = "Guten Morgen, meine Damen und Herren. Heute sprechen wir über die Geschichte der Stadt."
    subprocess.run([program("espeak-ng"), "-v", "de", "-w", tmp_path / "de.wav", text], check=True)
    (failure,) = earsay.build_corpus(tmp_path / "de.wav", tmp_path / "c").failures
    assert 'de.wav: its language seems to be "de"' in failure


def test_japanese_vowels_make_a_space_for_a_study(tmp_path):
    """The HumanACGAN paper's preparation, from recordings to generated /i/ and /e/."""
    words = sorted(shared("japanese/words").glob("female_*"))[:40]
    earsay.build_corpus(words, tmp_path / "c", transcripts=shared("japanese/metadata.csv"), jobs=1)
    space = earsay.fit_space(tmp_path / "c", ["i", "e"], {"speaker": "tofugu_female"})
    i, e = space.examples.values()
    assert min(len(i), len(e)) > 10
    assert np.linalg.norm(i.mean(axis=0) - e.mean(axis=0)) > 0.9
    earsay.new_study(tmp_path / "study", space, budget=100)
    with earsay.OpenStudy(tmp_path / "study") as study:
        study.simulate()
    assert len(earsay.generate(tmp_path / "study", tmp_path / "sounds", "i", 2)) == 2
