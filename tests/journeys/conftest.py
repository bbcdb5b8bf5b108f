"""Fixtures for journeys through a real site in a real browser."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.journeys import stocked
from tests.journeys.site import PASSWORD
from tests.programs import program
from tests.servers import ON_CLUSTER

expect.set_options(timeout=30_000)
# Chromium's engine without its windows takes far less CPU. On a cluster, the whole browser runs.
SHELL = [] if ON_CLUSTER else ["chromium-headless-shell"]


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, Django refuses queries in this thread."""
    chromium = program(*SHELL, "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Visitors:
    """Opens a browser profile for each person, and notes console errors and foreign requests."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts, self.errors, self.foreign = [], [], []

    def __call__(self, site, username=None, password=PASSWORD, **options):
        options = {"base_url": site.url, "viewport": {"width": 1280, "height": 860}} | options
        context = self.browser.new_context(**options)
        self.contexts.append(context)
        home = urlsplit(options["base_url"]).netloc
        context.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        context.on("dialog", lambda dialog: dialog.accept())
        context.on(
            "request",
            lambda r: urlsplit(r.url).netloc not in ("", home) and self.foreign.append(r.url),
        )
        page = context.new_page()
        if username:
            sign_in(page, username, password)
        return page

    def excuse(self, *words):
        """Forget the console errors that the test caused on purpose."""
        self.errors[:] = [error for error in self.errors if not any(w in error for w in words)]


def sign_in(page, username, password=PASSWORD):
    page.goto("/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "sign-in" not in url)


@pytest.fixture
def visit(browser):
    visitors = Visitors(browser)
    yield visitors
    for context in visitors.contexts:
        context.close()
    assert visitors.errors == []
    assert visitors.foreign == []


@pytest.fixture
def inspect():
    """Checks a page for serious accessibility faults, and that it fits a phone.

    With HELDOUT_SCREENSHOTS set to a folder, it also leaves pictures there.
    """

    def check(page, name):
        page.wait_for_load_state()
        found = Axe().run(page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        folder, size = os.environ.get("HELDOUT_SCREENSHOTS"), page.viewport_size
        if folder:
            page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
        page.set_viewport_size({"width": 375, "height": 740})
        if folder:
            page.screenshot(path=Path(folder, f"{name}-phone.png"), full_page=True)
        width = page.evaluate("document.documentElement.scrollWidth")
        page.set_viewport_size(size)
        assert [(f["id"], [node["html"] for node in f["nodes"]][:3]) for f in serious] == []
        assert width <= 375, f"{name} is wider than a phone"

    return check


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    """A running site with the small course and the cast of tests/courseware/cast.py."""
    with stocked.small_course(tmp_path_factory) as site:
        yield site
