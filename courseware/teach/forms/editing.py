"""The forms that edit a question, a unit and an assessment."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from courseware.assessments.declaring import MAX_INSTRUCTIONS
from courseware.assessments.models import Purpose
from courseware.courses.models import Course
from courseware.courses.names import Alphabetic
from courseware.editing.questions import GENERATOR
from courseware.teach.forms import kinds
from courseware.teach.forms.nested import Group, Shape, Text
from grader.authoring.units import MAX_TOPICS

Topics = list[tuple[str, list[tuple[str, str]]]]  # under the title of each unit

KINDS = kinds.TITLES | {GENERATOR: "Generator (Python)"}
USES = {
    "graded": "Graded work",
    "practice": "Practice",
    "exam": "Exams only",
    "both": "Both, on separate variants",
}
ITEMS = {"question": "Question", "draw": "Draw", "task": "Model task", "criterion": "Criterion"}
FIRST_GENERATOR = """def generate(rng):
    values = [rng.randint(1, 40) for _ in range(4)]
    mean = sum(values) / 4
    return {
        "kind": "number",
        "prompt": f"What is the mean of {', '.join(map(str, values))}?",
        "answer": mean,
        "decimals": 2,
        "mistakes": [("sum for mean", sum(values), "Divide by the number of values.")],
        "explanation": f"The sum is {sum(values)}, and a quarter of that is {mean}.",
    }
"""


def topics_of(course: Course) -> Topics:
    units = course.units.filter(retired=False).values_list("title", "topics")
    return [(title, [(slug, name) for slug, name in topics]) for title, topics in units if topics]


def question_shape(topics: Topics, new: bool) -> Callable[[str], Shape]:
    def shape(kind: str) -> Shape:
        uses = [(use, text) for use, text in USES.items() if kind == GENERATOR or use != "both"]
        filing = {
            "kind": kinds.kind_menu(KINDS),
            "topic": forms.ChoiceField(label="Topic", choices=topics),
            "use": forms.ChoiceField(label="Used in", choices=uses),
        }
        if kind != GENERATOR:
            return Shape(filing | kinds.keys_of(kind))
        source = Text(
            "Code",
            initial=FIRST_GENERATOR,
            strip=False,
            widget=forms.Textarea({"class": "source", "data-code": "", "spellcheck": "false"}),
            help_text="The menus above set its TOPIC and USE. Escape, then Tab, leaves the editor.",
        )
        name = {"name": Text("Name", max_length=70, required=True)} if new else {}
        return Shape({**filing, **name, "source": source})

    return shape


def unit_shape(kind: str) -> Shape:
    slug = forms.RegexField(r"^[a-z0-9][a-z0-9-]{0,79}$", required=False, widget=forms.HiddenInput)
    topic = Shape({"title": Text("Topic", max_length=200), "slug": slug})
    return Shape(
        {
            "title": Text("Title", max_length=200, required=True),
            "number": forms.IntegerField(label="Number", min_value=0, max_value=999),
            "topics": Group("Topics", "topic", lambda _: topic, least=2, most=MAX_TOPICS),
            "note": Text("Revision note", 14, strip=False),
        }
    )


class TopicBoxes(forms.CheckboxSelectMultiple):
    """Drawn without a template for each box: a page may hold thousands."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = '<label><input type="checkbox" name="{}" value="{}" {}> {}</label>'
        groups: Any = self.choices
        ticked = [title for _, topics in groups for slug, title in topics if slug in (value or ())]
        boxes = (
            (
                unit,
                format_html_join(
                    "", box, ((name, s, "checked" * (s in (value or ())), t) for s, t in topics)
                ),
            )
            for unit, topics in groups
        )
        return format_html(
            '<details {}><summary>{}</summary><div class="boxes">{}</div></details>',
            "" if ticked else "open",
            ", ".join(ticked) or "Choose",
            format_html_join("", '<p class="label">{}</p>{}', boxes),
        )


def assessment_shape(course: Course) -> Callable[[str], Shape]:
    units = course.units.filter(retired=False).values_list("slug", "title")
    tasks = (
        course.tasks.exclude(latest=None)
        .order_by(Alphabetic("title"), "id")
        .values_list("slug", "title")
    )
    skipped = set(course.skipped_topics)
    topics = [(u, [t for t in ts if t[0] not in skipped]) for u, ts in topics_of(course)]
    finder = forms.TextInput({"list": "found", "data-find": "", "autocomplete": "off"})
    own: dict[str, dict[str, forms.Field]] = {
        "question": {"question": Text("Question", required=True, max_length=80, widget=finder)},
        "draw": {
            "topics": forms.MultipleChoiceField(label="Topics", choices=topics, widget=TopicBoxes),
            "count": forms.IntegerField(label="How many", initial=1, min_value=1, max_value=200),
        },
        "task": {"task": forms.ChoiceField(label="Model task", choices=list(tasks))},
        "criterion": {
            "criterion": Text("Criterion", required=True, max_length=200),
            "individual": forms.BooleanField(label="Marked for each member", required=False),
        },
    }

    def item(kind: str) -> Shape:
        label = "Points each" if kind == "draw" else "Points"
        points = forms.DecimalField(label=label, initial=Decimal(1), min_value=0, decimal_places=4)
        section = forms.IntegerField(label="Section", initial=1, min_value=1, max_value=20)
        hidden = forms.CharField(widget=forms.HiddenInput)
        main = {"kind": hidden, **own.get(kind, own["question"]), "points": points}
        return Shape(main | {"section": section})

    timed = Shape(
        {
            "title": Text("Section title", max_length=200, required=True),
            "minutes": forms.IntegerField(label="Minutes", min_value=1, max_value=10_000),
        }
    )
    adds = tuple((kind, f"Add a {title.lower()}") for kind, title in ITEMS.items())
    whole = Shape(
        {
            "title": Text("Title", max_length=200, required=True),
            "purpose": forms.ChoiceField(label="Purpose", choices=Purpose, initial="homework"),
            "unit": forms.ChoiceField(label="Unit", choices=[("", "None"), *units], required=False),
            "instructions": Text("Instructions", 3, max_length=MAX_INSTRUCTIONS),
            "items": Group(
                "Items",
                "item",
                item,
                "A draw gives each student different questions. A project has only criteria.",
                most=200,
                adds=adds,
            ),
            "sections": Group(
                "Timed sections",
                "section",
                lambda _: timed,
                "Optional. Each has its own time, and can't be reopened once it is left.",
                most=20,
            ),
        }
    )
    return lambda _: whole
