"""The OpenAPI document, and a plain page drawn from it that needs no script."""

from functools import cache
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from courseware.api.errors import MEANINGS
from courseware.api.routing import api

ROOT = "/api/v1"
Schema = dict[str, Any]
ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


class Field(NamedTuple):
    name: str
    type: str
    link: str  # the name of the shape that it holds, if any
    required: bool
    about: str


@cache
def document() -> Schema:
    made = dict(api.get_openapi_schema(path_prefix=f"{ROOT}/"))
    made["components"]["responses"] = {
        str(status): {"description": meaning, "content": {"application/json": {"schema": ERROR}}}
        for status, meaning in MEANINGS.items()
    }
    return made


def _described(schema: Schema) -> tuple[str, str]:
    """A type in words, and the shape that it names."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        target = document()["components"]["schemas"][name]
        return _described(target) if "enum" in target else (target["title"], name)
    if choices := [_described(each) for each in schema.get("anyOf", ())]:
        return " or ".join(words for words, _ in choices), max(link for _, link in choices)
    if "enum" in schema:
        return " | ".join(schema["enum"]), ""
    for inner, outer in (("items", "list of {}"), ("additionalProperties", "{} by name")):
        if isinstance(schema.get(inner), dict):
            words, link = _described(schema[inner])
            return outer.format(words), link
    formats = {"binary": "file", "date-time": "time"}
    return formats.get(schema.get("format", "")) or str(schema.get("type", "file")), ""


def _fields(schema: Schema) -> list[Field]:
    if link := _described(schema)[1]:
        schema = document()["components"]["schemas"][link]
    return [
        Field(
            name, *_described(each), name in schema.get("required", ()), each.get("description", "")
        )
        for name, each in schema.get("properties", {}).items()
    ]


def _call(method: str, path: str, operation: Schema) -> Schema:
    sent = [
        Field(f"{p['name']} ({p['in']})", *_described(p["schema"]), False, p.get("description", ""))
        for p in operation["parameters"]
        if p["in"] != "path"
    ]
    bodies = operation.get("requestBody", {}).get("content", {})
    sent += [field for body in bodies.values() for field in _fields(body["schema"])]
    status, reply = next(iter(operation["responses"].items()))
    words, link = _described(next(iter(reply["content"].values()))["schema"])
    told = {"route": f"{method.upper()} {path}", "roles": operation["x-roles"], "sent": sent}
    return operation | told | {"encoding": "".join(bodies), "reply": (status, words, link)}


@cache
def _contents() -> Schema:
    areas: dict[str, list[Schema]] = {}
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            areas.setdefault(operation["tags"][0], []).append(_call(method, path, operation))
    schemas = sorted(document()["components"]["schemas"].items())
    shapes = [(name, each["title"], _fields(each)) for name, each in schemas if "enum" not in each]
    return {"areas": areas, "shapes": shapes, "failures": MEANINGS}


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", _contents())
