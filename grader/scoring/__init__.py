"""Metrics, intervals, marks and diagnoses. This file imports nothing: take names from the modules.

Without NumPy:

    catalogue.METRICS: dict[str, Metric]
        .key .label .higher_is_better .kinds .needs_probabilities .decides
    catalogue.needs_probabilities(task) -> bool               whether to call predict_proba

With it:

    scorer.Scorer(task, dataset, reference=None)
        Built once for a prepared task. `reference` is the reference solution's Predictions for
        the hidden rows (read them with a Scorer that has none). Raises AuthorError when the
        labels don't suit the metrics or the span of marks is empty.
      .read(values, rows, probabilities=None, classes=None) -> Predictions
        Checks what `predict` gave for `rows` rows: a list, array, Series or one-column table.
        `classes` is the model's `classes_`, if it has any. Raises PredictionError.
      .train_scores(train) -> dict[str, float]                rounded, for the open phase
      .open_diagnosis(train) -> Diagnosis | None              why a guarded run stops there
      .score(hidden, train=None) -> Scored(train, public, private, metrics, diagnoses)
        `train` holds the predictions for `dataset.sample`. `.train`, `.public` and `.diagnoses`
        go in the Report; `.private` and `.metrics` beside it. Raises PredictionError when stored
        predictions no longer fit the task.
      .compare(side, predictions) -> Comparison               what a metric's formula is given
      .public_anchors                                         rounded, for the TaskCard
      .anchors(side, reference) -> Anchors                    unrounded, "public" or "private"
      .classes                                                .labels and .names; None if unlabelled
    predictions.PredictionError
        .code; .message quotes the predictions; .sealed quotes nothing, for the hidden phase.
    predictions.to_bytes(hidden, train=None) -> bytes
    predictions.from_bytes(content) -> (hidden, train)        so: scorer.score(*from_bytes(stored))
    audit.audit(task, dataset, reference=None) -> tuple[Finding, ...]
        Every finding about the data and the reference. An empty span is a finding here.
"""
