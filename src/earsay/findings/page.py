"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2


@dataclass(frozen=True)
class Card:
    caption: str
    wav: bytes
    picture: bytes = b""


@dataclass(frozen=True)
class Section:
    heading: str
    text: str
    picture: bytes = b""
    table: Sequence[Mapping[str, Any]] = ()
    sounds: Mapping[str, Sequence[bytes]] = field(default_factory=dict)
    """WAV files, under their captions."""
    cards: Sequence[Card] = ()


@dataclass(frozen=True)
class Findings:
    sections: Sequence[Section]
    figures: Mapping[str, Any]
    """The same results as numbers."""


def html(name: str, facts: Mapping[str, object], sections: Sequence[Section]) -> bytes:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(name=name, facts=facts, sections=sections).encode()
