"""The sandbox's side of a model task.

in   the order, and a sample of the training features
out  ready; in, go on
out  train, if the grader is to do the fitting; in, the training rows
out  open, with predictions for the sample; or failed
in   the hidden features, once output has been cut off
out  hidden, with predictions; or hidden_failed
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from grader.contract import Diagnosis, Status
from grader.harness import awkward, causes, forms, predicting, replies, tracebacks
from grader.harness.coaching import Coach
from grader.harness.orders import ModelOrder, reply, report_and_wait, take
from grader.harness.script import Script
from grader.sandbox.channel import Channel


def main(channel: Channel) -> None:
    order: ModelOrder = take(channel)
    coach = Coach(Script(order), order, take(channel)[0])
    report_and_wait(channel, "ready")
    model = _open_phase(channel, coach)
    if model is None:
        return
    features, _ = take(channel)
    try:
        answer = predicting.ask(model, features, order.kind, order.probabilities)
    except BaseException as error:
        reply(channel, "hidden_failed", **replies.hidden_failure(error, coach.script))
    else:
        reply(channel, "hidden", answer=answer)


def _open_phase(channel: Channel, coach: Coach) -> Any:
    script, order = coach.script, coach.order

    @cache
    def training() -> Any:
        reply(channel, "train")
        return take(channel)

    def unusable(message: str, hints: Callable[[], list[Diagnosis]] = list) -> None:
        found = replies.advice(hints)
        replies.close_open_phase(channel, "failed", found, message, status=Status.INVALID)

    model = None
    try:
        script.run()
        form = forms.find(script, order.kind)
        if form is None:
            return unusable(forms.why_none(script), coach.on_missing)
        model = form.given
        form, model = forms.train(form, script, order.kind, training)
        answer = predicting.ask(model, coach.rows, order.kind, order.probabilities)
    except causes.Unusable as refusal:
        return unusable(str(refusal))
    except BaseException as error:
        met = error
        replies.raised(
            channel, met, script, lambda: [] if model is None else coach.on_error(met, model)
        )
        return None
    refitted = not form.trained and not forms.reads_text(model)
    hints = [] if refitted else replies.advice(lambda: coach.on_success(model))
    trace = _try_awkward_rows(coach, model, hints) if order.check else ""
    replies.close_open_phase(channel, "open", hints, traceback=trace, answer=answer)
    return model


def _try_awkward_rows(coach: Coach, model: Any, hints: list[Diagnosis]) -> str:
    """Add a hint for each kind of row that the model can't take, and give their tracebacks."""
    traces = []
    for trial in awkward.trials(coach.rows, coach.order.gapped):
        try:
            answer = predicting.ask(model, trial.rows, coach.order.kind, coach.order.probabilities)
            values = np.asarray(answer["values"])
            if values.shape[:1] != trial.rows.shape[:1]:
                raise ValueError(f"{len(trial.rows)} rows gave {values.size} predictions")
            if pd.isna(values).any():
                raise ValueError("the predictions contain NaN")
        except Exception as error:
            trace = f"With {trial.what}:\n{tracebacks.render(error, coach.script.program)}"
            if not trial.possible:
                print(f"For interest only: Check also tried {trial.what}. {trial.why}\n{trace}")
                continue
            traces.append(trace)
            title, cause = f"Your model fails on {trial.what}", causes.of(error)
            hints.append(coach.remedy(trial.code, title, trial.why, cause, model))
    return "\n\n".join(traces)
