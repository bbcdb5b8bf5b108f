from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from courseware.bank.models import TaskVersion
from courseware.regrading import task_files
from courseware.regrading.deciding import MAX_REASON
from grader.contract import Kind
from grader.questions.limits import MAX_MARKDOWN
from grader.scoring.catalogue import METRICS

MAX_CODE = 200_000  # characters
REFERENCE = "reference.py"
TABLES = {"data": "New data", "train": "New training data", "hidden": "New hidden data"}


class KeyForm(forms.Form):
    """Goes with the question's own fields."""

    base = forms.IntegerField(widget=forms.HiddenInput)
    seed = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**63)
    explanation = forms.CharField(
        label="New explanation",
        help_text="Leave it empty to keep the one that the question has.",
        required=False,
        max_length=MAX_MARKDOWN,
        widget=forms.Textarea({"rows": 2}),
    )


class ApplyForm(forms.Form):
    why = forms.CharField(
        label="Reason", help_text="It goes in the audit trail.", max_length=MAX_REASON
    )


class TaskChangeForm(forms.Form):
    metric = forms.ChoiceField(label="Metric that decides the mark")
    positive = forms.CharField(
        label="Positive class", help_text="For F1 and its kin.", required=False, max_length=200
    )
    zero = forms.FloatField(
        label="Score that earns nothing",
        help_text="Leave both empty to go by the baseline and the reference.",
        required=False,
    )
    full = forms.FloatField(label="Score that earns full marks", required=False)

    def __init__(
        self, data: QueryDict | None, files: MultiValueDict[str, Any] | None, base: TaskVersion
    ) -> None:
        super().__init__(data, files)
        self.base, self.task = base, base.card.task
        task, limits = self.task, self.task.thresholds
        self.initial = {"positive": task.positive, "metric": next(iter(task.metrics), None)}
        self.initial |= {"zero": limits and limits.zero, "full": limits and limits.full}
        suited = [(m.key, m.label) for m in METRICS.values() if task.kind in m.kinds and m.decides]
        self.fields["metric"] = forms.ChoiceField(label=self.fields["metric"].label, choices=suited)
        if task.kind is Kind.FUNCTION:
            self.fields.clear()
        elif task.kind not in (Kind.CLASSIFICATION, Kind.ANOMALY):
            del self.fields["positive"]
        self.paths = {"reference": REFERENCE}
        self._add_code("reference", "Reference solution")
        if task.generate:
            self.paths["generate"] = task.generate
            self._add_code("generate", "Code that makes the data")
        for name, label in TABLES.items():
            if path := getattr(task, name):
                self.paths[name] = path
                hint = f"It replaces {path}, and every submission runs again."
                self.fields[name] = forms.FileField(label=label, help_text=hint, required=False)

    def _add_code(self, name: str, label: str) -> None:
        self.initial[name] = task_files.text_of(self.base, self.paths[name])
        self.fields[name] = forms.CharField(
            label=label,
            required=self.paths[name] in self.base.sources,
            strip=False,
            max_length=MAX_CODE,
            widget=forms.Textarea({"class": "source", "spellcheck": "false", "wrap": "off"}),
        )

    def _keys(self) -> dict[str, Any]:
        data, changed = self.cleaned_data, set(self.changed_data)
        keys: dict[str, Any] = {}
        if "metric" in changed:
            others = (metric for metric in self.task.metrics if metric != data["metric"])
            keys["metrics"] = [data["metric"], *others]
        if "positive" in changed:
            keys["positive"] = data["positive"] or None
        if changed & {"zero", "full"}:
            given = {name: data[name] for name in ("zero", "full") if data[name] is not None}
            keys["thresholds"] = given or None
        return keys

    def sources(self) -> dict[str, str]:
        """Stores the files that were changed. Raises Refused."""
        new = {}
        for name, path in self.paths.items():
            value = self.cleaned_data[name]
            if isinstance(value, UploadedFile):
                new[path] = value.read()
            elif value and (text := value.replace("\r\n", "\n")) != self.initial[name]:
                new[path] = text.encode()
        return task_files.changed(self.base, self._keys(), new)
