from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from courseware.api import client_wheel, errors, reference
from courseware.api.routing import api
from courseware.api.token_page import token_page

import_module("courseware.api.v1")


def _by_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A call never looks at a session, so another site can't forge one."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def called(request: HttpRequest, **named: Any) -> HttpResponse:
        response = view(request, **named)
        if response.status_code != 405:
            return response
        allowed = response["Allow"]
        return errors.error(405, f"This address takes {allowed}.", {"Allow": allowed})

    return called


def _unknown(request: HttpRequest) -> HttpResponse:
    return errors.error(404, "The API has no such address. /api/docs/ lists those that it has.")


_calls = [url for url in api.urls[0] if isinstance(url, URLPattern) and url.name != "api-root"]
_calls.append(re_path("", _unknown, name="unknown"))
for _url in _calls:
    _url.callback = _by_token(_url.callback)

urlpatterns = [
    path("account/tokens/", token_page, name="api_tokens"),
    path("api/docs/", reference.reference, name="api_reference"),
    path(f"api/{client_wheel.NAME}", client_wheel.download, name="api_client"),
    path("api/v1/openapi.json", reference.openapi, name="api_schema"),
    path("api/v1/", include((_calls, "api"))),
]
