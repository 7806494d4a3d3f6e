"""What crowd sites put in a listener's link, and how each takes the listener back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from earsay.study.store import Row

PROLIFIC = "https://app.prolific.com/submissions/complete"
TURK = {"mturk": "https://www.mturk.com", "mturk-sandbox": "https://workersandbox.mturk.com"}
"""Fixed here: a link could otherwise send the completion code anywhere."""


@dataclass(frozen=True)
class Link:
    site: str
    worker: str | None
    assignment: str | None = None

    @property
    def is_preview(self) -> bool:
        return self.assignment == "ASSIGNMENT_ID_NOT_AVAILABLE"


def read_link(query: Mapping[str, str]) -> Link:
    def given(name: str) -> str | None:
        # Prolific's placeholder stays in the link when a researcher pastes it into a browser.
        value = query.get(name, "").strip()
        return value if value and not value.startswith("{{") else None

    if "PROLIFIC_PID" in query:
        return Link("prolific", given("PROLIFIC_PID"), given("SESSION_ID"))
    if "assignmentId" in query:
        sandbox = query.get("turkSubmitTo", "").startswith(TURK["mturk-sandbox"])
        return Link(
            "mturk-sandbox" if sandbox else "mturk", given("workerId"), given("assignmentId")
        )
    return Link("other", given("worker") or given("workerId"))


def way_back(listener: Row) -> dict[str, Any] | None:
    """The form that completes a listener's task on their site, if it has one."""
    if listener.site == "prolific":
        return {"method": "get", "action": PROLIFIC, "fields": {"cc": listener.code}}
    if listener.site in TURK:
        return {
            "method": "post",
            "action": f"{TURK[listener.site]}/mturk/externalSubmit",
            "fields": {"assignmentId": listener.assignment, "code": listener.code},
        }
    return None
