"""The pages outside any course: signing in, accounts, and the site administrator's."""

import secrets
from contextlib import contextmanager

import pyotp
from django.conf import settings
from django.test import override_settings
from django.urls import reverse
from django.utils import timezone
from term_timing import Browser, Visit, cost, run_jobs

from courseware.accounts import codes, two_factor
from courseware.accounts.models import User
from courseware.accounts.provider import provider
from courseware.attempts.models import Attempt
from courseware.config.admin_site import site
from courseware.courses import people
from courseware.privacy import erasing, exporting
from courseware.privacy.models import Export
from tests import university
from tests.courseware import cast
from tests.courseware.accounts import ways


@contextmanager
def with_a_university():
    """An OpenID Connect provider on loopback, and the site's other optional parts."""
    with (
        university.University() as running,
        override_settings(
            OIDC_ISSUER=running.url,
            OIDC_CLIENT_ID=university.CLIENT,
            OIDC_CLIENT_SECRET=university.SECRET,
            METRICS_TOKEN=secrets.token_hex(),
            EMAIL_ENABLED=True,  # a job that would send some is undone with its request
        ),
    ):
        provider.cache_clear()
        yield


def _account(**rights):
    return cast.account(f"account-{secrets.token_hex(4)}", **rights)


def _stop_timing():
    """Nobody is erased while an exam is under way."""
    running = list(Attempt.objects.filter(handed_in=None, timed=True).values_list("id", flat=True))
    Attempt.objects.filter(id__in=running).update(timed=False)
    return running


@contextmanager
def nobody_timed():
    running = _stop_timing()
    yield
    Attempt.objects.filter(id__in=running).update(timed=True)


def _personal_data(administrator, user, jobs):
    Export.objects.all().delete()
    for whole in (False, True):
        exporting.order(user, whole, timezone.now())
        jobs[f"a person's data, {'whole' if whole else 'as released'}"] = cost(run_jobs)
    with nobody_timed():
        erasure = erasing.order(_account())
        jobs["erasing an account without work"] = cost(run_jobs)
    yield Visit(administrator, "erasure", [erasure.id])
    yield Visit(administrator, "personal_data")
    for name in ("person_data", "person_data_file"):
        yield Visit(administrator, name, [user.id])
    form = {"username": user.username}
    yield Visit(administrator, "erase_person", [user.id], form, before=_stop_timing)


def _administration(browser):
    yield Visit(Browser(authorization=f"Bearer {settings.METRICS_TOKEN}"), "metrics")
    yield Visit(browser, "status")
    yield Visit(browser, "admin:index")
    for model in site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield Visit(browser, f"{name}_changelist")
        if row := model.objects.first():
            yield Visit(browser, f"{name}_change", [row.pk])


def _second_factor():
    user, secret = _account(can_teach=True), two_factor.new_secret()
    yield Visit(Browser(_account(can_teach=True)), "two_factor_on")
    recovery = two_factor.turn_on(user, secret, pyotp.TOTP(secret).now())
    held, passed = Browser(User.objects.get(id=user.id)), Browser(User.objects.get(id=user.id))
    passed.post(reverse("second_factor"), {"code": recovery[0]}, 302)
    yield Visit(held, "second_factor")
    for name in ("two_factor_off", "recovery_codes"):
        yield Visit(passed, name)


def _university(member):
    arriving = Browser()

    def code():
        return "?" + ways.way_back(arriving.client, "nobody@example.org").partition("?")[2]

    for name in ("oidc_start", "oidc_confirm", "oidc_link"):
        yield Visit(member, name, form={}, method="GET")
    for name in ("oidc_courses", "oidc_connect"):
        yield Visit(member, name)
    yield Visit(Browser(_account()), "oidc_disconnect")
    # The whole site is searched for this address before it is turned away.
    yield Visit(arriving, "oidc_return", form={}, method="GET", query=code, status=403)


def visits(teacher, student, jobs):
    stranger, member, leaver = Browser(), Browser(student.user), Browser()
    people.set_join_code(teacher, True)
    for name in ("healthz", "sign_in", "enter_code", "exam_code", "reset_password"):
        yield Visit(stranger, name)
    for name in ("api_reference", "api_schema", "api_client"):
        yield Visit(stranger, name)
    yield Visit(stranger, "welcome", codes.issue([student.user]))
    yield Visit(stranger, "join", [teacher.course.join_code])
    for name in ("home", "account", "own_email", "change_password", "api_tokens"):
        yield Visit(member, name)
    for name in ("own_data", "own_data_file"):
        yield Visit(member, name)
    yield Visit(leaver, "sign_out", form={}, before=lambda: leaver.client.force_login(student.user))
    yield Visit(Browser(teacher.user), "course_status", [teacher.course_id])
    administrator = Browser(_account(is_staff=True, is_superuser=True))
    yield from _second_factor()
    yield from _university(member)
    yield from _personal_data(administrator, student.user, jobs)
    yield from _administration(administrator)
