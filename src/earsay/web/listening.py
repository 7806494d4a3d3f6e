"""The listeners' routes. The browser makes up its own token, and only a hash of it is stored."""

import hashlib
import re
import time
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field, StringConstraints
from starlette.responses import HTMLResponse, JSONResponse, Response

from earsay.study.desk import NO_HEADPHONES, NO_WORK, Arrival, Desk, Step
from earsay.study.folder import Study
from earsay.study.store import Row, Transaction
from earsay.web.clerk import Clerk
from earsay.web.guards import RateLimit
from earsay.web.pages import page
from earsay.web.sites import read_link, way_back
from earsay.web.wording import Words, language_of, prompt, words_for

REQUESTS_EACH, NEWCOMERS = 600, 2000
"""In ten seconds: from one listener, and from all who ask to join."""
_TYPED = r"[^\x00-\x1f\x7f]{0,100}"

type Typed = Annotated[str, StringConstraints(strip_whitespace=True, pattern=f"^{_TYPED}$")]


class Joining(BaseModel):
    worker: Typed = ""
    native_language: Typed = ""
    consent: Typed = ""
    """The fingerprint of the wording that they agreed to."""


class Answering(BaseModel):
    trial: Typed
    value: int = Field(ge=1, le=5, strict=True)
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)


def _fingerprint(words: Words) -> str:
    return hashlib.sha256(f"{words['consent']}\n{words['agree']}".encode()).hexdigest()[:16]


def _sounds(trial: Row) -> list[str]:
    return [f"sounds/{trial.id}/{place}" for place in range(trial.size)]


def _shown(step: Step, words: Words) -> dict[str, Any]:
    """Say no more than the page needs: a check must look like any other question."""
    shown: dict[str, Any] = {"view": step.view}
    if step.view == "trial":
        trial, pair = step.trials[0], step.trials[0].size == 2
        form = "pair" if pair else "rating"
        form = trial.kind if trial.kind in ("volume", "headphones") else form
        shown |= {
            "trial": trial.id,
            "prompt": words.get(form) or prompt(words, pair=pair, label=trial.label),
            "choices": words[f"{form}_choices"],
            "practice": trial.kind == "practice",
            "sounds": _sounds(trial),
            "ahead": [address for later in step.trials[1:] for address in _sounds(later)],
            "progress": step.progress,
        }
    elif step.view == "done" and step.listener:
        why = {NO_HEADPHONES: "no_headphones", NO_WORK: "no_work"}.get(step.listener.outcome)
        shown |= {"message": words[why or "thanks"], "code": step.listener.code}
        shown |= {"back": way_back(step.listener)}
    return shown


def listening_routes(study: Study, *, preview: bool) -> APIRouter:
    router, desk, rules = APIRouter(), Desk(study), study.settings.listeners
    wordings = {name: words_for(name, study.settings.wording) for name, _ in study.settings.wording}
    each, newcomers = RateLimit(REQUESTS_EACH), RateLimit(NEWCOMERS)
    clerk = Clerk(study.store)

    def words_of(request: Request) -> Words:
        return wordings[language_of(request.headers.get("accept-language", ""))]

    def token_of(request: Request) -> str:
        found = re.fullmatch("Bearer ([0-9a-f]{32,64})", request.headers.get("authorization", ""))
        if not found:
            raise HTTPException(401, "This needs a listener's token.")
        if not each.allows(found[1]):
            raise HTTPException(429, "Too many requests.", {"retry-after": "10"})
        return found[1]

    async def transact(request: Request, work: Callable[[Transaction, str], Step]) -> JSONResponse:
        token = token_of(request)
        step = await clerk.do(lambda db: work(db, token))
        return JSONResponse(_shown(step, words_of(request)))

    @router.get("/")
    async def front(request: Request) -> HTMLResponse:
        words, link = words_of(request), read_link(request.query_params)
        values = {"study": study.id, "rules": rules, "preview": preview}
        return page("listen.html", words=words, link=link, consent=_fingerprint(words), **values)

    @router.post("/join")
    async def join(request: Request, form: Joining) -> JSONResponse:
        if not newcomers.allows():
            raise HTTPException(429, "Too many people are joining.", {"retry-after": "10"})
        words, link = words_of(request), read_link(request.query_params)
        worker = link.worker or form.worker
        if link.is_preview or not all(
            re.fullmatch(_TYPED, x or "") for x in (worker, link.assignment)
        ):
            raise HTTPException(422, "This link can't be used to take part.")
        if (rules.worker_id and not worker) or (rules.native_language and not form.native_language):
            raise HTTPException(422, "Something that the form asks for is missing.")
        if rules.consent and form.consent != _fingerprint(words):
            raise HTTPException(422, "Taking part needs agreement to the current consent form.")
        arrival = Arrival(
            worker if rules.worker_id else None,
            link.site,
            link.assignment,
            words["language"],
            form.native_language if rules.native_language else None,
            f"{words['consent']}\n{words['agree']}" if rules.consent else None,
        )
        return await transact(request, lambda db, token: desk.join(db, token, arrival, time.time()))

    @router.post("/step")
    async def step(request: Request) -> JSONResponse:
        return await transact(request, lambda db, token: desk.step(db, token, time.time()))

    @router.post("/answer")
    async def answer(request: Request, form: Answering) -> JSONResponse:
        given = form.trial, form.value, form.seconds
        return await transact(
            request, lambda db, token: desk.answer(db, token, *given, time.time())
        )

    @router.get("/sounds/{trial}/{place}")
    async def sound(request: Request, trial: Typed, place: int) -> Response:
        token = token_of(request)
        with study.store.reading() as db:
            found = desk.trial(db, token, trial)
        if found is None or not 0 <= place < found.size:
            raise HTTPException(404, "There is no such sound for this listener.")
        wav = study.sound_path(found.sounds.split()[place ^ found.swapped]).read_bytes()
        return Response(wav, media_type="audio/wav")

    return router
