"""A class comes in from Canvas, and its marks go back."""

from playwright.sync_api import expect

from tests.courseware.rosters.steps import PHRASE, SAMPLES


def test_a_roster_is_imported_matched_and_exported(small_site, visit, inspect, tmp_path):
    roster = tmp_path / "grades.csv"
    known = '"Student, Test",104,000126,student,Section B,,,,\n'
    roster.write_text((SAMPLES / "canvas.csv").read_text() + known)
    page = visit(small_site, "instructor")
    [(course,)] = small_site.rows("SELECT id FROM courses_course WHERE title = 'A small course'")
    page.goto(f"/teach/{course}/people/")
    page.get_by_label("Roster file").set_input_files(roster)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".tile dd")).to_have_text(["4", "0", "0", "0"])
    inspect(page, "roster-preview")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Match accounts").click()
    expect(page.get_by_role("checkbox", name="Test Student")).to_be_checked()
    inspect(page, "roster-matches")
    page.get_by_role("button", name="Confirm the ticked matches").click()
    page.get_by_role("link", name="Find their row").click()
    inspect(page, "roster-merge")

    page.get_by_role("link", name="People").click()
    inspect(page, "roster-people")
    page.get_by_role("button", name="Print codes").click()
    expect(page.locator(".code")).to_have_count(3)
    inspect(page, "roster-codes")
    newcomer = visit(small_site)
    newcomer.goto("/code/")
    newcomer.get_by_label("Code").fill(page.locator(".code").first.inner_text())
    newcomer.get_by_role("button", name="Continue").click()
    expect(newcomer.get_by_text("Your username is pthird")).to_be_visible()
    inspect(newcomer, "roster-welcome")
    for box in newcomer.locator("[type=password]").all():
        box.fill(PHRASE)
    newcomer.get_by_role("button", name="Save and sign in").click()
    expect(newcomer.get_by_role("button", name="Sign out")).to_be_visible()

    page.goto(f"/teach/{course}/exports/")
    inspect(page, "roster-exports")
    page.get_by_role("link", name="Canvas").click()
    expect(page.get_by_role("link", name="Test Classmate")).to_be_visible()
    inspect(page, "roster-export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    lines = download.value.path().read_text().splitlines()
    assert sorted(line.split(",")[2] for line in lines[2:]) == ["101", "102", "103", "104"]
