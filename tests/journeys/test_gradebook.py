"""An instructor sets a scheme, types and imports marks, and releases finals; a student looks."""

from playwright.sync_api import expect


def test_from_a_scheme_to_a_released_final_mark(small_site, visit, inspect):
    page = visit(small_site, "instructor")
    [(course,)] = small_site.rows("SELECT id FROM courses_course WHERE title = 'A small course'")
    gradebook = f"/teach/{course}/gradebook/"

    page.goto(gradebook)
    page.get_by_role("link", name="Marking scheme").click()
    page.locator("#id_category-0-title").fill("Exam")
    page.locator("#id_category-0-points").fill("30")
    page.get_by_role("checkbox", name="Exam").check()
    page.get_by_label("Round to").fill("1")
    page.get_by_label("Pass from").fill("18")
    page.get_by_role("button", name="Save the scheme").click()
    expect(page.get_by_text("In no category")).to_contain_text("Sums quiz, Line lab")
    page.get_by_text("Add a category").click()
    page.locator("#id_category-1-title").fill("Term")
    page.locator("#id_category-1-points").fill("3")
    page.locator("#id_category-1-drop_lowest").fill("1")
    page.locator("#id_category-1-bonus").check()
    page.get_by_role("checkbox", name="Homework").last.check()
    page.get_by_role("button", name="Save the scheme").click()
    expect(page.get_by_text("Term: a bonus of up to 3")).to_be_visible()
    inspect(page, "gradebook-scheme")

    page.goto(gradebook)
    page.get_by_role("link", name="Add a column").click()
    page.get_by_label("Title").fill("Oral")
    page.get_by_label("Out of").fill("10")
    page.get_by_label("Counts in").select_option("Exam")
    page.get_by_label("Students see").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Import a file").click()
    content = b"Username;Mark\nstudent;8,5\nclassmate;3\nvisitor;5\n"
    file = {"name": "oral.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    inspect(page, "gradebook-import")
    page.get_by_label("Leave out the rows").check()
    page.get_by_role("button", name="Save 2 marks").click()
    expect(page.get_by_label("Test Student")).to_have_value("8.5")

    page.goto(gradebook)
    page.get_by_role("link", name="Sums exam").click()
    page.get_by_label("Test Classmate").focus()
    page.keyboard.type("m\n70\nSat on paper\n")
    expect(page.get_by_label("Test Student")).to_be_focused()
    inspect(page, "gradebook-grid")
    page.get_by_label("Test Student").fill("7")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Saved 2 marks.")).to_be_visible()

    page.goto(gradebook)
    inspect(page, "gradebook")
    page.get_by_role("link", name="Final marks").click()
    page.get_by_role("button", name="Lock", exact=True).click()
    page.get_by_role("checkbox", name="Test Student").check()
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_text("2 locked and 1 released")).to_be_visible()
    inspect(page, "gradebook-finals")

    student = visit(small_site, "student")
    student.goto(f"/c/{course}/marks/")
    expect(student.locator(".tile").first).to_contain_text("23 of 30 · Pass")  # 30 × 15.5/20
    inspect(student, "marks")
