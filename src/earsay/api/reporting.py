"""Write a study's report."""

from typing import TYPE_CHECKING, Any

from earsay.core.errors import EarsayError
from earsay.core.files import write_file
from earsay.findings import figures
from earsay.findings.page import Findings, html
from earsay.findings.ratings import map_findings, opinion_findings
from earsay.findings.training import training_findings
from earsay.study.folder import GENERATOR, MAPS, REPORT
from earsay.study.record import answer_of, answer_rows

if TYPE_CHECKING:
    from earsay.api.studies import OpenStudy


def _findings(study: OpenStudy, method: str) -> Findings:
    with study.store.reading() as db:
        rows = answer_rows(db)
    if not rows:
        raise EarsayError(f"{study.folder} has no answers yet. Run `study serve` or `simulate`.")
    if not method:
        is_map = study.settings.design == "map"
        return map_findings(rows, study.examples) if is_map else opinion_findings(rows)
    answers = [answer_of(row) for row in rows]
    referee = study.referee(answers)

    def train(told: Any) -> Any:
        whole = method == "active" and len(told) == len(answers)
        return (referee if whole else study.trained(told, method)).generator()

    return training_findings(answers, train, referee, [*train([]).labels] or [None], study.space)


def report(study: OpenStudy, method: str = "") -> dict[str, Any]:
    """Write `report.html`, and return its figures.

    `method="active"` refits a study of another method or design, beside that study's own results.
    """
    own = study.settings.method if study.settings.design == "train" else ""
    method = method or own
    suffix, files = "" if method == own else f"-{method}", {}
    if method:
        generator = study.generator(method)
        files["generator"] = study.folder / GENERATOR.replace(".", f"{suffix}.")
        generator.save(files["generator"], overwrite=True)
    findings, status = _findings(study, method), study.status()
    facts = {
        "design": status.design,
        "method": method or None,
        "listeners": status.listeners,
        "answers": status.counted,
        "budget": status.budget,
    }
    credit = {"credit": getattr(study.space, "provenance", {}).get("credit")}
    files["report"] = study.folder / REPORT.replace(".", f"{suffix}.")
    write_file(
        files["report"], html(study.folder.resolve().name, facts | credit, findings.sections)
    )
    return facts | dict(findings.figures) | {name: str(path) for name, path in files.items()}


def draw_progress(study: OpenStudy) -> None:
    """Renew the generator, and the picture on the dashboard."""
    if study.settings.design == "train" and (region := study.generator().region):
        write_file(study.folder / MAPS, figures.maps(region, study.examples))
    else:
        write_file(study.folder / MAPS, _findings(study, "").sections[0].picture)
