"""Talking to the OpenID Connect provider. Only a site that has one imports this, and Authlib.

A web process serves one sign-in at a time, so waiting here keeps students waiting. Each exchange
therefore has one deadline, which covers name look-ups and replies that trickle, and after a failure
the process leaves the provider alone for a while. Its description and keys are kept for an hour.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from threading import Thread
from typing import Any

from authlib.common.security import is_secure_transport
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App
from django.conf import settings
from requests import RequestException

from courseware.accounts.identities import Visitor
from courseware.refusal import Refused

KEPT = 3600  # seconds, like the next two
PAUSE = 30
LEEWAY = 60
MAX_CLAIM = 254

log = logging.getLogger(__name__)


class Unavailable(Refused):
    """The provider is silent, broken or not what the settings describe."""


class Rejected(Refused):
    """The provider answered, but not with proof of who the visitor is."""


class NotAfresh(Rejected):
    """The provider did not say that the visitor has just given their password."""


@dataclass(frozen=True)
class Departure:
    url: str
    state: str
    nonce: str
    code_verifier: str


def _app() -> Any:
    return DjangoOAuth2App(
        DjangoIntegration("university"),
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration",
        issuer=settings.OIDC_ISSUER,
        client_kwargs={
            "scope": settings.OIDC_SCOPES,
            "code_challenge_method": "S256",
            "default_timeout": settings.OIDC_TIMEOUT,
        },
    )


def _discover() -> Any:
    app = _app()
    described = app.load_server_metadata()
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
        if not is_secure_transport(described[name]):
            raise ValueError(f"its {name} is not HTTPS")
    methods = described.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
    if "client_secret_basic" not in methods:
        app.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    app.fetch_jwk_set()
    return app


def _by_the_deadline[T](work: Callable[[], T]) -> T:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result(settings.OIDC_TIMEOUT)


def _text(claim: object) -> str:
    fits = isinstance(claim, str) and len(claim) <= MAX_CLAIM and claim.isprintable()
    return str(claim) if fits else ""


def _vouched_for(claims: dict[str, Any]) -> bool | None:
    """Whether the name can be believed, or None if these claims don't say."""
    if settings.OIDC_CLAIM not in claims:
        return None
    if settings.OIDC_CLAIM != "email":
        return True
    verified = claims.get("email_verified", claims.get("xms_edov"))  # the second is Microsoft's
    if verified is None:
        return True if settings.OIDC_TRUST_EMAIL else None
    return verified in (True, "true", "1")


def _name(claims: dict[str, Any]) -> str:
    """Only ASCII is put in lower case, since other letters can turn into it."""
    if not _vouched_for(claims):
        log.warning(
            "The OpenID Connect provider gave no verified %s among the claims %.300r. "
            "See HELDOUT_OIDC_CLAIM and HELDOUT_OIDC_TRUST_EMAIL.",
            settings.OIDC_CLAIM,
            sorted(claims),
        )
        return ""
    name = _text(claims[settings.OIDC_CLAIM])
    return name.lower() if name.isascii() else name


def _identify(app: Any, code: str, left: Departure, back: str, since: float | None) -> Visitor:
    token = app.fetch_access_token(back, code=code, code_verifier=left.code_verifier)
    claims = token["userinfo"] = app.parse_id_token(token, left.nonce, leeway=LEEWAY)
    if not claims or not _text(claims["sub"]):
        raise ValueError("it gave no ID token with a subject")
    if since and claims.get("auth_time", 0) < since - LEEWAY:
        raise NotAfresh("its ID token's auth_time is missing, or from before the visitor left")
    if _vouched_for(claims) is None and "userinfo_endpoint" in app.server_metadata:
        claims = app.userinfo(token=token)
    return Visitor(claims["sub"], _name(claims))


class Provider:
    def __init__(self) -> None:
        self._app: Any = None
        self._stale_at = self._paused_until = 0.0

    def _failed(self, error: Exception) -> Unavailable:
        log.warning("The OpenID Connect provider is unavailable: %r", error)
        self._paused_until = time.monotonic() + PAUSE
        return Unavailable()

    def _ready(self) -> Any:
        if time.monotonic() < self._paused_until:
            raise Unavailable
        if time.monotonic() >= self._stale_at:
            try:
                self._app = _by_the_deadline(_discover)
            except Exception as error:  # whatever is wrong with it, nobody can sign in
                raise self._failed(error) from error
            self._stale_at = time.monotonic() + KEPT
        return self._app

    def depart(self, back: str, afresh: bool) -> Departure:
        options = {"prompt": "login", "max_age": "0"} if afresh else {}
        return Departure(**self._ready().create_authorization_url(back, **options))

    def identify(self, code: str, left: Departure, back: str, since: float | None) -> Visitor:
        """With `since`, the visitor must have given the provider their password after that."""
        app = self._ready()
        try:
            return _by_the_deadline(lambda: _identify(app, code, left, back, since))
        except (TimeoutError, RequestException) as error:
            answer = getattr(error, "response", None)
            if answer is None or answer.status_code >= 500:
                raise self._failed(error) from error
            cause: Exception = error
        except Exception as error:  # a visitor can cause these, so they must not pause the others
            cause = error
        log.warning("An OpenID Connect sign-in was rejected: %.300r", cause)
        raise cause if isinstance(cause, Rejected) else Rejected()


@cache
def provider() -> Provider:
    return Provider()
