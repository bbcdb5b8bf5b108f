"""Hints about a model: preparation left outside it, another name for it, rows it can't take."""

import inspect
import traceback
from dataclasses import dataclass
from typing import Any

import pandas as pd

from grader.contract import Diagnosis
from grader.harness import causes, forms, pipelines
from grader.harness.causes import Cause
from grader.harness.dataflow import Step
from grader.harness.orders import ModelOrder
from grader.harness.script import Script

_TOPIC = "preparation"
_RAW = "The grader gives your model raw rows, with the same columns as train.csv less the target."
_ADD = "Add this at the end of your code, so that the steps are part of the model."
_TROUBLE = {
    Cause.TEXT: "Some columns hold text, and your model takes only numbers.",
    Cause.GAPS: "Some rows have gaps, and your model can't take them.",
    Cause.COLUMNS: "Your model was trained on other columns than those.",
    Cause.UNSEEN: "Some rows hold a category that your model did not see in training.",
}
_WITHIN = {
    Cause.UNSEEN: 'Give your encoder handle_unknown: OneHotEncoder(handle_unknown="ignore").',
    Cause.GAPS: "Put a SimpleImputer first for each group of columns.",
    Cause.COLUMNS: "Use OneHotEncoder: get_dummies makes other columns from other rows.",
    Cause.TEXT: "Send each text column to a OneHotEncoder or a TfidfVectorizer, or drop it.",
}


@dataclass(frozen=True)
class Coach:
    script: Script
    order: ModelOrder
    rows: pd.DataFrame  # a sample of the training features

    def on_missing(self) -> list[Diagnosis]:
        """No form was found: is there an estimator under another name?"""
        found = self._estimators(self.script.names)
        if not found:
            return []
        trained = [fit.name for fit in self.script.flow.fits if fit.name in found]
        name = (trained or list(found))[-1]
        others = ", ".join(f"`{other}`" for other in found if found[other] is not found[name])
        title = f"Your estimator is called `{name}`, not `model`"
        advice = f"The grader looks for the name `model`, and found `{name}`."
        advice += f" It also found {others}: choose one." if others else ""
        steps = self._steps(found[name])
        if not any(step.rescales for step in steps) and self._takes_raw_rows(found[name]):
            return [Diagnosis("other_name", title, f"{advice} Add this line.", f"model = {name}")]
        fix = self.fix(found[name])
        advice += " Renaming it is not enough: it can't take raw rows." + f" {_ADD}" * bool(fix)
        renamed = Diagnosis("other_name", title, advice, fix)
        return [renamed, self._outside(found[name], steps, fix="")] if steps else [renamed]

    def on_error(self, error: BaseException, model: Any) -> list[Diagnosis]:
        """Fitting or predicting raised this."""
        model, cause = self._behind(model), causes.of(error)
        if inspect.isfunction(model):  # their `fit`, so its estimator is in the traceback alone
            owners = (f.f_locals.get("self") for f, _ in traceback.walk_tb(error.__traceback__))
            model = next((owner for owner in owners if hasattr(owner, "get_params")), model)
        if self.order.target in list(getattr(model, "feature_names_in_", ())):
            target = self.order.target
            advice = f"Your model was trained with `{target}` among its features. {_RAW} {_ADD}"
            title = "The target is among the features"
            return [Diagnosis("target_as_feature", title, advice, self.fix(model), _TOPIC)]
        if forms.reads_text(model):
            return self.on_success(model)
        if cause not in _TROUBLE:
            return []
        if steps := self._steps(model):
            return [self._outside(model, steps, self.fix(model))]
        return [self.remedy("raw_rows", "Your model can't take raw rows", _RAW, cause, model)]

    def on_success(self, model: Any) -> list[Diagnosis]:
        """It predicted, but maybe from numbers on another scale than those it learned from."""
        if forms.reads_text(model) and self.rows.shape[1] > 1:
            advice = (
                "A vectoriser reads one column of text, but your model is given the whole table. "
                'Begin the pipeline with make_column_transformer((vectoriser, "column")).'
            )
            return [Diagnosis("text_column", "Name the column of text", advice, topic=_TOPIC)]
        if not self.script.program.mentions(".fit("):
            return []
        estimator = self._behind(model)
        steps = self._fitted_on(estimator) or ()
        missed = [s for s in steps if s.rescales and (s.column is None or s.column in self.rows)]
        if estimator is not model:  # a function of theirs may repeat the steps
            redone = self.script.flow.in_functions
            missed = [s for s in missed if s.name in self.script.names and s.name not in redone]
        return [self._outside(estimator, steps, self.fix(estimator))] if missed else []

    def remedy(self, code: str, title: str, lead: str, cause: Cause, model: Any) -> Diagnosis:
        fix = self.fix(self._behind(model))
        words = [lead, _TROUBLE.get(cause), _ADD if fix else _WITHIN.get(cause)]
        return Diagnosis(code, title, " ".join(filter(None, words)), fix, _TOPIC)

    def fix(self, model: Any) -> str:
        """Code that wraps this estimator, or nothing if it is not one that can be wrapped."""
        names = self.script.names
        name = next((name for name, value in names.items() if value is model), None)
        if name and (terms := getattr(getattr(model, "model", None), "exog_names", None)):
            return pipelines.write_for_statsmodels(name, terms, self.rows)
        text = repr(model) if hasattr(model, "get_params") else ""
        if not text or any(part in text for part in ("ColumnTransformer", "Encoder", "Vectorizer")):
            return ""
        if name is None and (type(model).__name__ not in names or "steps=" in text):
            return ""
        spelt = name or " ".join(text.split())
        return pipelines.write(spelt, model, self._steps(model), names, self.rows)

    def _outside(self, model: Any, steps: tuple[Step, ...], fix: str) -> Diagnosis:
        listed = ", ".join(dict.fromkeys(step.name for step in steps))
        advice = (
            f"You prepared the training data ({listed}) before it reached the model. {_RAW} Those "
            f"steps never happen to them. {_ADD if fix else 'Put them in a pipeline with it.'}"
        )
        title = "Preprocessing is outside the model"
        return Diagnosis("preprocessing_outside", title, advice, fix, _TOPIC)

    def _estimators(self, names: Any) -> dict[str, Any]:
        held = ((name, self.script.names.get(name)) for name in list(names))
        kind = self.order.kind
        return {n: v for n, v in held if not n.startswith("_") and forms.can_predict(v, kind)}

    def _behind(self, model: Any) -> Any:
        """The one estimator that a `predict` function uses; any other model is itself."""
        code = getattr(getattr(model, "__dict__", {}).get("predict"), "__code__", None)
        used = list(self._estimators(code.co_names).values()) if code else []
        return used[0] if len(used) == 1 else model

    def _fitted_on(self, model: Any) -> tuple[Step, ...] | None:
        for fit in reversed(self.script.flow.fits):
            value = self.script.names.get(fit.name)
            if value is model or getattr(value, "best_estimator_", value) is model:
                return fit.steps
        return None

    def _steps(self, model: Any) -> tuple[Step, ...]:
        fitted_on = self._fitted_on(model)
        return tuple(self.script.flow.steps) if fitted_on is None else fitted_on

    def _takes_raw_rows(self, model: Any) -> bool:
        if not forms.is_fitted(model, self.script) or not hasattr(model, "predict"):
            clean = self.rows.select_dtypes(["number", "bool"]).dropna().shape == self.rows.shape
            return clean or hasattr(model, "steps")
        try:
            return len(model.predict(forms.as_input(model, self.rows.copy()))) == len(self.rows)
        except Exception:
            return False
