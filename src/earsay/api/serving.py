"""Serve a study to people, while a planner beside the server advances its rounds."""

import logging
import multiprocessing
import os
import secrets
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from earsay.api.studies import OpenStudy
from earsay.core.errors import EarsayError
from earsay.web import server

log = logging.getLogger("earsay")
PICTURES = 20
"""A study without rounds renews its dashboard's picture this many times."""


def _keep_planning(study: OpenStudy, stop: threading.Event) -> None:
    shown = None
    while not stop.wait(0.1):
        try:
            while study.advance() and not stop.is_set():
                pass
            with study.store.reading() as db:
                state = db.state
            done = state.counted >= state.budget
            share = PICTURES * state.counted // state.budget * (study.settings.design != "train")
            if state.counted and shown != (stage := (state.round, share, done)):
                from earsay.api.reporting import draw_progress, report

                study.follow_budget()
                draw_progress(study)
                if done:
                    print(f"The study is finished: {report(study)['report']}", file=sys.stderr)
                shown = stage
        except Exception as error:
            # Listeners are waiting, and the cause may pass, as a full disk does.
            log.error(
                "Planning failed and will be tried again: %s",
                error,
                exc_info=not isinstance(error, EarsayError),
            )
            stop.wait(5)


def _planner_process(folder: Path, database: str | None) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)  # Answers come first.
    _keep_planning(OpenStudy(folder, database), threading.Event())


@contextmanager
def _planner(study: OpenStudy) -> Iterator[None]:
    """Fitting in the server's own process would slow every answer, so it gets one to itself."""
    stop, context = threading.Event(), multiprocessing.get_context("spawn")

    def watch() -> None:
        while not stop.is_set():
            process = context.Process(
                target=_planner_process, args=(study.folder, study.database), daemon=True
            )
            process.start()
            while not stop.wait(1) and process.is_alive():
                pass
            process.kill()
            process.join()

    # A space of the user's own class exists in this process alone.
    thread = threading.Thread(
        target=(lambda: _keep_planning(study, stop)) if study.given_space else watch, daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(2)


def serve(
    study: OpenStudy,
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    preview: bool = False,
    announce: Callable[[str, str], None] = print,
) -> None:
    """Serve until interrupted. `announce` is given the listeners' link and the dashboard's.

    A preview serves a copy, which is thrown away afterwards.
    """
    secret = os.environ.get("EARSAY_DASHBOARD_SECRET") or secrets.token_urlsafe(24)
    if len(secret) < 16 or not secret.replace("-", "").replace("_", "").isalnum():
        raise EarsayError("EARSAY_DASHBOARD_SECRET needs 16 or more letters and digits.")
    with ExitStack() as stack:
        bound = stack.enter_context(server.listen_on(host, port))
        if preview:
            from earsay.api.planning import copy_study

            folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "preview"
            copy_study(folder, study)
            study = stack.enter_context(OpenStudy(folder, space=study.given_space))
        study.prepare()
        app = server.make_app(study, secret, preview=preview)
        stack.enter_context(_planner(study))
        link = f"http://{f'[{host}]' if ':' in host else host}:{bound.getsockname()[1]}/"
        announce(link, f"{link}dashboard/{secret}/")
        server.run(app, bound)
