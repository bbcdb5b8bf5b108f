"""Calls that older tutorials teach and today's libraries reject, known by the error they raise."""

import re
from typing import NamedTuple


class Removed(NamedTuple):
    error: str  # a pattern
    library: str
    what: str
    instead: str
    fix: str = ""


def _argument(name: str) -> str:
    return rf"unexpected keyword argument '{name}'"


def _method(name: str) -> str:
    return rf"'(DataFrame|Series)' object has no attribute '{name}'"


REMOVED = (
    Removed(
        _argument("squared"),
        "sklearn",
        "mean_squared_error(squared=…)",
        "Use root_mean_squared_error for the RMSE, and leave the argument out for the MSE.",
        "from sklearn.metrics import root_mean_squared_error",
    ),
    Removed(
        r"OneHotEncoder.*" + _argument("sparse"),
        "sklearn",
        "OneHotEncoder(sparse=…)",
        "The argument is now sparse_output.",
        'OneHotEncoder(sparse_output=False, handle_unknown="ignore")',
    ),
    Removed(
        _argument("normalize"),
        "sklearn",
        "The normalize argument of linear models",
        "Put a scaler before the model.",
        "make_pipeline(StandardScaler(), LinearRegression())",
    ),
    Removed(_argument("multi_class"), "sklearn", "The multi_class argument", "Leave it out."),
    Removed(_argument("base_estimator"), "sklearn", "base_estimator", "It is now estimator."),
    Removed(r"Agglomerative.*" + _argument("affinity"), "sklearn", "affinity", "It is now metric."),
    Removed(
        r"'max_features' parameter .* Got 'auto'",
        "sklearn",
        'max_features="auto"',
        'Use "sqrt" for a classifier and 1.0 for a regressor.',
    ),
    Removed(
        r"LogisticRegression.*" + _argument("penalty") + "|parameter 'penalty' for estimator Logis",
        "sklearn",
        "LogisticRegression(penalty=…)",
        'Leave it out for L2. For L1 use l1_ratio=1 and solver="saga", and for none alpha=0.',
    ),
    Removed(
        r"LogisticRegression\..*" + _argument("n_jobs"),
        "sklearn",
        "LogisticRegression(n_jobs=…)",
        "Leave it out.",
    ),
    Removed(
        r"'criterion' parameter .* Got 'm[sa]e'",
        "sklearn",
        'criterion="mse" or "mae"',
        'Use "squared_error" or "absolute_error".',
    ),
    Removed(
        r"sklearn\.(cross_validation|grid_search|learning_curve)'"
        r"|'(cross_validation|grid_search)' from 'sklearn'",
        "sklearn",
        "That module",
        "Its contents are in sklearn.model_selection.",
        "from sklearn.model_selection import GridSearchCV, train_test_split",
    ),
    Removed(
        r"'joblib' from 'sklearn\.externals'|sklearn\.externals\.joblib",
        "sklearn",
        "sklearn.externals.joblib",
        "Import joblib itself.",
        "import joblib",
    ),
    Removed(
        r"cannot import name 'Imputer'",
        "sklearn",
        "Imputer",
        "Use SimpleImputer.",
        "from sklearn.impute import SimpleImputer",
    ),
    Removed(
        r"'plot_(confusion_matrix|roc_curve|precision_recall_curve)'",
        "sklearn",
        "That plot function",
        "Use ConfusionMatrixDisplay, RocCurveDisplay or PrecisionRecallDisplay.",
        "ConfusionMatrixDisplay.from_estimator(model, X, y)",
    ),
    Removed(r"load_boston", "sklearn", "load_boston", "Use the task's own train.csv."),
    Removed(
        r"no attribute 'get_feature_names'",
        "sklearn",
        "get_feature_names",
        "Use get_feature_names_out.",
    ),
    Removed(
        _method("append"),
        "pandas",
        "DataFrame.append",
        "Use pd.concat.",
        "pd.concat([first, second], ignore_index=True)",
    ),
    Removed(_method("ix"), "pandas", ".ix", "Use .loc for labels and .iloc for positions."),
    Removed(_method("as_matrix"), "pandas", "as_matrix", "Use .to_numpy()."),
    Removed(_method("iteritems"), "pandas", "iteritems", "Use .items()."),
    Removed(_method("applymap"), "pandas", "applymap", "Use .map()."),
    Removed(
        r"fillna\(\).*(" + _argument("method") + "|missing 1 required)",
        "pandas",
        "fillna(method=…)",
        "Use .ffill() or .bfill(), or give fillna a value.",
    ),
    Removed(_argument("(error|warn)_bad_lines"), "pandas", "error_bad_lines", "Use on_bad_lines."),
    Removed(_argument("delim_whitespace"), "pandas", "delim_whitespace", r'Use sep=r"\s+".'),
    Removed(
        r"drop\(\) takes from 1 to 2 positional",
        "pandas",
        "The axis as drop's second argument",
        "Name the columns.",
        'df.drop(columns="name")',
    ),
    Removed(
        r"module 'numpy' has no attribute '(float|int|object|str)'|`np\.float_` was removed",
        "numpy",
        "np.float, with np.int, np.object and np.str,",
        "Use Python's float, int, object and str.",
    ),
    Removed(
        r"np\.(NaN|Inf)\b|'numpy' has no attribute '(NaN|NAN|Inf)'",
        "numpy",
        "The spelling np.NaN or np.Inf",
        "Use np.nan and np.inf.",
    ),
    Removed(
        r"'seaborn[\w-]*' is not a valid package style",
        "matplotlib",
        'The style "seaborn"',
        'It is now "seaborn-v0_8".',
        'plt.style.use("seaborn-v0_8")',
    ),
    Removed(
        r"plot\(\) takes from 0 to 1 positional",
        "seaborn",
        "Passing x and y by position",
        "Name them.",
        'sns.scatterplot(data=df, x="first", y="second")',
    ),
)


def replacement(error: str) -> Removed | None:
    return next((entry for entry in REMOVED if re.search(entry.error, error[:2000])), None)
