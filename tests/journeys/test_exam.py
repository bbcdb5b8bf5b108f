"""Sitting an exam in a real browser while things go wrong."""

import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from tests.journeys.conftest import sign_in
from tests.journeys.site import eventually

NETWORK = ("ERR_INTERNET_DISCONNECTED", "ERR_FAILED")
CANDIDATES = 8
_numbers = itertools.count()


@pytest.fixture(scope="module")
def site(small_site):
    small_site.python(f"""
from courseware.courses.models import Course
from tests.courseware import cast
for n in range({CANDIDATES}):
    cast.enrol(Course.objects.get(id=1), f"candidate{{n}}")
""")
    return small_site


class Sitter:
    def __init__(self, site, visit, before=lambda page: None):
        self.site, self.username = site, f"candidate{next(_numbers)}"
        self.page = page = visit(site)
        before(page)
        sign_in(page, self.username)
        page.goto("/c/1/a/exam/")
        with page.expect_response("**/paper/"):
            page.get_by_role("button", name="Start").click()
            page.wait_for_url("**/attempts/*/1/")
            self.attempt = int(page.url.split("/")[-3])
            self.go(2)
        self.status = page.locator("#save-status")

    def go(self, position, page=None):
        page = page or self.page
        page.locator(".navigator a").nth(position - 1).click()
        expect(page.locator("form:visible h1")).to_contain_text(f"Question {position}")

    def field(self, page=None):
        return (page or self.page).locator("form:visible .entry :is(input, textarea)")

    def stored(self, position):
        query = "SELECT raw FROM attempts_slot WHERE attempt_id = ? AND position = ?"
        return "".join(json.loads(self.site.rows(query, self.attempt, position)[0][0]).values())

    def end_in(self, seconds):
        self.site.python(f"""
from django.utils import timezone
from courseware.attempts.models import Attempt
from courseware.attempts.timing import add_time
mine, now = Attempt.objects.filter(id={self.attempt}), timezone.now()
add_time(mine, {seconds} - (mine.get().deadline - now).total_seconds(), now, "a shorter test")
""")


def test_offline_answers_wait_in_the_browser_and_go_when_the_network_returns(site, visit, inspect):
    sitter = Sitter(site, visit)
    page = sitter.page
    expect(page.locator("form:visible .katex").first).to_be_visible()
    page.context.set_offline(True)
    sitter.field().fill("2/3")
    sitter.go(4)
    sitter.field().fill("An essay, and nobody pressed save.")
    expect(sitter.status).to_have_text("Not saved yet")
    expect(page.get_by_text("your answers wait in this browser and go")).to_be_visible()
    page.get_by_role("link", name="Review and hand in").click()
    assert (sitter.stored(2), sitter.stored(4)) == ("", "")
    inspect(page, "exam-offline")

    page.context.set_offline(False)
    expect(sitter.status).to_have_text("Saved")
    assert (sitter.stored(2), sitter.stored(4)) == ("2/3", "An essay, and nobody pressed save.")
    sitter.go(2)
    expect(page.get_by_text("Read as 0.666667")).to_be_visible()
    page.locator("form:visible").get_by_label("Flag for review").check()
    eventually(lambda: site.rows("SELECT 1 FROM attempts_slot WHERE flagged"))
    page.get_by_role("link", name="Review and hand in").click()
    expect(page.get_by_text("Flagged")).to_be_visible()
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("main code")).to_have_text(re.compile(r"^\w{4}-\w{4}-\w{4}$"))
    expect(page.get_by_text("once everyone has finished")).to_be_visible()
    visit.excuse(*NETWORK)


def test_an_answer_that_never_left_a_closed_tab_is_sent_by_the_next(site, visit):
    sitter = Sitter(site, visit)
    context, url = sitter.page.context, sitter.page.url
    context.set_offline(True)
    sitter.field().fill("0.25")
    expect(sitter.status).to_have_text("Not saved yet")
    sitter.page.close()
    assert sitter.stored(2) == ""

    context.set_offline(False)
    reopened = context.new_page()
    reopened.goto(url)
    expect(sitter.field(reopened)).to_have_value("0.25")
    eventually(lambda: sitter.stored(2) == "0.25")
    expect(reopened.locator(".navigator [data-state=complete]")).to_have_count(1)
    sitter.field(reopened).fill("0.75")
    eventually(lambda: sitter.stored(2) == "0.75")
    visit.excuse(*NETWORK)


def test_a_second_tab_asks_before_it_replaces_a_newer_answer(site, visit):
    sitter = Sitter(site, visit)
    second = sitter.page.context.new_page()
    second.goto(sitter.page.url)
    sitter.field().fill("0.1")
    eventually(lambda: sitter.stored(2) == "0.1")
    sitter.field(second).fill("0.2")
    expect(second.locator("#save-status")).to_have_text("Choose an answer")
    assert sitter.stored(2) == "0.1"
    sitter.go(3, second)
    second.get_by_role("link", name="Review and hand in").click()  # leads back to the choice
    second.get_by_role("button", name="The one shown here").click()
    eventually(lambda: sitter.stored(2) == "0.2")

    sitter.field().fill("0.3")
    sitter.page.get_by_role("button", name="The other one").click()
    expect(sitter.field()).to_have_value("0.2")
    expect(sitter.status).to_have_text("Saved")
    assert sitter.stored(2) == "0.2"


def test_a_wrong_clock_changes_nothing_and_another_computer_resumes_the_paper(site, visit):
    sitter = Sitter(site, visit, lambda page: page.clock.set_fixed_time("2031-01-01T00:00:00Z"))
    about_an_hour = re.compile(r"^(1:00:00|5[89]:\d\d) left")
    expect(sitter.page.get_by_role("timer")).to_have_text(about_an_hour)
    sitter.field().fill("0.667")
    eventually(lambda: sitter.stored(2) == "0.667")

    elsewhere = visit(site, sitter.username, timezone_id="Asia/Tokyo")
    elsewhere.goto(sitter.page.url)
    expect(sitter.field(elsewhere)).to_have_value("0.667")
    expect(elsewhere.get_by_role("timer")).to_have_text(about_an_hour)


def test_answers_wait_out_an_expired_sign_in(site, visit):
    sitter = Sitter(site, visit)
    sitter.page.context.clear_cookies(name="sessionid")
    sitter.field().fill("0.5")
    with sitter.page.context.expect_page() as opened:
        sitter.page.get_by_role("link", name="Sign in again").click()
    sign_in(opened.value, sitter.username)
    expect(sitter.status).to_have_text("Saved")
    assert sitter.stored(2) == "0.5"


def test_at_expiry_what_was_saved_is_marked_with_or_without_the_browser(site, visit):
    gone, present, cut_off = (Sitter(site, visit) for _ in range(3))
    for sitter in (gone, present, cut_off):
        sitter.field().fill("0.667")
        eventually(lambda sitter=sitter: sitter.stored(2))
    gone.page.close()
    cut_off.page.context.set_offline(True)
    cut_off.field().fill("0.9")
    for sitter in (cut_off, gone, present):
        sitter.end_in(2)
    present.page.reload()
    expect(present.page.get_by_role("heading", name="Time ran out")).to_be_visible()

    cut_off.page.context.set_offline(False)
    expect(cut_off.page.get_by_text("reached the server after your time")).to_be_visible()
    marked = "SELECT share FROM attempts_attempt WHERE id = ? AND ending = 'expiry'"
    for sitter in (gone, present, cut_off):
        assert eventually(lambda sitter=sitter: site.rows(marked, sitter.attempt)) == [("1/10",)]
    visit.excuse(*NETWORK)
