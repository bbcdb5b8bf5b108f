"""Talking to a site's API. The token goes to the address that was named, and nowhere else."""

import getpass
import os
import re
import sys
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from heldout import notebook
from heldout.problem import Problem

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

TOKEN = re.compile("hld_[A-Za-z0-9]{40}")
PAUSES = (0.5, 2, 5)  # seconds before each resend
TIMEOUT = (10, 60)  # to connect, and to hear anything
AWAY = (502, 503, 504)

_typed: dict[str, str] = {}  # tokens by site, so that each is asked for once


class Unreachable(Problem):
    """No reply came, so the request may or may not have arrived."""


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _address(given: str, allow_http: bool) -> str:
    """A page's whole address will do, as it is pasted from a browser."""
    if not given:
        raise Problem("Name the site, as in https://heldout.example.edu, or set HELDOUT_SITE.")
    try:
        parts = urlsplit(given if "://" in given else f"https://{given}")
        sound = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        sound = False
    # Libraries disagree about where the host is in anything more unusual.
    if not sound or not re.fullmatch(r"([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?", parts.netloc):
        raise Problem("The site's address must look like https://heldout.example.edu.")
    if parts.scheme == "http" and not (allow_http or _is_this_machine(parts.hostname or "")):
        raise Problem(
            f"Anyone on the network could read your token on its way to http://{parts.netloc}, so "
            "nothing was sent. Use https://, or if you trust the network, give --allow-http "
            "(in Python, allow_http=True)."
        )
    return f"{parts.scheme}://{parts.netloc}"


def _token(given: str, address: str) -> str:
    where = f"{address}/account/tokens/"
    if not (token := given or _typed.get(address, "")):
        if not (notebook.shell() or (sys.stdin and sys.stdin.isatty())):
            raise Problem(f"Make a token at {where} and put it in HELDOUT_TOKEN.")
        token = getpass.getpass(f"Your token, from {where}: ")
    if not TOKEN.fullmatch(token := token.strip()):
        raise Problem(f"That is not a whole token, which starts with hld_. Make one at {where}.")
    if not given:
        _typed[address] = token
    return token


def _insecure(address: str, error: Exception) -> str:
    cause = re.search(r"\[SSL[^]]*\] ([^(]*[^( ])", str(error))
    return (
        f"No secure connection to {address} ({cause[1] if cause else error}). Your token was not "
        "sent. If the site's address starts with http://, give it in full."
    )


class Site:
    def __init__(self, address: str | None, token: str | None, allow_http: bool) -> None:
        import requests  # slow to import, and not needed for `--help`

        allow_http = allow_http or os.environ.get("HELDOUT_ALLOW_HTTP") == "1"
        self.address = _address((address or os.environ.get("HELDOUT_SITE", "")).strip(), allow_http)
        self._token = _token(token or os.environ.get("HELDOUT_TOKEN", ""), self.address)
        self._session = requests.Session()
        self._session.auth = self._sign
        # A proxy named in the environment could read plain HTTP.
        self._session.trust_env = self.address.startswith("https://")

    def __enter__(self) -> "Site":
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def _sign(self, request: "PreparedRequest") -> "PreparedRequest":
        request.headers.update(Authorization=f"Bearer {self._token}", Accept="application/json")
        return request

    def _reply(self, method: str, url: str, options: dict[str, Any]) -> "Response":
        """Every call that we make is safe to repeat."""
        import requests

        for pause in (0, *PAUSES):
            time.sleep(pause)
            try:
                reply = self._session.request(
                    method, url, timeout=TIMEOUT, allow_redirects=False, **options
                )
            except requests.exceptions.SSLError as error:
                raise Problem(_insecure(self.address, error)) from None
            except requests.RequestException as error:
                cause = type(error).__name__
            else:
                if reply.status_code not in AWAY:
                    return reply
                cause = f"it answered {reply.status_code}"
        raise Unreachable(f"{self.address} can't be reached just now ({cause}).")

    def send(self, method: str, path: str, **options: Any) -> "Response":
        reply = self._reply(method, f"{self.address}/api/v1{path}", options)
        if reply.status_code < 300:
            return reply
        if reply.is_redirect:
            raise Problem(
                f"{self.address} redirects to {reply.headers['Location']:.200}. Your token was not "
                "sent there. If that is your site, name it instead."
            )
        if reply.status_code == 401:
            _typed.pop(self.address, None)
            raise Problem(
                "The token is wrong, revoked or out of date. "
                f"Make one at {self.address}/account/tokens/."
            )
        raise Problem(self._json(reply).get("error") or f"The site answered {reply.status_code}.")

    def _json(self, reply: "Response") -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(found := reply.json(), dict):
                return found
        raise Problem(f"{self.address} answered {reply.status_code}, but not as Heldout does.")

    def call(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        return self._json(self.send(method, path, **options))

    def listing(self, path: str, **query: Any) -> list[dict[str, Any]]:
        items: list[dict[str, Any]] = []
        page = 1
        while page:
            found = self.call("GET", path, params=query | {"page": page, "size": 200})
            items, page = items + found["items"], found["next_page"]
        return items
