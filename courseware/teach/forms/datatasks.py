"""The forms that make a task from a spreadsheet. A column is named by its position."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils import timezone

from courseware.datatasks.models import Draft
from courseware.ui.forms import MomentField
from grader.authoring.proposing.choices import KINDS, Choices, suited_metrics, usual_metric
from grader.authoring.proposing.profile import Holds
from grader.authoring.proposing.scripts import STANDARD
from grader.contract import Kind, Split
from grader.scoring.catalogue import METRICS

MAX_PROMPT = 50_000


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Spreadsheet",
        help_text=(
            f"CSV or xlsx, up to {settings.MAX_REQUEST_BYTES // 1024**2} MB, "
            "with a header and one row for each example."
        ),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )


class SettingsForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind.value, kind.capitalize()) for kind in KINDS])
    metric = forms.ChoiceField(help_text="It decides the mark.")
    positive = forms.ChoiceField(label="Positive class", help_text="The one to find.")
    split = forms.ChoiceField(label="Which rows are hidden")
    hidden = forms.IntegerField(label="Hidden, % of all rows", min_value=1, max_value=90)
    public = forms.IntegerField(label="Public, % of hidden rows", min_value=1, max_value=90)
    seconds = forms.IntegerField(label="Seconds of CPU for a run", min_value=1, max_value=300)
    reference = forms.ChoiceField(required=False, help_text="It sets the score for full marks.")
    drop_repeats = forms.BooleanField(label="Leave out repeated rows", required=False)
    left_out = forms.MultipleChoiceField(
        label="Leave out columns", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: QueryDict | None, draft: Draft) -> None:
        super().__init__(data, auto_id="setting_%s")
        self.old, self.columns = draft.choices, draft.profile.columns
        self.target = draft.profile.column(self.old.target)
        self.labels = [label for label, _ in self.target.commonest]
        others = [(n, c) for n, c in enumerate(self.columns) if c is not self.target]
        ordered = [(n, c) for n, c in others if c.is_numeric or c.holds is Holds.DATES]
        repeating = [(n, c) for n, c in others if 2 < c.distinct < draft.profile.rows - c.gaps]
        metrics = {kind: suited_metrics(kind, self.target) for kind in KINDS}
        options: dict[str, Any] = {
            "metric": {
                kind.capitalize(): [(key, METRICS[key].label) for key in keys]
                for kind, keys in metrics.items()
            },
            "positive": list(enumerate(self.labels)),
            "split": {
                "random": "A random share",
                "By time": [(f"time-{n}", f"The latest by {c.name}") for n, c in ordered],
                "By group": [(f"group-{n}", f"Whole groups of {c.name}") for n, c in repeating],
            },
            "reference": [("", "The best")] + [(m.key, m.label) for m in STANDARD[self.old.kind]],
            "left_out": [(n, column.name) for n, column in others],
        }
        for name, choices in options.items():
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = choices
        if self.old.positive is None:
            del self.fields["positive"]
        self.initial = self._initial()

    def _initial(self) -> dict[str, Any]:
        old, at = self.old, {column.name: n for n, column in enumerate(self.columns)}
        rules = {"time": old.split.time, "group": old.split.group}
        return vars(old) | {
            "kind": old.kind.value,
            "positive": old.positive and self.labels.index(old.positive),
            "split": next((f"{rule}-{at[name]}" for rule, name in rules.items() if name), "random"),
            "hidden": round(100 * old.split.hidden),
            "public": round(100 * old.split.public),
            "seconds": round(old.seconds),
            "left_out": [at[name] for name in old.left_out],
        }

    def chosen(self) -> Choices:
        """A new kind brings its own metric and models, unless another metric was chosen too."""
        data, old = self.cleaned_data, self.old
        kind, metric = Kind(data["kind"]), data["metric"]
        if metric == old.metric and metric not in suited_metrics(kind, self.target):
            metric = usual_metric(kind, self.target)
        rule, _, position = data["split"].partition("-")
        by = {rule: self.columns[int(position)].name} if position else {}
        return replace(
            old,
            kind=kind,
            metric=metric,
            positive=self.labels[int(data["positive"])] if "positive" in data else None,
            split=Split(data["hidden"] / 100, data["public"] / 100, **by),
            left_out=tuple(self.columns[n].name for n in sorted({*map(int, data["left_out"])})),
            drop_repeats=data["drop_repeats"],
            seconds=data["seconds"],
            reference=data["reference"] if kind is old.kind else "",
        )


class PublishForm(forms.Form):
    trial = forms.IntegerField(widget=forms.HiddenInput)
    title = forms.CharField(max_length=200)
    prompt = forms.CharField(
        max_length=MAX_PROMPT,
        widget=forms.Textarea({"rows": 12}),
        help_text="In Markdown. Say where the data comes from, and what the columns mean.",
    )
    points = forms.DecimalField(min_value=0, max_value=10_000, decimal_places=2)
    closes = MomentField(required=False, help_text="Private scores are released after it closes.")
    leaderboard = forms.BooleanField(label="Show a leaderboard, with aliases", required=False)
    visible = forms.BooleanField(label="Open it to students now", required=False)

    def __init__(self, data: QueryDict | None, draft: Draft) -> None:
        stem = draft.name.rpartition(".")[0] or draft.name
        words = " ".join(stem.replace("_", " ").replace("-", " ").split())
        initial = {
            "trial": draft.trial,
            "title": words[:1].upper() + words[1:],
            "prompt": draft.outcome.texts.get("prompt.md") if draft.outcome else "",
            "points": Decimal(10),
            "visible": True,
        }
        super().__init__(data, initial=initial)

    def clean_closes(self) -> Any:
        closes = self.cleaned_data["closes"]
        if closes and closes <= timezone.now():
            raise forms.ValidationError("That time has passed.")
        return closes
