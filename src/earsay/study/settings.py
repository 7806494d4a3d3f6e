"""`study.toml`: what it may say, and what must not change once people have answered."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from earsay.core.errors import EarsayError, choices

FORMAT = 1
MOST_ANSWERS = 1_000_000

type Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9]{4,40}$")]
type Text = Annotated[str, Field(max_length=20_000)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Listeners(_Section):
    consent: bool = True
    worker_id: bool = True
    native_language: bool = True
    volume: bool = True
    headphones: bool = True
    practice: int = Field(default=4, ge=0, le=12)
    checks: int = Field(default=2, ge=0, le=12)
    questions: int = Field(default=20, ge=0, le=1000)
    patience_seconds: float = Field(default=20, gt=0)
    longest_wait_seconds: float = Field(default=300, gt=0)


SOLO = Listeners(
    consent=False,
    worker_id=False,
    native_language=False,
    volume=False,
    headphones=False,
    practice=0,
    checks=0,
    questions=0,
)


class Paper(_Section):
    """Departures from the published settings."""

    inputs: int | None = Field(default=None, ge=1, le=10_000)
    perturbations: int | None = Field(default=None, ge=1, le=100)
    sigma: float | None = Field(default=None, gt=0, le=10)
    label_weight: float | None = Field(default=None, ge=0)
    learning_rate: float | None = Field(default=None, gt=0, le=1)


class Prolific(_Section):
    completed: Code
    screened_out: Code


class Wording(_Section):
    """The researcher's own text in one language. What is empty keeps Earsay's."""

    title: Text = ""
    introduction: Text = ""
    consent: Text = ""
    thanks: Text = ""
    rate_naturalness: Text = ""
    rate_label: Text = ""
    compare_naturalness: Text = ""
    compare_label: Text = ""
    prompts: dict[str, Text] = {}


class Languages(_Section):
    en: Wording = Wording()
    ja: Wording = Wording()


class Settings(_Section):
    format: int = FORMAT
    design: Literal["train", "map", "evaluation", "ratings"] = "train"
    method: Literal["active", "humanacgan", "humangan"] = "active"
    budget: int = Field(ge=1, le=MOST_ANSWERS)
    rounds: int = Field(default=5, ge=1, le=1000)
    seed: int = Field(default=0, ge=0, lt=2**63)
    listeners: Listeners = Listeners()
    paper: Paper = Paper()
    prolific: Prolific
    wording: Languages = Languages()

    def meaning(self) -> dict[str, Any]:
        """Everything that stored answers depend on, by its key in the file."""
        meaning = {"design": self.design, "method": self.method, "seed": self.seed}
        meaning |= {f"paper.{key}": value for key, value in self.paper if value is not None}
        for language, wording in self.wording:
            asked = {k: text for k, text in wording if k.startswith(("rate_", "compare_"))}
            asked |= {f"prompts.{label}": text for label, text in wording.prompts.items()}
            meaning |= {f"wording.{language}.{key}": text for key, text in asked.items() if text}
        return meaning


def validated(values: dict[str, Any], place: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        # A mistyped key also makes the right one missing; the first explains the second.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        *sections, key = map(str, problem["loc"])
        name = ".".join([*sections, key])
        if problem["type"] != "extra_forbidden":
            raise EarsayError(f"{place}: {name}: {problem['msg'].lower()}.") from None
        model: Any = Settings
        for section in sections:
            model = model.model_fields[section].annotation
        known = choices(key, model.model_fields)
        raise EarsayError(
            f'{place}: there is no setting "{name}". Settings here: {known}'
        ) from None


def read_settings(path: Path) -> Settings:
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeError as error:
        raise EarsayError(f"{path} is not in the UTF-8 encoding. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise EarsayError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    if isinstance(version := values.get("format"), int) and version > FORMAT:
        raise EarsayError(f"{path} was made by a newer Earsay. Upgrade to open it.")
    return validated(values, str(path))
