"""The researcher's dashboard, behind a secret address."""

import secrets

from fastapi import APIRouter, Depends, HTTPException
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse

from earsay.study.folder import MAPS, Study
from earsay.study.status import status
from earsay.web.guards import RateLimit
from earsay.web.pages import page

REQUESTS = 100
"""In ten seconds."""


def dashboard_routes(study: Study, secret: str) -> APIRouter:
    limit, maps = RateLimit(REQUESTS), study.folder / MAPS

    async def admit(key: str) -> None:
        if not secrets.compare_digest(key.encode(), secret.encode()):
            raise HTTPException(404)
        if not limit.allows():
            raise HTTPException(429, "Too many requests.", {"retry-after": "10"})

    router = APIRouter(prefix="/dashboard/{key}", dependencies=[Depends(admit)])

    @router.get("/")
    def overview() -> HTMLResponse:
        study.follow_budget()
        drawn = maps.stat().st_mtime_ns if maps.exists() else None
        name = study.folder.resolve().name
        return page("dashboard.html", name=name, status=status(study), drawn=drawn)

    @router.get("/maps.png")
    def picture() -> FileResponse:
        if not maps.exists():
            raise HTTPException(404)
        return FileResponse(maps)

    @router.post("/paused/{paused}")
    def pause(paused: bool) -> RedirectResponse:
        with study.store.writing() as db:
            db.set_state(paused=int(paused))
        return RedirectResponse("../", 303)

    return router
