"""An OpenID Connect provider on loopback. Authlib's server checks the client, the code and PKCE."""

import time
from socketserver import ThreadingMixIn
from threading import Event, Thread
from types import SimpleNamespace
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from authlib.integrations.django_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import AuthorizationCodeMixin, ClientMixin
from authlib.oauth2.rfc6749.grants import AuthorizationCodeGrant
from authlib.oauth2.rfc7636 import CodeChallenge
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, JsonResponse
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet

CLIENT, SECRET = "heldout", "the client's secret: 100%"
PAGE = """<!doctype html><title>University</title><link rel="icon" href="data:,">
<form method="post"><label>Address <input name="who"></label><button>Log in</button></form>"""


def new_key():
    return ECKey.generate_key("P-256", auto_kid=True)


class Client(ClientMixin):
    def __init__(self, university):
        self.university = university

    def get_client_id(self):
        return CLIENT

    def get_allowed_scope(self, scope):
        return scope

    def check_redirect_uri(self, redirect_uri):
        return redirect_uri.endswith("/oidc/return/")

    def check_client_secret(self, client_secret):
        return client_secret == SECRET

    def check_endpoint_auth_method(self, method, endpoint):
        return method == self.university.method

    def check_response_type(self, response_type):
        return response_type == "code"

    def check_grant_type(self, grant_type):
        return grant_type == "authorization_code"


class Code(SimpleNamespace, AuthorizationCodeMixin):
    def get_redirect_uri(self):
        return self.redirect_uri

    def get_scope(self):
        return self.scope


class Grant(AuthorizationCodeGrant):
    def save_authorization_code(self, code, request):
        asked = {name: request.payload.data[name] for name in request.payload.data}
        self.server.codes[code] = Code(code=code, **asked)

    def query_authorization_code(self, code, client):
        return self.server.codes.get(code)

    def delete_authorization_code(self, authorization_code):
        return self.server.codes.pop(authorization_code.code)

    def authenticate_user(self, authorization_code):
        return authorization_code


class AlwaysChallenged(CodeChallenge):
    def is_code_challenge_required(self, *_):
        return True


class Threaded(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class University(AuthorizationServer):
    """Whoever logs in has that address. `claims` overrides what is said; None leaves one out."""

    def __init__(self):
        super().__init__(None, None)
        self.register_grant(Grant, [AlwaysChallenged()])
        self.codes, self.asked, self.claims, self.described, self.info = {}, [], {}, {}, {}
        self.key = self.signing_key = new_key()
        self.algorithm, self.method, self.trouble = "ES256", "client_secret_basic", None
        self.closing = Event()

    def __enter__(self):
        self.http = make_server("127.0.0.1", 0, self.serve, Threaded, Quiet)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.http.shutdown()
        self.http.server_close()

    def query_client(self, client_id):
        return Client(self) if client_id == CLIENT else None

    def save_token(self, token, request):
        now, code = int(time.time()), request.user
        claims = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 300, "nonce": code.nonce}
        claims |= {"sub": f"id-of-{code.who}", "email": code.who, "email_verified": True}
        claims["auth_time"] = now if vars(code).get("prompt") == "login" else now - 3600
        said = {name: value for name, value in (claims | self.claims).items() if value is not None}
        header = {"alg": self.algorithm, "kid": self.signing_key.kid}
        if self.algorithm:
            token["id_token"] = jwt.encode(header, said, self.signing_key, [self.algorithm])

    def answer(self, request):
        match request.path, request.method:
            case "/.well-known/openid-configuration", _:
                described = {
                    "issuer": self.url,
                    "authorization_endpoint": f"{self.url}/authorize",
                    "token_endpoint": f"{self.url}/token",
                    "userinfo_endpoint": f"{self.url}/userinfo",
                    "jwks_uri": f"{self.url}/keys",
                    "id_token_signing_alg_values_supported": ["ES256", "HS256", "none"],
                    "token_endpoint_auth_methods_supported": [self.method],
                }
                return JsonResponse(described | self.described)
            case "/keys", _:
                return JsonResponse(KeySet([self.key]).as_dict(private=False))
            case "/authorize", "GET":
                return HttpResponse(PAGE)
            case "/authorize", "POST":
                who = request.POST["who"] or None
                grant = self.get_consent_grant(request, end_user=who)
                return self.create_authorization_response(request, grant_user=who, grant=grant)
            case "/token", "POST":
                return self.create_token_response(request)
        return JsonResponse(self.info)

    def trickle(self):
        """A byte comes before any socket's time-out, for a minute at most."""
        for _ in range(600):
            if not self.closing.wait(0.1):
                yield b" "

    def serve(self, environ, start_response):
        request = WSGIRequest(environ)
        self.asked.append(request.path)
        trouble = self.trouble if request.path != "/authorize" else None
        if trouble == "trickling":
            start_response("200 OK", [])
            return self.trickle()
        if trouble == "silent":
            self.closing.wait(60)
        response = HttpResponse("<p>Sorry", status=503) if trouble else self.answer(request)
        start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return [response.content]
