"""The marking scheme's editor. Its rules are the course folder's: both end in a `Scheme`."""

from decimal import Decimal
from typing import Any, get_args

from django import forms
from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from courseware.courses.models import Course, Enrolment
from courseware.gradebook import arranging
from courseware.gradebook.columns import Column, columns_of, is_uncounted
from courseware.gradebook.models import HandColumn
from courseware.refusal import Refused
from courseware.teach.forms.widgets import LongSelect
from grader.authoring.scheme import (
    MAX_CATEGORIES,
    MAX_LABELS,
    Category,
    Graded,
    Rounding,
    Scheme,
    plain,
)

UNCOUNTED = "uncounted"


def _amount(label: str, help_text: str = "", places: int = 4, **more: Any) -> forms.DecimalField:
    more = {"required": False, "min_value": Decimal("0.01"), "max_value": Decimal(10_000), **more}
    widget = forms.NumberInput({"step": "any"})
    return forms.DecimalField(
        label=label, help_text=help_text, decimal_places=places, widget=widget, **more
    )


class CategoryForm(forms.Form):
    title = forms.CharField(max_length=60)
    points = _amount("Worth, in points", "Blank: the points of its work.")
    weight = _amount("Or a weight")
    purposes = forms.MultipleChoiceField(
        label="Takes in every",
        choices=[(purpose, purpose.capitalize()) for purpose in get_args(Graded)],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    drop_lowest = forms.IntegerField(
        label="Marks to drop", min_value=0, max_value=100, required=False
    )
    cap = _amount("Gives at most")
    pass_at = _amount("Points needed to pass")
    equal = forms.BooleanField(label="Each piece counts the same", required=False)
    bonus = forms.BooleanField(label="It is a bonus", required=False)


class LabelForm(forms.Form):
    at = _amount("From", required=True, min_value=Decimal(0))
    label = forms.CharField(max_length=60)


class FinalForm(forms.Form):
    out_of = _amount("Weights add up to", "Only where categories have weights.", required=True)
    round_to = _amount("Round to", "1 gives whole marks.", 2, required=True, max_value=Decimal(100))
    rounding = forms.ChoiceField(choices=[(way, way.capitalize()) for way in get_args(Rounding)])
    cap = _amount("Cap", places=2)
    pass_at = _amount("Pass from", "Judged on the rounded total.")
    fail_label = forms.CharField(label="Label for a fail", max_length=60)
    revision = forms.CharField(widget=forms.HiddenInput)


def _formset(form: type[forms.Form], most: int, extra: int) -> Any:
    return forms.formset_factory(
        form,
        extra=extra,
        max_num=most,
        absolute_max=most,
        validate_max=True,
        can_delete=True,
        can_delete_extra=False,
    )


def _given(data: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in data.items() if v is not None and k not in ("DELETE", "revision")}


def _checked[Model: BaseModel](model: type[Model], data: dict[str, Any], place: str = "") -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Refused(f"The scheme was not saved{place}: {cause}.") from error


class SchemeEditor:
    """A column's place is a category's position on the page, so renaming one keeps its work."""

    def __init__(self, data: QueryDict | None, course: Course) -> None:
        self.scheme = scheme = Scheme.model_validate(course.scheme)
        initial = plain(scheme.model_dump())
        self.final = FinalForm(data, initial=initial | {"revision": arranging.revision(course)})
        self.categories = _formset(CategoryForm, MAX_CATEGORIES, 1)(
            data, initial=initial["categories"], prefix="category"
        )
        self.labels = _formset(LabelForm, MAX_LABELS, 3)(
            data, initial=initial["labels"], prefix="label"
        )
        self.columns = columns_of(course)
        self.places = forms.Form(data, prefix="place")
        titles = [*(category.title for category in scheme.categories), "The new category"]
        for column in self.columns:
            unplaced = "No category" if column.is_hand_entered else "By its purpose"
            first = ("", unplaced if scheme.categories else "The total")
            self.places.fields[column.key] = forms.ChoiceField(
                widget=LongSelect,
                label=column.title,
                choices=[first, *enumerate(titles), (UNCOUNTED, "Left out of the total")],
                initial=self._place(column),
                required=False,
            )

    def _place(self, column: Column) -> int | str:
        source = column.source
        if is_uncounted(self.scheme, column):
            return UNCOUNTED
        for place, category in enumerate(self.scheme.categories):
            by_hand = isinstance(source, HandColumn) and source.category == category.title
            if by_hand or column.key in category.assessments:
                return place
        return ""

    def is_valid(self) -> bool:
        if self.final.is_bound and self.final["revision"].data != self.final.initial["revision"]:
            self.final.add_error(None, arranging.STALE)
        parts = (self.final, self.categories, self.labels, self.places)
        return sum(not part.is_valid() for part in parts) == 0

    def save(self, by: Enrolment) -> None:
        chosen = self.places.cleaned_data

        def slugs(place: str) -> list[str]:
            return [c.key for c in self.columns if chosen[c.key] == place and not c.is_hand_entered]

        def kept(formset: Any) -> dict[str, dict[str, Any]]:
            filled = enumerate(form.cleaned_data for form in formset)
            return {str(n): _given(data) for n, data in filled if data and not data.get("DELETE")}

        categories = {
            place: _checked(Category, data | {"assessments": slugs(place)}, f" ({data['title']})")
            for place, data in kept(self.categories).items()
        }
        declared = _given(self.final.cleaned_data) | {
            "categories": list(categories.values()),
            "labels": sorted(kept(self.labels).values(), key=lambda label: label["at"]),
            "uncounted": slugs(UNCOUNTED),
        }
        titles: dict[str, str | None] = {place: c.title for place, c in categories.items()}
        titles[UNCOUNTED] = None
        by_hand = [column for column in self.columns if column.is_hand_entered]
        places = {column.source.id: titles.get(chosen[column.key], "") for column in by_hand}
        scheme = _checked(Scheme, declared)
        arranging.save_scheme(by, scheme, places, self.final.cleaned_data["revision"])
