"""An instructor writes, imports, assembles and schedules without leaving the browser."""

from playwright.sync_api import expect

GIFT = b"::Capital:: The capital of France? {=Paris ~Lyon}\n\n::Keyless:: Which? {~One ~Two}\n"
SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><path d="M0 0h90v30z"/></svg>'
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def write_a_question(page, inspect):
    page.get_by_role("link", name="New question").click()
    page.get_by_label("Prompt").fill(r"Which is \(\bar x\)?")
    page.get_by_text("Images", exact=True).click()
    page.get_by_label("Image file").set_input_files(
        {"name": "a.svg", "mimeType": "", "buffer": SVG}
    )
    page.get_by_label("What it shows").fill("A wedge")
    press(page, "Add the image")
    expect(page.get_by_label("Image file")).to_be_hidden()
    press(page, "Remove option 4")
    expect(page.get_by_role("group", name="Option 4")).to_have_count(0)
    for number, text in enumerate(["The mean", "The mode", "The range"]):
        page.get_by_label("Text", exact=True).nth(number).fill(text)
    page.get_by_label("Right", exact=True).first.check()
    expect(page.locator("[data-variants] .katex")).to_be_visible()
    expect(page.get_by_alt_text("A wedge")).to_be_visible()
    inspect(page, "editing-question")
    press(page, "Save")
    expect(page.get_by_text("The question was saved.")).to_be_visible()


def write_a_generator(page, inspect):
    page.get_by_role("link", name="New question").click()
    page.get_by_label("Kind").select_option("generator")
    page.get_by_label("Name").fill("Mean of four")
    expect(page.locator("[data-variants] article")).to_have_count(3)
    inspect(page, "editing-generator")
    page.get_by_label("Your code").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("1 / 0")
    expect(page.locator("[data-variants]")).to_contain_text("ZeroDivisionError")
    page.keyboard.press("Shift+Home")
    page.keyboard.press("Delete")
    press(page, "Save")
    expect(page.get_by_role("heading", name="mean-of-four")).to_be_visible()


def import_a_bank(page, inspect):
    page.get_by_role("link", name="Import and export").click()
    inspect(page, "editing-transfers")
    file = {"name": "Places.gift", "mimeType": "", "buffer": GIFT}
    page.get_by_label("Question bank").set_input_files(file)
    press(page, "Preview the import")
    expect(page.get_by_text("Keyless")).to_be_visible()
    inspect(page, "editing-import")
    press(page, "Import them")
    page.get_by_role("link", name="See the questions").click()


def assemble(page, inspect):
    inspect(page, "editing-bank")
    page.get_by_label("Tick capital").check()
    press(page, "Make an assessment of those ticked")
    page.get_by_label("Title").fill("First quiz")
    press(page, "Add a question")
    page.get_by_role("group", name="Item 2").get_by_label("Question").fill("two thirds")
    expect(page.locator("datalist option")).to_have_attribute("value", "two-thirds")
    page.get_by_role("group", name="Item 2").get_by_label("Question").fill("two-thirds")
    press(page, "Add a draw")
    page.get_by_label("Adding").check()
    inspect(page, "editing-assemble")
    press(page, "Save")
    page.get_by_role("link", name="View as a student").click()
    page.get_by_label("Paris").check()
    page.get_by_role("button", name="Check and show the key").first.click()
    expect(page.locator(".verdict")).to_have_text("Right")
    inspect(page, "editing-rehearsal")


def test_an_instructor_builds_a_quiz_in_the_browser(small_site, visit, inspect):
    page = visit(small_site, "instructor")
    page.get_by_role("link", name="A small course").click()
    teach = page.url
    for step in (write_a_question, write_a_generator, import_a_bank, assemble):
        page.goto(f"{teach}bank/")
        step(page, inspect)
    page.goto(f"{teach}units/")
    inspect(page, "editing-units")
    page.get_by_role("link", name="Sums", exact=True).click()
    inspect(page, "editing-unit")
    press(page, "Save")
    page.get_by_role("link", name="Schedule the weeks").click()
    page.get_by_label("The first unit opens").fill("2100-03-01T09:00")
    press(page, "Fill in the times")
    inspect(page, "editing-schedule")
    press(page, "Save the schedule")
    expect(page.get_by_label("Places opens")).to_have_value("2100-03-08T09:00")
