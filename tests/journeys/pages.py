"""Every page of the site, as the test client receives it with real data.

The permission table gives most of them, once while work is under way and once after it is released.
The rest take some steps to reach.
"""

from contextlib import contextmanager
from copy import copy
from io import BytesIO
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from courseware.accounts import codes
from courseware.accounts.models import User
from courseware.bank.models import Task
from courseware.config.admin_site import site
from courseware.files import StoreDown
from courseware.gradebook.book import Book
from courseware.invigilation import passes
from courseware.jobs.runner import drain
from tests.courseware import cast, doing
from tests.courseware.accounts import ways
from tests.courseware.datatasks.tables import csv, customers
from tests.courseware.datatasks.test_wizard import Wizard
from tests.courseware.marking import scenes
from tests.courseware.permissions.test_permissions import TABLE

ROWS = [row for rows in TABLE.values() for row in rows if not row.name.startswith("api:")]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def of_the_table(scene):
    """Each row's answer to the least of the roles that it admits, or else to the administrator."""
    for row in ROWS:
        with undone():
            url = reverse(row.name, args=row.arguments(scene))
            drain()
            if "anonymous" in row.allowed:
                client = Client()
            else:
                roles = [role for role in ("student", "instructor") if role in row.allowed]
                client = signed_in(getattr(scene, roles[0]).user if roles else scene.administrator)
            response = getattr(client, row.method)(url, row.data)
            if response.status_code < 400:
                yield response
            if row.method == "get" and not response.streaming and "data-refresh" in response.text:
                drain()  # the page has asked a worker for its figures
                yield client.get(url)


def finish_the_term(scene):
    doing.hand_in(scene.attempt)
    doing.sit(scene.quiz, scene.classmate, {1: None, 2: "7"})
    scenes.essay(scene, scene.classmate)
    doing.submit(scene.lab, scene.student, b"raise ValueError('no model')")
    scene.submission = doing.submit(scene.lab, scene.student, cast.REFERENCE)
    doing.submit(scene.lab, scene.classmate, cast.REFERENCE)
    scenes.release(scene, scene.quiz, "marks", "keys")
    scenes.release(scene, scene.lab, "marks")
    drain()


def of_signing_in(scene):
    with undone():
        User.objects.update(is_superuser=False)
        yield Client().get(reverse("welcome", args=[codes.issue_for_first_administrator()]))
    user = scene.assistant.user
    recovery, client = ways.guarded(user), ways.with_password("assistant")
    yield client.get(reverse("second_factor"))
    ways.second_step(client, recovery[0])
    for name in ("account", "two_factor_off", "recovery_codes"):
        yield client.get(reverse(name))
    yield client.post(reverse("recovery_codes"), {"password": cast.PASSWORD, "code": recovery[1]})
    yield ways.with_password("student", "not the password").page

    yield ways.by_university("stranger@example.edu").page
    ways.listed(scene.instructor)
    ways.listed(scene.outsider, "other")
    client = ways.by_university()
    offer = client.get(reverse("oidc_courses"))
    yield offer
    client.post(
        offer.request["PATH_INFO"], {"accounts": [offer.context["found"].waiting[0].user.id]}
    )
    yield client.get(reverse("change_password"))
    client = signed_in(scene.student.user)
    ways.by_university("student@example.edu", client, reverse("oidc_link"))
    yield client.get(reverse("oidc_connect"))


def of_teaching(scene):
    client, course = signed_in(scene.instructor.user), scene.course.id
    wizard = Wizard(scene, lambda _: client, csv(customers()))
    yield client.get(wizard.columns)
    table = {"file": SimpleUploadedFile("table.csv", b"a,b\n1,2\n")}
    yield client.post(reverse("teach:new_task", args=[course]), table, follow=True)
    wizard.post(wizard.columns, target=5)
    yield client.get(wizard.trial)
    marks = {"file": SimpleUploadedFile("marks.csv", b"Username,Mark\nstudent,1\nnobody,2\n")}
    yield client.post(reverse("teach:gradebook_import", args=[course, "quiz"]), marks, follow=True)
    with undone():
        client.post(reverse("teach:prepare_papers", args=[course, "exam"]))
        drain()
        for name in ("papers", "print_papers", "print_keys", "paper_marks"):
            yield client.get(reverse(f"teach:{name}", args=[course, "exam"]))
    ways.listed(scene.instructor, "waiting", "")
    yield client.post(reverse("teach:print_codes", args=[course]))
    finals = reverse("teach:gradebook_finals", args=[course])
    lock = {"action": "lock", "scope": "everyone", "unfinished_too": "on"}
    yield client.post(finals, lock, follow=True)  # before a worker takes it


def of_being_kept_out(scene):
    client, course = signed_in(scene.student.user), scene.course.id
    with undone():
        Task.objects.update(current=None)
        yield client.get(reverse("task", args=[course, "lab", "line"]))
    exam = doing.fresh(scene.exam)
    passed = Client()
    code = passes.issue(scene.instructor, exam, scene.student, timezone.now())
    passed.post(reverse("exam_code"), {"code": code})
    yield passed.get(reverse("marks", args=[course]))


def of_own_data(scene):
    client = signed_in(scene.student.user)
    client.post(reverse("own_data"))
    drain()
    response = client.get(reverse("own_data"))
    yield response
    inside = copy(response)  # the zip's own page, which is opened from a disk with no headers
    with ZipFile(BytesIO(client.get(reverse("own_data_file")).getvalue())) as archive:
        inside.content, inside.headers = archive.read("index.html"), {}
    yield inside


def of_the_admin(scene):
    client = signed_in(scene.administrator)
    yield client.get(reverse("home"))
    yield client.get(reverse("admin:index"))
    yield client.get(reverse("admin:app_list", args=["accounts"]))
    yield client.get(reverse("admin:auth_user_password_change", args=[scene.student.user_id]))
    for model in site._registry:
        name, row = f"admin:{model._meta.app_label}_{model._meta.model_name}", model.objects.first()
        yield client.get(reverse(f"{name}_changelist"))
        yield client.get(reverse(f"{name}_change", args=[row.pk]))
        yield client.get(reverse(f"{name}_history", args=[row.pk]))
        yield client.get(reverse(f"{name}_add"))
        yield client.get(reverse(f"{name}_delete", args=[row.pk]))
    yield client.post(reverse("admin:accounts_user_add"), {"username": "student"})


def of_errors(scene, monkeypatch):
    client = signed_in(scene.student.user)
    yield client.get("/no-such-page/")
    yield Client().get("/", headers={"host": "not a host"})
    yield Client(enforce_csrf_checks=True).post(reverse("sign_in"))
    client.raise_request_exception = False
    for error in (RuntimeError("a fault"), StoreDown()):

        def fail(*_, error=error, **__):
            raise error

        with monkeypatch.context() as patched:
            patched.setattr(Book, "__init__", fail)
            yield client.get(reverse("marks", args=[scene.course.id]))


STEPS = (of_teaching, of_being_kept_out, of_own_data, of_the_admin)
