"""Every failure is `{"error": "the cause"}`, as it is for the site's own scripts."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import filesizeformat
from ninja.errors import AuthenticationError, HttpError, ValidationError

from courseware.refusal import Refused

MAX_JSON_BYTES = 2 * 1024**2
NAMED = 5  # faults that one message spells out
NO_TOKEN = (
    "The token is missing, wrong, revoked or out of date. Make one under Tokens on your account's "
    "page, and send it as the header “Authorization: Bearer TOKEN”."
)
NOT_FOUND = "There is no such thing. The address may be mistyped, or name what is not yours to see."
MEANINGS = {
    400: "The request can't be read.",
    401: "There is no usable token.",
    403: "It is not open to you now, or an exam's conditions forbid it.",
    404: "It does not exist, or is not yours to see.",
    409: "It was refused, as it would be on the page.",
    413: "The request is too large.",
    422: "A value is missing or unusable.",
    429: "A rate limit or a quota is used up.",
    503: "The database or the storage is away. Send it again shortly.",
}


class Failure(Exception):
    def __init__(self, status: int, cause: str, retry_after: int = 0) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


def error(status: int, cause: str, headers: Mapping[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"error": cause}, status=status, headers=headers)


def unusable(faults: list[str]) -> Failure:
    rest = len(faults) - NAMED
    return Failure(422, " ".join(faults[:NAMED]) + (f" And {rest} more." if rest > 0 else ""))


def require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise unusable([f"{name}: {said[0]!s:.300}" for name, said in form.errors.items()])


def too_large() -> Failure:
    limit = filesizeformat(MAX_JSON_BYTES).replace("\xa0", " ")
    return Failure(413, f"A JSON body, or a form's text, is limited to {limit}.")


def _fault(found: Mapping[str, Any]) -> str:
    source, *place = found["loc"]
    place = place[1:] if source == "body" else place  # the first is the view's own name for it
    return f"{'.'.join(map(str, place)) or source:.100}: {found['msg']:.300}."


def _failure(request: HttpRequest, raised: Exception) -> Failure:
    if isinstance(raised, HttpError) and isinstance(raised.__cause__, Failure):
        return raised.__cause__  # from the parser
    if isinstance(raised, Refused):
        return Failure(403 if request.method == "GET" else 409, str(raised))
    if isinstance(raised, ValidationError):
        return unusable([_fault(each) for each in raised.errors])
    if isinstance(raised, RequestDataTooBig):
        return too_large()
    if isinstance(raised, HttpError):
        return Failure(raised.status_code, str(raised))
    return raised if isinstance(raised, Failure) else Failure(404, NOT_FOUND)


def reply_to(request: HttpRequest, raised: Any) -> HttpResponse:
    if isinstance(raised, AuthenticationError):
        return error(401, NO_TOKEN, {"WWW-Authenticate": "Bearer"})
    failure = _failure(request, raised)
    headers = {"Retry-After": str(failure.retry_after)} if failure.retry_after else None
    return error(failure.status, str(failure), headers)


EXPECTED = (Failure, Refused, Http404, HttpError, ValidationError, RequestDataTooBig)
