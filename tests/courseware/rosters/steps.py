"""Importing and getting in, in a line each."""

from pathlib import Path

from django.test import Client
from django.urls import reverse

from courseware.accounts.models import User
from courseware.courses import people
from courseware.jobs.runner import drain
from courseware.rosters import uploads

SAMPLES = Path(__file__).with_name("samples")
PHRASE = "a long enough phrase"


def sample(name):
    return (SAMPLES / f"{name}.csv").read_bytes()


def previewed(by, content):
    upload = uploads.start(
        by, "class.csv", content if isinstance(content, bytes) else content.encode()
    )
    drain()
    upload.refresh_from_db()
    return upload


def confirmed(upload, drop=False):
    uploads.confirm(upload.by, upload, upload.preview["fingerprint"], drop)
    drain()
    upload.refresh_from_db()
    return upload


def imported(by, content, drop=False):
    upload = confirmed(previewed(by, content), drop)
    assert (upload.state, upload.problem) == ("done", "")
    return upload


def counts(upload):
    return tuple(upload.preview[name] for name in ("adds", "changes", "drops", "unchanged"))


def place(by, **listed):
    wanted = {f"listings__{name}": value for name, value in listed.items()}
    return by.course.enrolments.select_related("user").get(**wanted)


def new_code(by, person):
    ((_, code),) = people.new_sign_in_codes(by, [person])
    return code


def code_for(by, **listed):
    return new_code(by, place(by, **listed))


def redeem(code, phrase=PHRASE, **more):
    """A browser that has used the code."""
    client = Client()
    form = {"new_password1": phrase, "new_password2": phrase, **more}
    client.post(reverse("welcome", args=[code]), form)
    return client


def joined(by, username, **typed):
    if not by.course.join_code:
        people.set_join_code(by, on=True)
    form = {"username": username, "password1": PHRASE, "password2": PHRASE, **typed}
    assert Client().post(reverse("join", args=[by.course.join_code]), form).status_code == 302
    return by.course.enrolments.get(user__username=username)


def opens(client, course):
    return client.get(reverse("course", args=[course.id])).status_code == 200


def account(user):
    return User.objects.values().get(id=user.id)
