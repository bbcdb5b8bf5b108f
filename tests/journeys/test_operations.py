"""An administrator watches a real site, reads its log, and erases a student from it."""

import re
import subprocess
import zipfile

import pytest
import requests
from playwright.sync_api import expect

from tests.journeys.site import Site, eventually

TOKEN, CANARY = "a-token-for-this-journey", "zqcanary"
SCENE = f"""
from tests.courseware import cast
world = cast.create()
cast.enrol(world.course, "{CANARY}")
cast.account("administrator", is_superuser=True, is_staff=True)
"""
WORK = f"""
from courseware.assessments.models import Assessment
from courseware.courses.models import Enrolment
from courseware.jobs.models import Job
from tests.courseware import cast, doing
me, get = Enrolment.objects.get(user__username="{CANARY}"), Assessment.objects.get
doing.sit(get(slug="exam"), me, {{4: "{CANARY} " * 500}})
doing.submit(get(slug="lab"), me, cast.REFERENCE + b"# {CANARY}", grade=False)
# Both fail on a value, which the exception's message repeats.
details = {{"source": "secret-answer", "days": 0}}
Job.objects.create(kind="copy_course", subject=me.course_id, priority=2, tries=3, details=details)
Assessment.objects.filter(slug="quiz").update(rules={{"attempts": "secret-answer"}})
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    env = {"HELDOUT_METRICS_TOKEN": TOKEN, "HELDOUT_LOG_LEVEL": "debug"}
    with Site(tmp_path_factory.mktemp("site"), env=env) as running:
        running.python(SCENE)
        running.wait_until_idle()
        running.python(WORK)
        running.wait_until_idle()
        yield running


def test_the_log_tells_of_failures_but_holds_no_secret_or_answer(site, visit):
    page = visit(site, "student")
    assert page.request.get("/c/1/a/quiz/?token=secret-query").status == 500
    for path in ("welcome/secret-code/", "secret-path%0Aforged", "oidc/return/?code=secret-oidc"):
        requests.get(f"{site.url}/{path}", headers={"Authorization": "Bearer secret-bearer"})
    site.python(
        "from courseware.assessments.models import Assessment as A\n"
        "A.objects.filter(slug='quiz').update(rules={})"
    )
    log = site.output
    assert "secret-" not in log
    assert "500 for GET /c/<int:course>/a/<slug:slug>/ course=1" in log
    assert "1 validation error for Policy" in log
    assert re.search(r"Job \d+ \(copy_course\) failed", log)

    def counted():
        text = requests.get(
            f"{site.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}
        ).text
        return 'heldout_requests_total{status="500",view="assessment"} 1.0' in text

    eventually(counted, 60)


def test_an_administrator_reads_the_status_and_erases_a_student(site, visit, inspect, tmp_path):
    page = visit(site, "administrator")
    page.get_by_role("link", name="Status").click()
    expect(page.get_by_text("Sandbox works")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("1 job failed in the last hour")).to_be_visible()
    assert "secret-" not in page.content()
    page.get_by_text("Waits as numbers").click()
    page.get_by_role("heading", level=1).click()
    page.locator("#waits figure").evaluate("figure => figure.id = 'stale'")
    expect(page.locator("#stale")).to_have_count(0)  # it has been refreshed
    expect(page.get_by_role("columnheader", name="Minutes ago")).to_be_visible()
    inspect(page, "status")
    teacher = visit(site, "instructor")
    teacher.goto("/status/c/1/")
    inspect(teacher, "course-status")
    teacher.goto("/account/data/")
    inspect(teacher, "own-data")

    site.heldout("person", CANARY.upper(), "--export", tmp_path / "copy.zip")
    assert CANARY.encode() in zipfile.ZipFile(tmp_path / "copy.zip").read("data.json")
    astray = tmp_path / "no-folder" / "copy.zip"
    command = [*site.command, "person", CANARY, "--export", astray]
    refused = subprocess.run(command, env=site.env, text=True, capture_output=True)
    assert refused.stderr.endswith(f"heldout: {astray}: No such file or directory.\n")
    command = [*site.command, "person", CANARY, "--erase"]
    asked = subprocess.run(command, env=site.env, text=True, input="", capture_output=True)
    assert (asked.returncode, "1  Submissions" in asked.stdout) == (1, True)

    page.get_by_role("link", name="Personal data").click()
    inspect(page, "personal-data")
    page.get_by_role("link", name=f"Test {CANARY}").click()
    page.get_by_role("button", name="Make a copy").click()
    expect(page.get_by_role("link", name="Download the zip")).to_be_visible()
    inspect(page, "person-data")
    page.get_by_label("Type their username").fill(CANARY)
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("They were erased")).to_be_visible()
    inspect(page, "erasure")
    stored = [*site.data.glob("heldout.sqlite3*"), *site.data.glob("files/*/*")]
    assert [path for path in stored if CANARY.encode() in path.read_bytes().lower()] == []
    assert site.rows("SELECT id FROM grading_submission") == []
    assert "Erased." in site.heldout("person", "classmate", "--erase", "--yes")
