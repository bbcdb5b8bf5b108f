"""Write the pipeline that a submission needed, around its own estimator and transformers."""

import json
from collections.abc import Iterable
from typing import Any

import pandas as pd

from grader.harness.dataflow import Step
from grader.harness.forms import reads_text

_HOMES = {
    "make_column_transformer": "compose",
    "TfidfVectorizer": "feature_extraction.text",
    "SimpleImputer": "impute",
    "make_pipeline": "pipeline",
    "OneHotEncoder": "preprocessing",
    "StandardScaler": "preprocessing",
}
_LISTED = 12  # a table of this many columns, all numbers, need not be spelt out


def is_prose(column: pd.Series[Any]) -> bool:
    """Free text, as opposed to the names of categories."""
    values = column.dropna().astype(str)
    return values.nunique() > 30 and values.str.count(" ").mean() >= 2


def write(
    estimator: str, model: object, steps: Iterable[Step], names: dict[str, Any], rows: pd.DataFrame
) -> str:
    steps = list(steps)
    held = {s.name: names[s.name] for s in steps if s.transformer and s.name in names}
    vectoriser = next((n for n, t in held.items() if reads_text(t)), "TfidfVectorizer()")
    scalers = [n for n, t in held.items() if type(t).__name__.endswith("Scaler")][:1]
    if not scalers and any(s.rescales and not reads_text(held.get(s.name)) for s in steps):
        scalers = ["StandardScaler()"]
    later = [n for n, t in held.items() if _reshapes(t)]

    many = max(rows.shape[1], _LISTED)
    rows = rows[_used(rows, model, held)]
    numbers = list(rows.select_dtypes(["number", "bool"]))
    prose = [c for c in rows if c not in numbers and is_prose(rows[c])]
    categories = [c for c in rows if c not in numbers and c not in prose]

    lines, parts = [], []
    if numbers:
        chain = ", ".join(['SimpleImputer(strategy="median")', *scalers])
        lines.append(f"numbers = make_pipeline({chain})" if scalers else f"numbers = {chain}")
        parts.append(f"(numbers, {'list(X.columns)' if len(numbers) == many else _q(numbers)})")
    if categories:
        lines.append('categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)')
        parts.append(f"(categories, {_q(categories)})")
    parts.extend(f"({vectoriser}, {_q(column)})" for column in prose)
    lines += ["prepare = make_column_transformer(", *(f"    {part}," for part in parts), ")"]
    lines.append(f"return make_pipeline({', '.join(['prepare', *later, estimator])}).fit(X, y)")
    body = "\n".join(f"    {line}" for line in lines)
    imports = [f"from sklearn.{home} import {n}" for n, home in _HOMES.items() if f"{n}(" in body]
    return "\n".join([*imports, "", "", "def fit(X, y):", body])


def write_for_statsmodels(name: str, terms: list[str], rows: pd.DataFrame) -> str:
    """A `predict` that picks the same columns and adds the constant, if that is enough."""
    columns = [term for term in terms if term != "const"]
    if not set(columns) <= set(rows) or "const" in terms[1:]:
        return ""
    given = f"X[{_q(columns)}]"
    given += ".fillna(X.median(numeric_only=True))" if rows[columns].isna().any(axis=None) else ""
    if "const" in terms:
        given = f'sm.add_constant({given}, has_constant="add")'
    return f"import statsmodels.api as sm\n\n\ndef predict(X):\n    return {name}.predict({given})"


def _reshapes(transformer: object) -> bool:
    """Whether it comes after imputing, encoding and scaling, as PCA does."""
    home = type(transformer).__module__
    return home.startswith(("sklearn.decomposition", "sklearn.feature_selection")) or (
        type(transformer).__name__ in ("PolynomialFeatures", "TfidfTransformer")
    )


def _used(rows: pd.DataFrame, model: object, held: dict[str, Any]) -> list[str]:
    """The columns that the student trained on, told from the names that their objects remember."""
    for thing in (model, *held.values()):
        seen = [str(name) for name in getattr(thing, "feature_names_in_", ())]
        whole = thing is model or len(seen) == getattr(model, "n_features_in_", None)
        used = [str(c) for c in rows if any(n == c or n.startswith(f"{c}_") for n in seen)]
        if whole and used:
            return used
    return [str(column) for column in rows]


def _q(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
