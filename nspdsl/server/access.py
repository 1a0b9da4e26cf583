"""Who may call the server: its own host names, its own page, and the holder of its token."""

import socket
from collections.abc import Iterable
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from typing import Final
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from nspdsl.errors import InputError

TOKEN_VARIABLE: Final = "NSPDSL_SERVE_TOKEN"
# They hold nothing of users', and a browser or a health probe can't send a token.
_OPEN_PATHS: Final = "/", "/health"


@dataclass(frozen=True, slots=True)
class Access:
    names: frozenset[str]
    token: str | None

    @classmethod
    def of(cls, host: str, address: str, other_names: Iterable[str], token: str | None) -> "Access":
        """`host` as it was given, and the `address` that it stands for."""
        is_local = ip_address(address).is_loopback
        if not (is_local or token):
            raise InputError(f"other machines can reach {host}, so set a token in {TOKEN_VARIABLE}")
        names = {host, "localhost", *other_names, *([] if is_local else [socket.gethostname()])}
        return cls(frozenset(map(str.lower, names)), token or None)

    def check(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # A stranger's name that resolves to this address would let their page read the replies.
        if _name_in(host) not in self.names | {request.scope["server"][0]}:
            raise HTTPException(421, "the Host header isn't this server's name: see --allow-host")
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            raise HTTPException(403, "requests from other origins are refused")
        if self.token and request.scope["path"] not in _OPEN_PATHS:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.encode("latin-1"), self.token.encode()):
                raise HTTPException(
                    401, "the bearer token is missing or wrong", {"WWW-Authenticate": "Bearer"}
                )


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
