"""Limits on requests, and the headers that keep pages to themselves."""

import time
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BODY_BYTES = 4096
MOST_HEADER_BYTES = 16_384
_HEADERS = {
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    # Mechanical Turk shows the page in a frame. Both sites redirect a form within their domains.
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self' https://*.prolific.com https://*.mturk.com; "
    "frame-ancestors https://*.mturk.com",
}


@dataclass
class RateLimit:
    """Lets each key make `most` requests in each span of ten seconds."""

    most: int
    _span: int = 0
    _counts: dict[str, int] = field(default_factory=dict)

    def allows(self, key: str = "") -> bool:
        if (span := int(time.monotonic() / 10)) != self._span:
            self._span, self._counts = span, {}
        self._counts[key] = self._counts.get(key, 0) + 1
        return self._counts[key] <= self.most


@dataclass
class Guard:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        size = len(scope["query_string"]) + sum(len(value) for _, value in scope["headers"])
        if size > MOST_HEADER_BYTES:
            app = PlainTextResponse(f"Headers are limited to {MOST_HEADER_BYTES} bytes.", 431)
        elif "transfer-encoding" in headers:
            app = PlainTextResponse("A request must state its length.", 411)
        elif int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
            app = PlainTextResponse(f"Requests are limited to {MOST_BODY_BYTES} bytes.", 413)
        await app(scope, receive, send_with_headers)
