import logging
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, transaction
from django.urls import resolve
from pydantic import TypeAdapter

from courseware import redaction
from courseware.accounts.models import User
from courseware.operations.logs import Formatter
from courseware.redaction import of_job_error

CANARY = "zqcanary99"


def logged(message, *arguments, error=None, **extra):
    info = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord("test", logging.ERROR, "", 0, message, arguments, info)
    vars(record).update(extra)
    return Formatter().format(record)


def refuse(value):
    raise ValueError(f"The cell {value} is not a number")


def chained(value):
    try:
        int(value)
    except ValueError as error:
        raise RuntimeError(error) from error


@transaction.atomic
def store(**fields):
    for _ in range(2):
        User.objects.create(**fields)


@pytest.mark.parametrize(
    ("fail", "kept"),
    [
        (float, "ValueError"),
        (lambda value: {}[value], "KeyError"),
        (refuse, "The cell [hidden] is not a number"),
        (chained, "That led to"),
        (TypeAdapter(int).validate_python, "1 validation error for int"),
        (lambda value: store(username=value), "username"),
        (lambda value: store(username=value, email=None), "email"),
    ],
)
def test_an_exception_tells_what_failed_and_where_but_holds_no_value(db, fail, kept):
    with pytest.raises((ValueError, KeyError, RuntimeError, IntegrityError)) as caught:
        fail(CANARY)
    error = caught.value
    text = logged("Job %s failed: %s, %s", 7, error, repr(error), error=error)
    assert CANARY not in text + of_job_error(f"{type(error).__name__}: {error}")
    assert kept in text
    assert "Job 7 failed" in text
    assert 'test_logs.py", line' in text


@pytest.mark.parametrize(
    "text",
    [
        "redis://:{}@127.0.0.1:6379/0",
        "https://key:p@{}@127.0.0.1/bucket",
        "GET /welcome/{}/",
        "GET /oidc/return/?state=1&code={}",
        "Authorization: Bearer {}",
        "hld_{}",
        "host=db password={} port=5432",
        "{{'client_secret': 'a {}'}}",
        "Refused: {}@example.edu",
    ],
)
def test_a_secret_with_a_shape_is_hidden(text):
    assert CANARY not in logged("%s", OSError(text.format(CANARY))) + logged(text.format(CANARY))


def test_a_fault_of_the_machine_is_told_whole():
    assert "No space left on device" in logged("%s", OSError(28, "No space left on device"))


def test_a_page_is_named_by_its_route_and_ids():
    page = resolve(f"/c/3/a/{CANARY}/")
    request = SimpleNamespace(method="GET", resolver_match=page)
    text = logged("%s: %s", "Error", f"/c/3/a/{CANARY}/", request=request, status_code=500)
    assert text.endswith("500 for GET /c/<int:course>/a/<slug:slug>/ course=3")


@pytest.mark.parametrize("control", ["\n", "\r", "\x85", "\u2028", "\x1b[2K"])
def test_nobodys_text_can_begin_a_line(control):
    forged = f"a{control}2027-01-01 ERROR forged"
    lines = logged("The task %s", forged, error=OSError(forged)).splitlines()
    assert [line[:2] for line in lines[1:]] == ["  ", "  "]
    assert all(line.isprintable() for line in lines)


def test_a_password_in_the_query_of_an_address_is_hidden_wherever_it_is_repeated(monkeypatch):
    monkeypatch.setenv("HELDOUT_DATABASE_URL", "postgresql://localhost/site?password=open%20sesame")
    redaction.configured_secrets.cache_clear()
    said = redaction.scrubbed("The server refused open sesame")
    redaction.configured_secrets.cache_clear()
    assert said == "The server refused [hidden]"
