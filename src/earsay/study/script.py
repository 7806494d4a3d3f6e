"""A listener's script, which has one letter for each step, and the marking of its checks."""

import random

from earsay.study.settings import Listeners
from earsay.study.store import Row

KINDS = {"v": "volume", "h": "headphones", "p": "practice", "m": "main", "c": "check"}
ENDLESS = "*"
"""Ends a script whose listener goes on with main questions."""
HEADPHONE_TRIALS, HEADPHONE_SLIPS = 6, 1
"""Guessing passes five of these six three-way choices less than twice in a hundred."""
FAILED_CHECK_WEIGHT = 0.3


def write(rules: Listeners, chance: random.Random, *, real: bool) -> str:
    """Simulated listeners hear no sound, so they get the main questions alone."""
    if not real:
        return "m" * (rules.questions or Listeners().questions)
    body = list("m" * (rules.questions or 10 * rules.checks) + "c" * rules.checks)
    chance.shuffle(body)
    opening = "v" * rules.volume + "h" * HEADPHONE_TRIALS * rules.headphones + "p" * rules.practice
    return opening + "".join(body) + ENDLESS * (rules.questions == 0)


def is_endless(script: str) -> bool:
    return script.endswith(ENDLESS)


def kind_at(script: str, position: int) -> str | None:
    letter = script[position : position + 1]
    return KINDS.get(letter, "main" if is_endless(script) else None)


def turn(script: str, position: int) -> int:
    """How many steps of the same kind come earlier."""
    if position >= len(script) - is_endless(script):
        return script.count("m") + position - len(script) + 1
    return script.count(script[position], 0, position)


def in_stored_order(value: int, swapped: int) -> int:
    return 6 - value if swapped else value


def tally(trial: Row, value: int) -> dict[str, int]:
    """What an answer adds to a listener's counts."""
    match trial.kind:
        case "main":
            return {"owed": -1}
        case "headphones":
            return {"headphones_wrong": int(value != trial.expected)}
        case "check":  # The damaged sound stands alone, or second: either way, 1 or 2 is right.
            passed = in_stored_order(value, trial.swapped) <= 2
            return {"checks_passed" if passed else "checks_failed": 1}
    return {}


def failed_headphones(listener: Row) -> bool:
    """Decided only after the last round, so that nobody learns which answers were wrong."""
    over = "h" not in listener.script[listener.position :]
    return bool(over and listener.headphones_wrong > HEADPHONE_SLIPS)


def weight(checks_failed: int) -> float:
    return FAILED_CHECK_WEIGHT**checks_failed


def expected_minutes(rules: Listeners, budget: int, sounds_each: int, seconds: float) -> float:
    """Listeners' time in all: each sound once, three seconds to decide, and the opening steps."""
    question = sounds_each * seconds + 3
    opening = 45 * rules.consent + 15 * (rules.worker_id + rules.native_language + rules.volume)
    opening += 7 * HEADPHONE_TRIALS * rules.headphones
    people = -(-budget // rules.questions) if rules.questions else 1
    return (
        budget * question + people * (opening + (rules.practice + rules.checks) * question)
    ) / 60
