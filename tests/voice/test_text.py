import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earsay.voice.symbols import PHONES, symbols
from earsay.voice.text import MOST_PHONES, sentences


def read(text, languages=("en",)):
    """Pauses within a sentence show as commas, and sentences are set apart by bars."""
    found = sentences(text, languages)
    return " | ".join(" ".join(word.text or "," for word in own[1:-1]) for own in found)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("It costs $12.50.", "it costs twelve dollars and fifty cents"),
        ("£3 million, or €1", "three million pounds , or one euro"),
        ("$2000 or $0.99", "two thousand dollars or ninety nine cents"),
        ("In 1984, 1,200 came", "in nineteen eighty four , one thousand two hundred came"),
        ("the 1990s", "the nineteen nineties"),
        ("2027-01-05", "january fifth , twenty twenty seven"),
        ("on 25/12/1999", "on december twenty fifth , nineteen ninety nine"),
        ("Jan. 3 or 4 March", "january third or the fourth of march"),
        ("at 9:05 p.m. or 10:00", "at nine oh five p m or ten o'clock"),
        (
            "-5°C, 3.5 km, 1 kg",
            "minus five degrees celsius , three point five kilometers , one kilogram",
        ),
        ("pages 10–12, 1½ cups", "pages ten to twelve , one and one half cups"),
        ("Dr. Smith of Elm Dr. left", "doctor smith of elm drive left"),
        ("St. John, Mrs. Lee, etc. Yes", "saint john , missus lee , et cetera | yes"),
        ("Chapter IV: Henry VIII", "chapter four , henry the eighth"),
        ("the U.S. and the NHS", "the u s and the n h s"),
        ("“It’s naïve,” said Zoë—twice.", "it's naive , said zoe , twice"),
        ("50% & #1", "fifty percent and number one"),
        ("jo@example.org", "jo at example dot org"),
        ("call 555-0100", "call five five five , zero one zero zero"),
        ("Москва", "moskva"),
        ("A title\n\nOne line\nand more.", "a title | one line and more"),
    ],
)
def test_text_is_read_as_a_person_would(text, said):
    assert read(text) == said


def test_each_kind_of_voice_reads_both_languages():
    text = "今日は3人です。Hello."
    for languages in (["en"], ["ja"], ["en", "ja"]):
        words = [word for own in sentences(text, languages) for word in own if word.phones]
        assert [word.text.lower() for word in words][:1] == ["今日"]
        assert words[-1].text.lower() == "hello"
        assert {word.language for word in words} == set(languages)


def test_a_kanji_with_no_reading_is_still_said():
    (sentence,) = sentences("彼は标拐です", ["ja"])
    assert "biaoguai" in "".join(word.text for word in sentence if word.phones)


@settings(deadline=None, max_examples=150)
@given(st.text(max_size=30) | st.text("$€019.,:-/%' AIVstdhmp\n", max_size=16))
def test_no_text_crashes_and_the_words_around_it_stay(text):
    found = list(sentences(f"first {text} last", ["en"]))
    words = [word for own in found for word in own if word.phones]
    assert (words[0].text, words[-1].text) == ("first", "last")
    assert all((word.language, phone) in PHONES for word in words for phone in word.phones)
    assert all(symbols(own).any(axis=1).all() for own in found)


def test_endless_text_is_spoken_in_parts_and_whole():
    found = list(sentences("word " * 1500 + "x" * 500, ["en"]))
    assert max(len(symbols(own)) for own in found) < 2 * MOST_PHONES + 4
    assert sum(word.text == "word" for own in found for word in own) == 1500
