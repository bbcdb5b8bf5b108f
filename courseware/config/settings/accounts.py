"""Signing in. docs/signing-in.md explains the variables."""

from urllib.parse import urlsplit

import environ

from courseware.refusal import Refused

env = environ.Env()

AUTH_USER_MODEL = "accounts.User"
SESSION_ENGINE = "courseware.accounts.sessions"
AUTHENTICATION_BACKENDS = ["courseware.accounts.backends.ThrottledBackend"]
PASSWORD_HASHERS = ["courseware.accounts.hashers.ExamRoomHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
] + [{"NAME": "courseware.accounts.passwords.MaximumLengthValidator"}]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"

OIDC_ISSUER: str = env.str("HELDOUT_OIDC_ISSUER", default="")
OIDC_CLIENT_ID: str = env.str("HELDOUT_OIDC_CLIENT_ID", default="")
OIDC_CLIENT_SECRET: str = env.str("HELDOUT_OIDC_CLIENT_SECRET", default="")
OIDC_LABEL: str = env.str("HELDOUT_OIDC_LABEL", default="") or "Sign in with your university"
OIDC_MATCH: str = env.str("HELDOUT_OIDC_MATCH", default="") or "email"
_usual_claims = {"email": "email", "username": "preferred_username"}
OIDC_CLAIM: str = env.str("HELDOUT_OIDC_CLAIM", default="") or _usual_claims.get(OIDC_MATCH, "")
OIDC_TRUST_EMAIL: bool = env.bool("HELDOUT_OIDC_TRUST_EMAIL", default=False)
_scopes = env.str("HELDOUT_OIDC_SCOPES", default="") or "email profile"
OIDC_SCOPES = " ".join(dict.fromkeys(["openid", *_scopes.split()]))
_timeout = env.str("HELDOUT_OIDC_TIMEOUT", default="") or "3"

if not (_timeout.isdecimal() and 1 <= int(_timeout) <= 30):
    raise Refused("HELDOUT_OIDC_TIMEOUT must be a whole number of seconds from 1 to 30.")
OIDC_TIMEOUT = int(_timeout)

if OIDC_ISSUER or OIDC_CLIENT_ID or OIDC_CLIENT_SECRET:
    if not (OIDC_ISSUER and OIDC_CLIENT_ID and OIDC_CLIENT_SECRET):
        raise Refused(
            "Set all of HELDOUT_OIDC_ISSUER, HELDOUT_OIDC_CLIENT_ID and "
            "HELDOUT_OIDC_CLIENT_SECRET, or none."
        )
    _issuer = urlsplit(OIDC_ISSUER)
    _local = _issuer.scheme == "http" and _issuer.hostname in ("localhost", "127.0.0.1", "::1")
    if not (_issuer.scheme == "https" or _local) or len(OIDC_ISSUER) > 255:
        raise Refused("HELDOUT_OIDC_ISSUER must look like https://login.example.edu.")
    if OIDC_MATCH not in _usual_claims:
        raise Refused("HELDOUT_OIDC_MATCH must be email or username.")
