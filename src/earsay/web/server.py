"""Put the routes together and serve them."""

import logging
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import JSONResponse
from starlette.staticfiles import StaticFiles

from earsay.core.errors import EarsayError
from earsay.study.folder import Study
from earsay.study.store import StoreError
from earsay.web.dashboard import dashboard_routes
from earsay.web.guards import Guard
from earsay.web.listening import listening_routes

log = logging.getLogger("earsay")


def make_app(study: Study, secret: str, *, preview: bool = False) -> Guard:
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,  # Behind a proxy, a redirect would lose the path's prefix.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.include_router(listening_routes(study, preview=preview))
    app.include_router(dashboard_routes(study, secret))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.exception_handler(EarsayError)
    async def refuse(request: Request, error: EarsayError) -> JSONResponse:
        if isinstance(error, StoreError):
            log.error("%s", error)
            return JSONResponse({"detail": "The study can't store anything just now."}, 503)
        return JSONResponse({"detail": "That does not fit this listener's progress."}, 409)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": "The request is malformed."}, 422)

    return Guard(app)


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise EarsayError(f"Can't listen on {host}:{port}: {error}. Try another --port.") from error
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


def run(app: Guard, bound: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        access_log=False,  # It would hold IP addresses, worker ids and the dashboard's secret.
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([bound])
