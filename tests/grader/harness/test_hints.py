import socket

import pytest

from grader.contract import Status
from tests.grader.grading.samples import LINEAR, grade, hints, line

PANDAS = "import numpy as np, pandas as pd\n"


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ('df = pd.read_csv("houses.csv")', "own_path"),
        ('df = pd.read_csv("data/train.csv")', "own_path"),
        (r'df = pd.read_csv("C:\Users\student\train.csv")', "own_path"),
        ('pd.DataFrame().to_csv("results/out.csv")', "own_path"),
        ("from google.colab import drive", "colab"),
        ("import gdown", "download"),
        ('size = input("Size? ")', "input"),
        ("import tensorflow", "missing_library"),
        ("import sys\nsys.exit(0)\n" + LINEAR, "early_exit"),
        (LINEAR + "exit()", "early_exit"),
        ("import subprocess, sys\nsubprocess.run([sys.executable, '-V'])", "process"),
        ("from sklearn.datasets import load_iris\nload_iris()", "bundled_data"),
        ("from sklearn import datasets\ndatasets.load_breast_cancer()", "bundled_data"),
        ("from statsmodels.datasets import longley\nlongley.load()", "bundled_data"),
    ],
)
def test_a_common_mistake_gets_its_own_hint_and_costs_no_attempt(grader, code, hint):
    result = grade(grader, line, PANDAS + code)
    assert (result.status, result.reached_hidden) == (Status.ERROR, False)
    assert list(hints(result)) == [hint]


def test_a_download_with_requests_gets_the_hint_too(grader):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/houses.csv"
        result = grade(grader, line, f"import requests\nrequests.get({url!r}, timeout=1)")
    assert (result.status, result.reached_hidden) == (Status.ERROR, False)
    assert list(hints(result)) == ["download"]


def test_a_download_gets_a_hint_and_the_line_to_use_instead(grader):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/houses.csv"
        code = f"import socket\nsocket.setdefaulttimeout(1)\nhouses = pd.read_csv({url!r})"
        result = grade(grader, line, PANDAS + code)
    assert hints(result)["download"].fix == 'houses = pd.read_csv("train.csv")'


@pytest.mark.parametrize(
    ("code", "instead"),
    [
        ("from sklearn.metrics import *\nmean_squared_error([1], [1], squared=False)", "root_mean"),
        ("from sklearn.preprocessing import *\nOneHotEncoder(sparse=False)", "sparse_output"),
        ("from sklearn.linear_model import *\nLinearRegression(normalize=True)", "scaler"),
        ("from sklearn.linear_model import *\nLogisticRegression(multi_class='ovr')", "Leave"),
        ("from sklearn.ensemble import *\nBaggingRegressor(base_estimator=None)", "estimator"),
        ("from sklearn.cluster import *\nAgglomerativeClustering(affinity='l1')", "metric"),
        (
            "from sklearn.tree import *\nExtraTreeRegressor(max_features='auto').fit([[1]], [1])",
            "sqrt",
        ),
        (
            "from sklearn.tree import *\nExtraTreeRegressor(criterion='mse').fit([[1]], [1])",
            "squared",
        ),
        (
            "from sklearn.linear_model import *\n"
            "LogisticRegression(penalty='none').fit([[1]], [1])",
            "alpha=0",
        ),
        (
            "from sklearn.linear_model import *\nLogisticRegression().set_params(penalty='l1')",
            "l1_ratio=1",
        ),
        ("from sklearn.linear_model import *\nLogisticRegression(n_jobs=-1)", "Leave it out"),
        ("from sklearn.cross_validation import train_test_split", "model_selection"),
        ("from sklearn.externals import joblib", "joblib itself"),
        ("from sklearn.preprocessing import Imputer", "SimpleImputer"),
        ("from sklearn.metrics import plot_confusion_matrix", "ConfusionMatrixDisplay"),
        ("from sklearn.datasets import load_boston", "train.csv"),
        ("from sklearn.preprocessing import *\nOneHotEncoder().get_feature_names()", "_out"),
        ("pd.DataFrame().append({})", "pd.concat"),
        ("pd.DataFrame().ix[0]", ".iloc"),
        ("pd.DataFrame().as_matrix()", "to_numpy"),
        ("pd.Series().iteritems()", ".items()"),
        ("pd.DataFrame().applymap(str)", ".map()"),
        ("pd.DataFrame().fillna(method='ffill')", ".ffill()"),
        ("pd.DataFrame().drop('a', 1)", "Name the columns"),
        ("pd.read_csv('train.csv', error_bad_lines=False)", "on_bad_lines"),
        ("pd.read_csv('train.csv', delim_whitespace=True)", "sep="),
        ("np.float", "Python's float"),
        ("np.NaN", "np.nan"),
        ("import matplotlib.pyplot as plt\nplt.style.use('seaborn')", "v0_8"),
        ("import seaborn as sns\nsns.scatterplot([1], [1])", "Name them"),
    ],
)
def test_a_removed_api_names_its_replacement(grader, code, instead):
    assert instead in hints(grade(grader, line, PANDAS + code))["removed_api"].advice


def test_an_ordinary_error_gets_no_hint(grader):
    assert not hints(grade(grader, line, "[].append(1, 2)"))


def test_making_data_with_scikit_learn_is_still_allowed(grader):
    code = "from sklearn.datasets import make_blobs\nmake_blobs()\n" + LINEAR
    assert grade(grader, line, code).status is Status.SCORED
