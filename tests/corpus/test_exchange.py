"""Imports, exports and the page for checking."""

import csv
import shutil

import lhotse
import pytest
import soundfile
from lhotse.recipes import prepare_ljspeech
from praatio import textgrid
from support import shared

import earsay
from earsay.corpus.runs import runs, utterances
from earsay.corpus.store import Mark

SENTENCE = '"He turned sharply," and faced Gregson across the table.'


@pytest.fixture
def corpus(clip, transcribe, tmp_path):
    transcribe({clip: "Bin blue at F2 now."}, tmp_path / "c", consent="Agreed", speaker="s1")
    return tmp_path / "c"


def said(folder):
    return [w.text for r in earsay.Corpus(folder).recordings() for w in r.marks("word")]


def test_runs_and_utterances_stop_at_long_pauses():
    words = [Mark("word", t * 400_000, (t + 1) * 400_000, "a") for t in [*range(6), 9, 10]]
    assert len([*runs(words)]) == (6 + 5 + 4 + 3 + 2) + (2 + 1)
    endless = [
        Mark("word", t * 10**6, (t + 1) * 10**6, "a", 1, "a" + "." * (t == 6)) for t in range(18)
    ]
    assert [len(part) for part in utterances(endless)] == [7, 11]


def test_words_and_clips_keep_the_sources_name_and_times(corpus, tmp_path):
    earsay.export_corpus(corpus, "words", tmp_path / "w.csv")
    rows = list(csv.DictReader((tmp_path / "w.csv").open()))
    assert [row["word"] for row in rows] == ["bin", "blue", "at", "f", "two", "now"]
    assert (rows[1]["file"], float(rows[1]["start"])) == (
        "bbaf2n.mp4",
        pytest.approx(1.18, abs=0.05),
    )
    assert earsay.export_corpus(corpus, "clips", tmp_path / "clips") == 20
    for row in csv.DictReader((tmp_path / "clips/clips.csv").open()):
        seconds = float(row["source_end"]) - float(row["source_start"])
        assert soundfile.info(tmp_path / "clips" / row["file"]).duration == pytest.approx(
            seconds, abs=1e-3
        )


def test_lhotse_reads_its_own_format_and_ljspeech(corpus, tmp_path):
    earsay.export_corpus(corpus, "lhotse", tmp_path / "l")
    manifests = [
        lhotse.load_manifest(tmp_path / f"l/{k}.jsonl.gz") for k in ("recordings", "supervisions")
    ]
    lhotse.validate_recordings_and_supervisions(*manifests, read_data=True)
    assert manifests[1][0].alignment["word"][4].symbol == "two"
    earsay.export_corpus(corpus, "ljspeech", tmp_path / "lj")
    (supervision,) = prepare_ljspeech(tmp_path / "lj")["all"]["supervisions"]
    assert supervision.text == "Bin blue at F2 now."


@pytest.mark.parametrize("out", ["c", "another"])
def test_corrections_keep_the_faces_and_the_consent(corpus, tmp_path, out):
    (before,) = earsay.Corpus(corpus).recordings()
    old = before.marks("word")
    earsay.export_corpus(corpus, "textgrid", tmp_path / "grids")
    grid = tmp_path / "grids/bbaf2n.TextGrid"
    grid.write_text(grid.read_text().replace('"blue"', '"glue"'), "utf-16")
    earsay.import_corpus(tmp_path / "grids", tmp_path / out)
    (after,) = earsay.Corpus(tmp_path / out).recordings()
    new = after.marks("word")
    assert (new[1].text, new[1].confidence, new[2:]) == ("glue", 1, old[2:])
    phones = [p.text for p in after.marks("phone") if new[1].start <= p.start < new[1].end]
    assert phones == ["g", "l", "uw"]
    assert (after.about.consent, len(after.faces().times)) == ("Agreed", 75)


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_somebody_elses_textgrid_is_imported(tmp_path, form, encoding):
    shared("arctic/arctic_a0009.wav").copy(tmp_path / "a.wav")
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("Satz", [(0.1, 1.14, "Hé turned sharply")], 0, 3))
    grid.save(path := str(tmp_path / "a.TextGrid"), form, includeBlankSpaces=True)
    (tmp_path / "a.TextGrid").write_text((tmp_path / "a.TextGrid").read_text(), encoding)
    assert earsay.import_corpus(path, tmp_path / "c").added == 1
    assert said(tmp_path / "c") == ["hé", "turned", "sharply"]


def test_ljspeechs_quotation_marks_are_text(tmp_path):
    (tmp_path / "lj/wavs").mkdir(parents=True)
    for name in "ab":
        shutil.copy(shared("arctic/arctic_a0009.wav"), tmp_path / f"lj/wavs/{name}.wav")
    (tmp_path / "lj/metadata.csv").write_text(f'a|"He|{SENTENCE[:18]}\r\nb|{SENTENCE}\r\n')
    assert earsay.import_corpus(tmp_path / "lj", tmp_path / "c", jobs=1).added == 2
    words = earsay.Corpus(tmp_path / "c").named()["b.wav"].marks("word")
    assert " ".join(word.written for word in words) == SENTENCE


def test_an_imported_table_gives_the_tables_own_space(recordings, tmp_path):
    earsay.import_corpus(recordings, tmp_path / "c", jobs=1)
    assert earsay.import_corpus(recordings, tmp_path / "c").kept == 12
    spaces = [earsay.fit_space(s, where={"speaker": "001"}) for s in (recordings, tmp_path / "c")]
    assert sorted(spaces[1].examples["iy"][:, 0]) == pytest.approx(
        sorted(spaces[0].examples["iy"][:, 0]), abs=0.01
    )


def test_the_page_shows_doubtful_words_beside_their_mouths(corpus):
    figures = earsay.check_corpus(corpus)
    confidences = [word["confidence"] for word in figures["least confident"]]
    assert confidences == sorted(confidences)
    page = (corpus / "check.html").read_text()
    assert page.count("<audio") == page.count('alt="The mouth"') == figures["totals"]["words"] == 6
    assert earsay.info(corpus)["consent"] == ["Agreed"]
