"""Sending a page's form back as a browser would."""

from html.parser import HTMLParser

from django.urls import reverse

from courseware.editing import questions


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.data, self.name, self.text = {}, None, None

    def handle_starttag(self, tag, attributes):
        held = dict(attributes)
        if tag == "input" and "name" in held and held.get("type") != "file":
            if held.get("type") != "checkbox":
                self.data.setdefault(held["name"], []).append(held.get("value") or "")
            elif "checked" in held:
                self.data.setdefault(held["name"], []).append(held.get("value", "on"))
        elif tag in ("select", "textarea"):
            self.name, self.text = held["name"], "" if tag == "textarea" else None
        elif tag == "option" and ("selected" in held or self.name not in self.data):
            self.data[self.name] = [held["value"]]

    def handle_data(self, data):
        if self.text is not None:
            self.text += data

    def handle_endtag(self, tag):
        if tag == "textarea":
            self.data[self.name] = [
                "\r\n".join(self.text.removeprefix("\n").replace("\r", "").split("\n"))
            ]
            self.text = None


def fields(response):
    parser = _Fields()
    parser.feed(response.text)
    return parser.data


def url(world, name, *more):
    return reverse(f"teach:{name}", args=[world.course.id, *more])


def send(client, address, changes=None, page=None):
    """Open the page, unless it is given, change some fields, and send it."""
    return client.post(address, fields(page or client.get(address)) | (changes or {}))


def content(course, slug):
    return course.questions.get(slug=slug).latest.content


def edit(world, slug, **changes):
    row = world.course.questions.get(slug=slug)
    old = row.latest
    seen = questions.stamp(row)
    questions.save(world.instructor, slug, seen, old.topic, old.use, old.content | changes)


def write(world, prompt, topic="baselines", use="graded"):
    made = {"kind": "true-false", "prompt": prompt, "answer": True}
    return questions.save(world.instructor, "", "", topic, use, made)
