"""How a function becomes a call of the API.

`call` registers it, with its return type as the reply's schema. Before anything of the request's
body is read, the call's guard checks the token, the rate, the conditions of any exam and the role,
in that order. As on pages, a view within a course is given the caller's enrolment as `me`.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from ninja import NinjaAPI
from ninja.parser import Parser
from ninja.renderers import BaseRenderer
from ninja.security import HttpBearer
from pydantic_core import from_json, to_json

from courseware.api import errors, exams, tokens
from courseware.api.models import Token
from courseware.api.shapes import Id
from courseware.courses import access

Admitting = Callable[[Any], Callable[..., Any]]  # `member`, `staff` or `instructor`
WHO: dict[Admitting, str] = {
    access.member: "Anyone in the course",
    access.staff: "Staff",
    access.instructor: "Instructors",
}
FILE = {"description": "The file.", "content": {"*/*": {"schema": {"format": "binary"}}}}


class Json(Parser, BaseRenderer):
    """Unlike the standard library's, this parser bounds nesting and refuses NaN."""

    media_type = "application/json"

    def parse_body(self, request: HttpRequest) -> Any:
        if len(request.body) > errors.MAX_JSON_BYTES:
            raise errors.too_large()
        try:
            return from_json(request.body, allow_inf_nan=False)
        except ValueError as error:
            raise errors.Failure(400, f"The body is not JSON: {error}.") from error

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data, inf_nan_mode="null")


api = NinjaAPI(
    title="Heldout",
    version="1",
    urls_namespace="api",
    openapi_url=None,
    parser=Json(),
    renderer=Json(),
)
for _expected in errors.EXPECTED:
    api.add_exception_handler(_expected, errors.reply_to)


class PersonalToken(HttpBearer):
    def __init__(self, admitting: Admitting | None, page: str | None) -> None:
        super().__init__()
        self.enrolment = admitting and admitting(lambda request, me: me)
        self.page = page

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = tokens.use(token.strip(), timezone.now())
        if found is None:
            return None
        if vars(request)["too_many"](str(found.user_id)):
            raise errors.Failure(429, "Too many requests. Wait a minute, then try again.", 60)
        request.user = found.user
        named = request.resolver_match.kwargs if request.resolver_match else {}
        if self.page is not None:
            exams.admit(request, found, self.page, named)
        if self.enrolment:
            self.enrolment(request, course=named["course"])
        return found


def token_of(request: HttpRequest) -> Token:
    token: Token = vars(request)["auth"]
    return token


def _within_course(view: Callable[..., Any]) -> Callable[..., Any]:
    """The same view, taking `course` where it took `me`."""

    @wraps(view)
    def entered(request: HttpRequest, course: int, **named: Any) -> Any:
        return view(request, vars(request)["me"], **named)

    signature = inspect.signature(view)
    first, me, *rest = signature.parameters.values()
    swapped = [first, me.replace(name="course", annotation=Id), *rest]
    vars(entered)["__signature__"] = signature.replace(parameters=swapped)
    return entered


def call[View: Callable[..., Any]](
    route: str, admitting: Admitting | None, page: str | None = exams.NO_PAGE, status: int = 200
) -> Callable[[View], View]:
    """`route` is a method and a path, which lies within a course if `admitting` is given.

    `page` is the URL name of the page that does the same job in an exam. With None, the view
    applies the exam's conditions itself.
    """
    method, path = route.split()

    def register(view: View) -> View:
        reply = view.__annotations__["return"]
        is_file = issubclass(reply, HttpResponseBase)
        failures = {code: {"$ref": f"#/components/responses/{code}"} for code in errors.MEANINGS}
        api.api_operation(
            [method],
            f"/courses/{{int:course}}{path}" if admitting else path,
            auth=PersonalToken(admitting, page),
            response={status: None if is_file else reply},
            operation_id=view.__name__,
            url_name=view.__name__,
            summary=view.__name__.replace("_", " ").capitalize(),
            tags=[view.__module__.rpartition(".")[2].capitalize()],
            openapi_extra={
                "responses": failures | ({status: FILE} if is_file else {}),
                "x-roles": WHO[admitting] if admitting else "Anyone with a token",
            },
        )(_within_course(view) if admitting else view)
        return view

    return register
