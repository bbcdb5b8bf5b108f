"""The demonstration's simulated class gives every analysis page something to show."""

import pytest
from playwright.sync_api import expect

from tests.journeys import stocked
from tests.journeys.site import eventually

WORK = """SELECT count(*) FROM {} AS w JOIN courses_enrolment AS e ON e.id = w.student_id
    JOIN accounts_user AS u ON u.id = e.user_id WHERE username = 'student'"""
AGAIN = """
from courseware.analysis.simulated import term
from courseware.jobs.models import Job
Job.objects.filter(kind__in=[term.ENROL, term.STUDY]).update(
    finished=None, state="waiting", free_at="2000-01-01T00:00Z"
)
"""
TABLES = ("attempts_attempt", "attempts_practiceanswer", "grading_submission")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with stocked.demonstration(tmp_path_factory) as running:
        yield running


def test_the_simulated_class_cannot_sign_in_and_leaves_the_visitor_a_clean_start(site):
    accounts = "SELECT last_name, is_active, substr(password, 1, 1) FROM accounts_user"
    simulated = site.rows(f"{accounts} WHERE first_name = 'Simulated' ORDER BY last_name")
    assert simulated == [(f"{number:02}", 0, "!") for number in range(1, 25)]
    assert site.rows("SELECT id FROM attempts_attempt WHERE handed_in IS NULL") == []
    assert [site.rows(WORK.format(table)) for table in TABLES] == [[(0,)]] * 3
    statuses = {status for (status,) in site.rows("SELECT status FROM grading_result")}
    assert statuses == {"scored", "error", "invalid"}


def test_an_instructor_finds_what_to_teach_next(site, visit, inspect):
    page = visit(site, "instructor", site.passwords["instructor"])

    def look(name):
        expect(page.get_by_role("button", name="Update")).to_be_visible(timeout=120_000)
        inspect(page, name)

    page.goto("/teach/1/a/data-science-quiz/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Closed")
    page.get_by_role("link", name="See the analysis").click()
    look("analysis")
    regrade = page.locator("a[href$='/regrade/ml-project-ends-at-launch/']")
    regrade.click()
    expect(page.get_by_role("button", name="Make it the key")).to_be_visible()

    page.goto("/teach/1/insights/")
    look("insights")
    page.get_by_role("link", name="See all").click()
    expect(page.get_by_role("listitem").filter(has_text="Simulated 02")).to_contain_text("Missed 3")
    inspect(page, "behind")
    page.go_back()
    page.get_by_role("link", name="See the mastery heat map").click()
    page.get_by_role("link", name="Regression metrics").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Regression metrics")
    look("mastery")

    page.goto("/teach/1/insights/")
    page.get_by_role("link", name="Taxi fares").click()
    look("task-insights")
    expect(page.get_by_role("link", name="KeyError: 'distance'")).to_be_visible()
    expect(page.get_by_text("% alike")).to_have_count(1)
    page.get_by_role("link", name="Simulated 09 and Simulated 21").or_(
        page.get_by_role("link", name="Simulated 21 and Simulated 09")
    ).click()
    expect(page.locator("mark", has_text='["night"]')).to_have_count(2)
    inspect(page, "compare")
    page.goto("/teach/1/a/taxi-fare-lab/")
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.get_by_text("Simulated 24").first).to_be_visible()


def test_playing_the_class_again_doubles_nothing(site):
    def counts():
        return [site.rows(f"SELECT count(*) FROM {t}") for t in (*TABLES, "courses_enrolment")]

    before = counts()
    site.python(AGAIN)
    eventually(lambda: not site.rows(stocked.PLAYING), 300)
    assert counts() == before
