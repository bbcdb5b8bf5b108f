from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import forms
from django.http import QueryDict

from courseware.attempts.models import Slot
from courseware.exact import rounded
from courseware.marking import rubrics
from courseware.marking.models import Rubric, RubricItem, Verdict
from courseware.marking.reviews import MAX_MESSAGE
from courseware.marking.revising import Edit
from courseware.marking.verdicts import Entry

PLACES = 4
NEW_ITEMS = 3  # empty rows under a rubric


class PointsField(forms.DecimalField):
    """Cleans to a fraction. A third that is shown as 0.3333 and left alone is still a third."""

    def __init__(
        self, now: Fraction | None, most: Fraction, signed: bool = False, **options: Any
    ) -> None:
        options.setdefault("required", False)
        top = rounded(most, PLACES)
        self.exact = {top: most, -top: -most} | ({} if now is None else {rounded(now, PLACES): now})
        super().__init__(
            initial=None if now is None else f"{rounded(now, PLACES):f}",
            min_value=-top if signed else Decimal(0),
            max_value=top,
            max_digits=9,
            decimal_places=PLACES,
            widget=forms.NumberInput({"step": "any"}),
            **options,
        )

    def clean(self, value: Any) -> Fraction | None:
        typed = super().clean(value)
        return None if typed is None else self.exact.get(typed, Fraction(typed))


class CommentField(forms.CharField):
    def __init__(self, label: str, initial: str = "", rows: int = 3) -> None:
        most = max(rubrics.MAX_TEXT, len(initial))  # a question's own criteria may be longer
        widget = forms.Textarea({"rows": rows})
        super().__init__(
            label=label, initial=initial, required=False, max_length=most, widget=widget
        )

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class VerdictForm(forms.Form):
    """One open section of an answer."""

    def __init__(
        self, data: QueryDict | None, slot: Slot, rubric: Rubric, earlier: Verdict | None
    ) -> None:
        super().__init__(data, prefix=f"s{rubric.section}")
        self.rubric, self.out_of = rubric, rubrics.scale(slot, rubric.section)
        earlier = earlier or Verdict()
        self.tick_name = self.add_prefix("tick")
        sent = data.getlist(self.tick_name) if data is not None else None
        ticked = earlier.ticked if sent is None else [int(n[:18]) for n in sent if n.isdecimal()]
        self.lines = rubrics.lines(rubric, slot, ticked, self.out_of)
        self.fields["adjustment"] = PointsField(
            earlier.adjustment * self.out_of or None, self.out_of, True, label="Add or take points"
        )
        self.fields["comment"] = CommentField("Comment to the student", earlier.comment)
        self.fields["reuse"] = forms.BooleanField(
            label="Keep this comment for other answers", required=False
        )

    def entry(self) -> Entry:
        data = self.cleaned_data
        ticked = frozenset(line.id for line in self.lines if line.ticked)
        adjustment = (data["adjustment"] or 0) / self.out_of
        return Entry(ticked, adjustment, data["comment"], data["reuse"])


class RubricForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    why = forms.CharField(label="Reason", required=False, max_length=500)

    def __init__(self, data: QueryDict | None, rubric: Rubric) -> None:
        super().__init__(data, initial={"revision": rubric.revision})
        self.out_of = rubrics.scale(rubric.first_slot, rubric.section)
        # A comment that was kept after this form was drawn is not in it, and must not be removed.
        items = [i for i in rubric.items.all() if data is None or f"text-{i.id}" in data]
        blank = {f"new{n}": RubricItem(text="") for n in range(NEW_ITEMS)}
        self.items = {str(item.id): item for item in items} | blank
        for key, item in self.items.items():
            points = item.share * self.out_of if item.id else None
            self.fields[f"text-{key}"] = CommentField("Wording", item.text, rows=2)
            self.fields[f"points-{key}"] = PointsField(points, self.out_of, True, label="Points")

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"text-{key}"], self[f"points-{key}"]) for key in self.items]

    def edits(self) -> list[Edit]:
        data = self.cleaned_data
        return [
            Edit(item.id, data[f"text-{key}"], (data[f"points-{key}"] or 0) / self.out_of)
            for key, item in self.items.items()
        ]


class OverrideForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, slot: Slot) -> None:
        super().__init__(data, initial={"seen": str(slot.override)})
        self.fields["points"] = PointsField(
            slot.override,
            slot.points,
            label=f"Points, out of {rounded(slot.points, PLACES):f}",
            required=slot.override is None,
            help_text="Clear it to take the override back." * (slot.override is not None),
        )
        self.fields["why"] = forms.CharField(
            label="Reason", max_length=500, help_text="Only staff see it."
        )


class ReplyForm(forms.Form):
    reply = forms.CharField(
        label="Your reply", max_length=MAX_MESSAGE, widget=forms.Textarea({"rows": 5})
    )
