"""Installed outside the checkout, it does the same job."""

import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from tests.journeys.site import ROOT, Site

pytestmark = pytest.mark.slow


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+file://{ROOT}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demonstration_runs_and_its_keys_are_out_of_a_submissions_reach(
    source, tmp_path, visit
):
    venv.create(tmp_path / "env", with_pip=True)
    install = [tmp_path / "env/bin/pip", "install", "-q", "-c", ROOT / "constraints.txt"]
    subprocess.run([*install, source(tmp_path)], check=True)
    reference = next(tmp_path.glob("env/lib/*/site-packages/courseware/*/tasks/spam/reference.py"))
    with Site(tmp_path, "--demo", command=[tmp_path / "env/bin/heldout"]) as site:
        page = visit(site, "student", site.passwords["student"])
        page.goto("/c/1/a/spam-lab/tasks/spam/")
        page.get_by_role("button", name="Submit").click(timeout=300_000)
        expect(page.get_by_text("Provisional mark", exact=True)).to_be_visible(timeout=60_000)

        thief = f"exec(open({str(reference)!r}).read())".encode()
        upload = {"name": "thief.py", "mimeType": "text/plain", "buffer": thief}
        page.get_by_label("Or upload a file").set_input_files(upload)
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#result [data-state]")).to_have_text("Error")

        page.goto("/c/1/a/regression-metrics-quiz/")
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_role("heading", name="Question 1")).to_be_visible()
        page.close()  # or it would go on asking a site that has stopped
