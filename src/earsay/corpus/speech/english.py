"""English text as words and phones, including numbers and what the dictionary lacks."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from num2words import num2words
from pocketsphinx import get_model_path

from earsay.corpus.speech.tokens import Phones, Token, Word

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_PIECE = re.compile(
    rf"[$£€¥]{_NUMBER}|\d\d?:\d\d|\d+(?:st|nd|rd|th|'?s)\b|{_NUMBER}"
    r"|[^\W\d_]{1,60}(?:'[^\W\d_]{1,60}){0,5}|[%&+=@°]"
)
_MONEY = {"$": "dollar cents", "£": "pound pence", "€": "euro cents", "¥": "yen sen"}
_SHORT = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
_SHORT |= {"mr": "mister", "mrs": "missus", "dr": "doctor|drive", "st": "saint|street"}
_LETTERS = {
    spelling: tuple(filter(None, phones.split("-")))
    for rule in """a:ae b:b c:k d:d e:eh f:f g:g h:hh i:ih j:jh k:k l:l m:m n:n o:ow p:p q:k r:r s:s
    t:t u:ah v:v w:w x:k-s y:iy z:z ': ch:ch sh:sh th:th ph:f wh:w ck:k ng:ng qu:k-w zh:zh gh:g
    ee:iy ea:iy ie:iy oo:uw ou:aw ow:ow oa:ow ai:ey ay:ey ei:ey ey:iy oi:oy oy:oy au:ao aw:ao
    ar:aa-r er:er ir:er ur:er or:ao-r ce:s-eh ci:s-ih bb:b dd:d ff:f gg:g ll:l mm:m nn:n pp:p
    rr:r ss:s tt:t zz:z tion:sh-ah-n igh:ay""".split()  # noqa: SIM905
    for spelling, phones in [rule.split(":")]
}


@cache
def _dictionary() -> dict[str, list[str]]:
    entries = defaultdict(list)
    for line in Path(get_model_path("en-us/cmudict-en-us.dict")).read_text().lower().splitlines():
        word, _, phones = line.partition(" ")
        entries[word.partition("(")[0]].append(phones)
    return dict(entries)


def _known(word: str) -> list[Phones]:
    return [tuple(phones.split()) for phones in _dictionary().get(word, [])]


def is_known(word: str) -> bool:
    return word in _dictionary()


def _sounded_out(word: str) -> Phones:
    """Cover a word with the fewest pieces: known words within it, and letters' usual sounds."""
    best: list[tuple[int, Phones]] = [(0, ())]
    for end in range(1, len(word) + 1):
        options = [(best[-1][0] + 2, (*best[-1][1], "ah"))]
        for start in range(max(0, end - 12), end):
            piece, (cost, before) = word[start:end], best[start]
            known = _known(piece) if len(piece) > 3 else []
            if known or piece in _LETTERS:
                options.append((cost + 1, before + (known[0] if known else _LETTERS[piece])))
        best.append(min(options))
    return best[-1][1] or ("ah",)


def _guessed(word: str) -> Phones:
    if found := re.fullmatch(r"(.{2,}[^s'])'?s|(.+)'s", word):
        stem = found[1] or found[2]
        phones = _known(stem)[0] if is_known(stem) else _guessed(stem)
        if phones[-1] in ("s", "z", "sh", "zh", "ch", "jh"):
            return *phones, "ih", "z"
        return *phones, "s" if phones[-1] in ("p", "t", "k", "f", "th") else "z"
    if found := re.fullmatch(r"(.*[^aeiou])([aeiou])([^aeiourwxy])e", word):
        long = {"a": "ey", "e": "iy", "i": "ay", "o": "ow", "u": "uw"}[found[2]]
        return *_sounded_out(found[1]), long, *_sounded_out(found[3])
    return _sounded_out(word)


def _word(text: str) -> Word:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    if known := _known(plain):
        return Word(text, known)
    guesses = [_guessed(plain)]
    if len(plain) <= 5 and plain.isascii() and plain.isalpha():
        guesses.append(tuple(phone for letter in plain for phone in _known(letter)[-1]))
    return Word(text, guesses)


def _number(digits: str) -> list[str]:
    whole, _, fraction = digits.replace(",", "").partition(".")
    one_by_one = " ".join(num2words(int(digit)) for digit in whole)
    ways = [one_by_one, one_by_one.replace("zero", "oh")]
    if len(whole) <= 15:
        counted = [cardinal := num2words(int(whole)), cardinal.replace(" and ", " ")]
        ways = ways + counted if whole.startswith("0") else counted + ways
    if len(whole) in (3, 4):
        ways.append(num2words(int(whole), to="year"))
    point = "".join(f" {num2words(int(digit))}" for digit in fraction)
    return [f"{way} point{point}" if point else way for way in ways]


def _ways_to_say(piece: str) -> list[str]:
    """The likeliest comes first."""
    if piece[0] in _MONEY:
        unit, small = _MONEY[piece[0]].split()
        whole, _, cents = piece[1:].partition(".")
        unit += "s" * (whole != "1" and unit != "yen")
        ways = [f"{way} {unit}" for way in _number(piece[1:])]
        if len(cents) == 2:
            major, minor = _number(whole)[0], num2words(int(cents))
            rests = [f" and {minor} {small}", f" {minor}", ""][:: 1 if int(cents) else -1]
            ways = [*(f"{major} {unit}{rest}" for rest in rests), f"{major} {minor}", *ways]
            ways.insert(len(ways) if whole.strip("0") else 0, f"{minor} {small}")
        return ways
    if ":" in piece:
        hour, minute = (int(part) for part in piece.split(":"))
        endings = ["oh " * (minute < 10) + num2words(minute)] if minute else ["", "o'clock"]
        return [f"{num2words(hour)} {ending}" for ending in endings]
    if found := re.fullmatch(r"(\d{1,15})(st|nd|rd|th)", piece):
        return [num2words(int(found[1]), to="ordinal")]
    if found := re.fullmatch(r"(\d+)'?[a-z]+", piece):
        return [re.sub("y$", "ie", way) + "s" for way in _number(found[1])]
    return _number(piece) if piece[0].isdecimal() else _SHORT.get(piece, piece).split("|")


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for written in text.split():
        plain = unicodedata.normalize("NFKC", written).lower().replace("’", "'")
        pieces = _PIECE.findall(plain)
        if found and not pieces:
            last = max(index for index, token in enumerate(found) if token.written)
            found[last] = replace(found[last], written=f"{found[last].written} {written}")
        for place, piece in enumerate(pieces):
            ways = dict.fromkeys(tuple(re.findall(r"[\w']+", way)) for way in _ways_to_say(piece))
            found.append(Token("" if place else written, [[*map(_word, way)] for way in ways]))
    return found
