"""Rewrite English text into what a reader would say, where that depends on its neighbours.

Plain numbers, money and times are left to the corpus's tokens, whose first reading is taken.
"""

import calendar
import re
import unicodedata
from collections.abc import Callable

from anyascii import anyascii
from num2words import num2words

from earsay.corpus.speech.english import is_known


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.replace("_", " ").split(":") for pair in pairs.split())


_MONTHS = """January February March April May June July August September October November
December""".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, *(rf"{month[:3]}\b\.?" for month in _MONTHS), r"Sept\b\.?"])
_TITLES = _table("""Mr:mister Mrs:missus Ms:miz Dr:doctor Prof:professor St:saint Mt:mount
    Gen:general Capt:captain Col:colonel Lt:lieutenant Sgt:sergeant Rev:reverend Sen:senator
    Gov:governor Rep:representative Pres:president Hon:honorable Ft:fort""")
_SHORT = _table("""etc:et_cetera e.g:for_example i.e:that_is vs:versus approx:approximately
    Jr:junior Sr:senior Inc:incorporated Ltd:limited Corp:corporation Dept:department St:street
    Dr:drive Ave:avenue Rd:road Blvd:boulevard cf:compare Ph.D:P_H_D""")
_COUNTED = _table("No:number no:number Fig:figure fig:figure Vol:volume p:page pp:pages Ch:chapter")
_UNITS = _table("""km:kilometers cm:centimeters mm:millimeters m:meters kg:kilograms g:grams
    mg:milligrams ml:milliliters lb:pounds lbs:pounds oz:ounces ft:feet mi:miles min:minutes
    sec:seconds ms:milliseconds hr:hours hrs:hours mph:miles_per_hour km/h:kilometers_per_hour
    Hz:hertz kHz:kilohertz dB:decibels KB:kilobytes MB:megabytes GB:gigabytes TB:terabytes
    kW:kilowatts °C:degrees_Celsius °F:degrees_Fahrenheit ¢:cents""")
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros", "¥": "yen", "₹": "rupees"}
_SCALES = _table("k:thousand K:thousand m:million M:million bn:billion B:billion")
_SIGNS = _table("×:times ÷:divided_by ±:plus_or_minus <:less_than >:greater_than §:section")
_SIGNS |= _table("≈:about ©:copyright ≤:at_most ≥:at_least")
_ROMAN = dict(zip("IVXLC", (1, 5, 10, 50, 100), strict=True))
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"


def _any(table: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(table, key=len, reverse=True)))


def _ordinal(number: str | int) -> str:
    return str(num2words(int(number), to="ordinal"))


def _month(written: str) -> str:
    return next(month for month in _MONTHS if month.startswith(written[:3]))


def _date(match: re.Match[str]) -> str:
    """With slashes the month comes first, as in America, unless it can't."""
    month, day = int(match["month"]), int(match["day"])
    if month > 12 or "." in match[0]:
        month, day = day, month
    if not (1 <= month <= 12 and 1 <= day <= calendar.monthrange(2000, month)[1]):
        return re.sub(r"\D", ", ", match[0])
    return f"{_MONTHS[month - 1]} {_ordinal(day)}, {match['year']}"


def _money(match: re.Match[str]) -> str:
    scale = match[3] or _SCALES.get(match[4], "")
    if not scale and match[1] != "₹":
        return match[0]
    return f"{match[2]} {scale} {_CURRENCIES[match[1]]}"


def _year(match: re.Match[str]) -> str:
    said = str(num2words(int(match[0][:4]), to="year"))
    return f" {re.sub('y$', 'ie', said)}s" if match[1] else f" {said}"


def _fraction(match: re.Match[str]) -> str:
    above, below = int(match[2]), int(match[3])
    if not 0 < above < below:
        return match[0]
    name = {2: "half", 4: "quarter"}.get(below, _ordinal(below)) + "s" * (above > 1)
    return f"{match[1]} and {above} {name}" if match[1] else f"{above} {name}"


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-v if v < max(values[place:]) else v for place, v in enumerate(values))


def _address(match: re.Match[str]) -> str:
    names = {".": "dot", "/": "slash", ":": "colon", "-": "dash", "_": "underscore"}
    return re.sub(r"[./:_-]", lambda sign: f" {names[sign[0]]} ", match[0])


def _unit(match: re.Match[str]) -> str:
    name = _UNITS[match[2]]
    if match[1] == "1":
        name = re.sub(r"s\b", "", name, count=1).replace("feet", "foot")
    return f"{match[1]} {name}"


def _spelt(letters: str) -> str:
    return " ".join(letters).replace("A", "ay").replace("W", "double you")


def _capitals(match: re.Match[str]) -> str:
    """What the dictionary lacks is spelt, if it is short or has no vowel."""
    word = match[0]
    sayable = is_known(word.lower()) or (len(word) > 4 and re.search("[AEIOU]", word))
    # Among small letters, these are initials and not words.
    initials = word in ("US", "UN", "IT", "AI", "ID", "WHO", "LA") and not match.string.isupper()
    return word if sayable and not initials else _spelt(word)


_ENDS = r"(?:\.(?!\s+[A-Z]|\s*$))?"
"""An abbreviation's dot, unless it also ends the sentence."""
_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(?:https?://|www\.)\S*\w|\b[\w.-]{1,64}(?:@[\w.-]+\w|\.(?:com|org|net|edu)\b)", _address),
    (r"\b(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)\b", _date),
    (r"\b(?P<month>\d\d?)([-/.])(?P<day>\d\d?)\2(?P<year>\d{4}|(?<=/)\d\d)\b", _date),
    (
        rf"\b(?:the )?([0-3]?\d)(?:st|nd|rd|th)? (?:of )?({_MONTH})(?![a-z])",
        lambda m: f"the {_ordinal(m[1])} of {_month(m[2])}",
    ),
    (
        rf"\b({_MONTH}) ([0-3]?\d)(?:st|nd|rd|th)?\b(?![,.:]\d)",
        lambda m: f"{_month(m[1])} {_ordinal(m[2])}",
    ),
    (rf"\b({_MONTH})(?= \d{{4}}\b)", lambda m: _month(m[1])),
    (
        r"(?:\(\d{3}\) |\b(?:\d{3}[-.])?)\d{3}-\d{4}\b",
        lambda m: ", ".join(" ".join(part) for part in re.findall(r"\d+", m[0])),
    ),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"\b\d+(?:\.\d+){2,}", lambda m: m[0].replace(".", " point ")),
    (r"(?<![\w)%-])[-−](?=[$£€]?\d)", "minus "),
    (r"(?<=\d)[-–](?=[$£€]?\d)", " to "),
    (r"\b(?:(\d+) )?(\d\d?)[/⁄](\d\d?)\b", _fraction),
    (rf"([$£€¥₹]) ?({_NUMBER})(?: (thousand|[mb]illion|trillion)\b|({_any(_SCALES)})\b)?", _money),
    (r"(?<=\d) ?([$£€¥₹])(?!\d)", lambda m: f" {_CURRENCIES[m[1]]}"),
    (r"([$£€¥]) (?=\d)", r"\1"),
    (r"[$£€¥₹](?!\d)", lambda m: f" {_CURRENCIES[m[0]]} "),
    (
        rf"(?<=\d)(?::00)? ?([AaPp])\.?[Mm]\b{_ENDS}",
        lambda m: f" {_spelt(m[1].upper() + 'M')}",
    ),
    (r"\b(\d\d?):00\b(?!:)", r"\1 o'clock"),
    (rf"\b({_NUMBER}) ?({_any(_UNITS)})(?![\w/'])", _unit),
    (r"#(?=\d)", "number "),
    (rf"\b({_any(_COUNTED)})\. ?(?=\d)", lambda m: f"{_COUNTED[m[1]]} "),
    (r"(\d\w* (?:[A-Z]\w+ )*)St\b", r"\1street"),
    (rf"\b({_any(_TITLES)})\b\.? (?=[A-Z])", lambda m: f"{_TITLES[m[1]]} "),
    (rf"\b({_any(_SHORT)})\b{_ENDS}", lambda m: _SHORT[m[1]]),
    (
        r"\b((?i:chapter|part|book|volume|act|scene|war|section)) (?!I [a-z])([IVXLC]+)\b(?!')",
        lambda m: f"{m[1]} {_roman(m[2])}",
    ),
    (r"\b([A-Z][a-z]+) ([IVX]{2,5})\b", lambda m: f"{m[1]} the {_ordinal(_roman(m[2]))}"),
    (rf"\b(?:[A-Z]\.)+[A-Z]\b{_ENDS}", lambda m: _spelt(m[0].replace(".", ""))),
    (r"\b([A-HJ-Z])\.(?= [A-Z])", lambda m: _spelt(m[1])),
    (r"(?<=[a-z] )A\b(?! [A-Z])|\bA(?=\d)|(?<=\d)A\b", " ay "),
    (r"(?<![\w'])[A-Z]{2,}(?![a-z']|[A-Z])", _capitals),
    (r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})", " "),
    (r"(?<![\d,.$£€¥])(?:1[1-9]|20)\d\d(?![,.]?\d|st|nd|rd|th|%)(s?)", _year),
    (rf"{_any(_SIGNS)}", lambda m: f" {_SIGNS[m[0]]} "),
    (r"(?<=\d) ?/ ?(?=\d)", " slash "),
]


def rewritten(text: str) -> str:
    text = re.sub("[¼-¾⅐-⅞]", lambda m: " " + anyascii(m[0]), text)
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, " ".join(text.split()))
    # Other alphabets and pictures get their nearest letters or their names.
    return re.sub(r"[^\x00-\x7f£€¥°]+", lambda m: anyascii(m[0].replace("—", " -- ")), text)
