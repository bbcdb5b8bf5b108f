"""Ways in, in a line each."""

import base64
import hmac
import time
from urllib.parse import urlsplit

import requests
from django.contrib.auth import get_user
from django.test import Client

from courseware.accounts import two_factor
from courseware.accounts.models import Authenticator
from courseware.courses import people
from courseware.courses.models import Role
from courseware.courses.people import Person
from tests.journeys.site import PASSWORD

KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"  # the one in RFC 6238's examples
ADDRESS = "new@example.edu"
COURSES, CONNECT = "/oidc/courses/", "/account/university/connect/"


def shown(key=KEY, later=0):
    """What an authenticator app shows, worked out from the RFC."""
    step = int(time.time() + later) // 30
    mac = hmac.digest(base64.b32decode(key), step.to_bytes(8), "sha1")
    return f"{(int.from_bytes(mac[mac[-1] % 16 :][:4]) % 2**31) % 10**6:06}"


def guarded(user):
    """Turns two-factor sign-in on, as if long ago. Returns the recovery codes."""
    recovery = two_factor.turn_on(user, KEY, shown())
    Authenticator.objects.filter(user=user).update(last_step=0)
    return recovery


def who(client):
    return get_user(client).get_username()


def with_password(username, password=PASSWORD, client=None, **more):
    client = client or Client()
    client.page = client.post("/sign-in/", {"username": username, "password": password, **more})
    return client


def second_step(client, code):
    return client.post("/sign-in/second-step/", {"code": code})


def listed(by, username="new", email=ADDRESS, role=Role.STUDENT):
    """The waiting account, and its printed code."""
    [made] = people.add_people(by, [Person(username, last_name="Family", email=email)], role)
    return made


def way_back(client, address=ADDRESS, start="/oidc/start/"):
    """Where the provider sends the browser after it has logged in there."""
    there = client.get(start)["Location"]
    answer = requests.post(there, {"who": address}, allow_redirects=False, timeout=30)
    back = urlsplit(answer.headers["Location"])
    return f"{back.path}?{back.query}"


def by_university(address=ADDRESS, client=None, start="/oidc/start/"):
    client = client or Client()
    client.page = client.get(way_back(client, address, start))
    return client
