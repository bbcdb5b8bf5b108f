"""An assistant signs in by their university, and turns on two-factor sign-in."""

from playwright.sync_api import expect

from tests.courseware.accounts.ways import ADDRESS, shown
from tests.journeys.site import Site
from tests.university import CLIENT, SECRET, University

SCENE = f"""
from courseware.courses import people
from tests.courseware import cast
from tests.courseware.accounts.ways import listed
teacher = cast.account("instructor", can_teach=True)
listed(people.create_course(teacher, "Statistics"), role="assistant")
listed(people.create_course(teacher, "Machine learning"), "another", {ADDRESS!r})
"""


def log_in(page, link, address=ADDRESS):
    page.get_by_role("link", name=link).click()
    page.get_by_label("Address").fill(address)
    page.get_by_role("button", name="Log in").click()


def heading(page, words):
    expect(page.get_by_role("heading", level=1)).to_have_text(words)


def test_the_universitys_sign_in_and_a_second_factor(tmp_path, visit, inspect):
    with University() as university:
        ours = {"ISSUER": university.url, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}
        ours |= {"LABEL": "Sign in with your campus ID", "TIMEOUT": "30"}
        with Site(tmp_path, env={f"HELDOUT_OIDC_{name}": ours[name] for name in ours}) as site:
            site.python(SCENE)
            journey(site, visit(site), inspect)
    assert "Traceback" not in site.output, site.output
    visit.excuse("403")
    visit.foreign[:] = [url for url in visit.foreign if not url.startswith(university.url)]


def journey(site, page, inspect):
    page.goto("/account/")
    inspect(page, "sign-in")
    log_in(page, "campus ID", "stranger@example.edu")
    heading(page, "No course lists you yet")
    inspect(page, "not-listed")

    page.goto("/account/")
    log_in(page, "campus ID")
    heading(page, "Are these your courses?")
    inspect(page, "your-courses")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("link", name="Turn on").click()
    heading(page, "Confirm that it is you")
    inspect(page, "confirm")
    log_in(page, "Confirm with your university")
    heading(page, "Turn on two-factor sign-in")
    inspect(page, "two-factor-on")
    assert page.get_by_alt_text("QR code").evaluate("picture => picture.naturalWidth") > 100
    key = page.locator("#key").inner_text().replace(" ", "")
    page.get_by_label("Code from").fill(shown(key))
    page.get_by_role("button", name="Turn on").click()
    heading(page, "Two-factor sign-in is on")
    inspect(page, "recovery-codes")
    recovery = page.locator("li.code").first.inner_text()

    page.get_by_role("button", name="Sign out").click()
    heading(page, "Sign in")
    page.goto("/account/")
    log_in(page, "campus ID")
    heading(page, "One more step")
    inspect(page, "second-step")
    page.keyboard.type(f"{recovery}\n")
    expect(page.get_by_text("9 left")).to_be_visible()
    inspect(page, "account")

    assert "is off for new" in site.heldout("manage", "reset_two_factor", "new")
    page.reload()
    heading(page, "Sign in")
