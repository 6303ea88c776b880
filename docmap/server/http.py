"""A shared server. Whoever can reach it can read every mapped doc, so it is guarded."""

import hmac
import ipaddress
import socket

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.server.tools import make_server

TOKEN_VARIABLE = "DOCMAP_TOKEN"


def make_app(docs: DocMap, host: str, token: str | None) -> ASGIApp:
    local = _is_loopback(host)
    if not (local or token):
        raise DocmapError(
            f"serving on {host} needs a bearer token. Set {TOKEN_VARIABLE} to a long secret."
        )
    names = ["localhost", "127.0.0.1", "[::1]", f"[{host}]" if ":" in host else host]
    # A shared server goes by names that we cannot know, and its token is what guards it.
    security = TransportSecuritySettings(
        allowed_hosts=[f"{name}:*" for name in names],
        allowed_origins=[f"http://{name}:*" for name in names],
        validate_host=local,
    )
    app = make_server(lambda: docs).streamable_http_app(
        json_response=True, stateless_http=True, transport_security=security
    )
    return _guarded(app, token) if token else app


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise DocmapError(
            f"cannot listen on {host}:{port} ({error.strerror}). Try another --host or --port."
        ) from error


def serve(app: ASGIApp, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, offered = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                offered.encode("latin-1"), token.encode()
            ):
                refusal = PlainTextResponse(
                    "Send `Authorization: Bearer TOKEN`.", 401, {"WWW-Authenticate": "Bearer"}
                )
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guard
