import numpy as np
import pytest
from support import shared, vowel

import earsay
from earsay.audio.clip import Clip


def fit(recordings, text, encoding="utf-8", **options):
    (table := recordings.with_name("changed.csv")).write_bytes(text.encode(encoding))
    return earsay.fit_space(table, **options)


@pytest.fixture(scope="module")
def reference(recordings):
    return earsay.fit_space(recordings)


def test_coordinates_are_standardised_and_part_the_labels(reference):
    iy, eh = reference.examples["iy"], reference.examples["eh"]
    assert np.allclose(np.cov(np.vstack([iy, eh]).T, bias=True), np.eye(2))
    assert abs(iy[:, 0].mean() - eh[:, 0].mean()) > 1.8


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda t: t.replace("\n", "\r\n") + ",,,,\r\n" * 2, "utf-8-sig"),
        (lambda t: t.replace(",", ";").replace(";0.", ";0,"), "utf-8"),
        (lambda t: t.replace(",", "\t"), "utf-16"),
        (lambda t: "My vowels, 2026\n\n" + t.replace("file,label", "File,LABEL"), "utf-8"),
        (lambda t: t.replace(",", ", ").replace("\n", "\n\n"), "utf-8"),
        (lambda t: t.replace("/", "\\"), "utf-8"),
    ],
    ids=["excel", "german", "unicode text", "titled", "spaced", "windows paths"],
)
def test_a_table_as_people_save_it_gives_the_same_space(recordings, reference, change, encoding):
    found = fit(recordings, change(recordings.read_text()), encoding)
    assert np.array_equal(found.examples["iy"], reference.examples["iy"])


def test_labels_and_speakers_stay_text(recordings):
    text = recordings.read_text().replace("iy", "NA").replace("eh", "nan")
    found = fit(recordings, text, labels=["nan", "NA"], where={"Speaker": "001"})
    assert {k: len(x) for k, x in found.examples.items()} == {"nan": 2, "NA": 2}


def test_a_table_needs_only_its_files(recordings):
    text = "\n".join(line.split(",")[0] for line in recordings.read_text().splitlines())
    assert fit(recordings, text, dimensions=1).examples[None].shape == (12, 1)


@pytest.mark.parametrize(
    ("old", "new", "options", "cause"),
    [
        ("0.02,0.28", "20,280", {}, "should be in seconds"),
        ("3.wav,eh,0.02,0.28", "3.wav,eh,0.28,0.02", {}, "line 5: end .* before start"),
        ("3.wav", "gone.wav", {}, "line 5: There is no file"),
        ("3.wav", "silent.wav", {}, "line 5: silent.wav is silent"),
        ("3.wav,eh", "3.wav,he", {}, 'only one has the label "he"'),
        ("", "", {"labels": ["iy", "ehh"]}, 'Did you mean "eh"'),
        ("", "", {"where": {"speakr": "001"}}, 'no column "speakr"'),
        ("", "", {"dimensions": 12}, "Too few examples"),
        ("", "", {"dimensions": 65}, "1 to 64"),
    ],
)
def test_a_mistake_is_named(recordings, old, new, options, cause):
    Clip(np.zeros(8000), 16_000).save(recordings.parent / "audio/silent.wav")
    with pytest.raises(earsay.EarsayError, match=cause):
        fit(recordings, recordings.read_text().replace(old, new), **options)


def test_a_recordings_level_does_not_matter(recordings, reference):
    quiet = vowel("eh", 3)
    Clip(quiet.samples / 4, quiet.rate).save(recordings.parent / "audio/quiet.wav")
    found = fit(recordings, recordings.read_text().replace("/3.wav", "/quiet.wav"))
    assert np.allclose(found.examples["eh"], reference.examples["eh"], atol=0.02)


def test_the_built_in_space_is_what_its_command_builds(space):
    rebuilt = earsay.fit_space(shared("vowels/vowels.csv"), ["iy", "eh"], {"sex": "female"})
    assert np.allclose(rebuilt.examples["iy"], space.examples["iy"], atol=1e-3)
