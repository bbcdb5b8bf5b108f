"""axe, in light and dark, and a phone's width, on every page that the site has.

Django's test client fetches the pages, and Chromium is then handed each with its headers and the
real stylesheets and scripts. HELDOUT_SCREENSHOTS names a folder for pictures.
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import get_resolver, reverse
from playwright.sync_api import sync_playwright

from courseware.gradebook import locking
from tests.courseware import cast
from tests.courseware.accounts.conftest import university  # noqa: F401
from tests.courseware.conftest import _no_broker, _small_course, world  # noqa: F401
from tests.courseware.permissions.test_permissions import scene, url_names  # noqa: F401
from tests.journeys import pages
from tests.journeys.site import ROOT
from tests.programs import program

pytestmark = pytest.mark.slow

PHONE, DESKTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 860}
END_TRANSITIONS = "document.getAnimations().forEach(a => a.transitionProperty && a.finish())"
# axe judges no contrast over a gradient, such as the shadow at a table's edge.
NO_SHADOWS = "document.querySelectorAll('.scroll').forEach(box => box.style.background = 'none')"
# These answer with a file, JSON or a redirect. Any other address must show its page below.
NOT_PAGES = """
    api_client api_schema erase_person flag hand_in healthz metrics oidc_confirm oidc_link
    oidc_start own_data_file paper person_data_file pick practice_next practice_read project_file
    pulse save sign_out start submission_file submission_progress submit task_file
    teach:announce teach:device teach:discard_draft teach:gradebook_file teach:invite
    teach:join_code teach:mark_slot teach:open_or_close teach:prepare_papers teach:project_file
    teach:regrade_submission teach:release teach:submission_file teach:take_down
    teach:transfer_file teach:trial teach:try_question
"""


def is_page(response):
    return not response.streaming and b"<html" in response.content[:200]


def name_of(response):
    match = response.wsgi_request.resolver_match
    return match.view_name if match else "unknown"


def whole_templates():
    """Those that make a page, or frame one."""
    found = {
        str(path.relative_to(folder)): path.read_text()
        for folder in ROOT.glob("courseware/*/templates")
        for path in folder.rglob("*.html")
    }
    return {name for name, text in found.items() if "{% extends" in text or "<html" in text}


def gather(scene, monkeypatch):  # noqa: F811
    scene.administrator = cast.account("administrator", is_staff=True, is_superuser=True)
    monkeypatch.setattr(locking, "AT_ONCE", 1)  # as a large class would, wait for a worker
    responses = list(pages.of_the_table(scene))
    pages.finish_the_term(scene)
    responses += pages.of_the_table(scene)
    for steps in pages.STEPS:
        with pages.undone():
            responses += steps(scene)
    responses += pages.of_signing_in(scene)  # a second factor is checked in no outer transaction
    responses += pages.of_errors(scene, monkeypatch)
    return [response for response in responses if is_page(response)]


def distinct(responses):
    """One of each address, status and shape. A page whose words alone differ is a repeat."""
    return {
        (
            "error" if each.status_code == 403 and "admin:" in name_of(each) else name_of(each),
            each.status_code,
            each.content.count(b"<"),
        ): each
        for each in responses
    }


class Screen:
    def __init__(self, browser, catalogue):
        self.catalogue = catalogue  # a script that the admin serves from a view
        self.page, self.response = browser.new_page(), None
        self.page.route("**/*", self.serve)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def serve(self, route):
        """What a script asks of the server later is left unanswered."""
        path = urlsplit(route.request.url).path
        if route.request.is_navigation_request() and self.response is None:
            route.fulfill(status=204)  # so that a page which refreshes itself stays as it is
        elif route.request.is_navigation_request():
            headers = {"Content-Type": "text/html; charset=utf-8"} | dict(self.response.headers)
            route.fulfill(body=self.response.content, headers=headers)
            self.response = None
        elif path == reverse("admin:jsi18n"):
            route.fulfill(body=self.catalogue, content_type="text/javascript")
        elif path.startswith(settings.STATIC_URL):
            route.fulfill(path=finders.find(path.removeprefix(settings.STATIC_URL)))

    def serious(self):
        options = {"resultTypes": ["violations"], "preload": False}  # it asks for wrong addresses
        found = self.page.evaluate("options => axe.run(options)", options)["violations"]
        return [
            (fault["id"], [node["html"][:200] for node in fault["nodes"][:2]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]

    def faults(self, response, name):
        page, self.response = self.page, response
        page.goto(f"http://localhost{response.wsgi_request.get_full_path()}")
        page.evaluate(Axe().axe_script)
        page.evaluate(NO_SHADOWS)
        found = []
        for scheme, size in (("light", DESKTOP), ("dark", PHONE)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            page.evaluate(END_TRANSITIONS)
            found += [(scheme, *fault) for fault in self.serious()]
            if folder := os.environ.get("HELDOUT_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{scheme}.png"), full_page=True)
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            found.append("wider than a phone")
        found, self.errors = found + self.errors, []
        return found


@pytest.mark.usefixtures("university")
def test_every_page_passes_axe_in_light_and_dark_and_fits_a_phone(scene, monkeypatch):  # noqa: F811
    responses = gather(scene, monkeypatch)
    addresses = {name for name in url_names(get_resolver().url_patterns) if name[:4] != "api:"}
    shown = {name_of(each) for each in responses}
    assert sorted(addresses - shown) == sorted(NOT_PAGES.split())
    drawn = {template.name for each in responses for template in each.templates}
    assert whole_templates() - drawn == {"privacy/export.html"}  # which a job draws
    assert {each.status_code for each in responses} >= {200, 400, 403, 404, 500, 503}

    catalogue = pages.signed_in(scene.administrator).get(reverse("admin:jsi18n")).content
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        screen = Screen(playwright.chromium.launch(executable_path=chromium), catalogue)
        named = {"-".join(map(str, key)): each for key, each in distinct(responses).items()}
        faults = {name: screen.faults(each, name) for name, each in named.items()}
    assert {name: found for name, found in faults.items() if found} == {}
