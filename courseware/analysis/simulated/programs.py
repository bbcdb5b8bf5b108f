"""What each simulated student submits to the taxi-fare lab, in order."""

from courseware.analysis.simulated.students import Student

NUMBERS = ["distance_km", "minutes", "bags", "passengers"]
LINE = "LinearRegression()"

PIPELINE = """\
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

prepare = make_column_transformer(
    ("passthrough", {numbers}),
    (OneHotEncoder(sparse_output=False), {categories}),
)
model = make_pipeline(prepare, {model})
"""
TEXT_COLUMN = "from sklearn.linear_model import LinearRegression\n\nmodel = LinearRegression()\n"
NO_SUCH_COLUMN = 'def predict(X):\n    return 3 + 1.5 * X["distance"]\n'
CONSTANT = "def predict(X):\n    return [15.0] * len(X)\n"
SHARED = """\
import pandas as pd
from sklearn.linear_model import LinearRegression

# {comment}
def {features}({trips}):
    {table} = {trips}[["distance_km", "minutes", "bags"]].copy()
    {table}["night"] = (({trips}["hour"] >= 22) | ({trips}["hour"] < 6)).astype(int)
    {table}["airport"] = ({trips}["airport"] == "yes").astype(int)
    {table}["speed"] = {trips}["distance_km"] / ({trips}["minutes"] + 1) * 60
    return {table}


train = pd.read_csv("train.csv")
{line} = LinearRegression().fit({features}(train), train["fare"])
for name, weight in zip({features}(train).columns, {line}.coef_):
    print(name, round(weight, 2))


def predict(X):
    return {line}.predict({features}(X)).clip(min=3)
"""
LOOKALIKES = {
    9: SHARED.format(comment="My features", features="build", trips="df", table="out", line="reg"),
    21: SHARED.format(
        comment="Night and airport cost extra",
        features="features",
        trips="trips",
        table="table",
        line="line",
    ),
}
FIRST_TRIES = {0: TEXT_COLUMN, 1: NO_SUCH_COLUMN, 3: TEXT_COLUMN, 4: CONSTANT}


def programs_of(student: Student) -> list[str]:
    number = student.number
    if number in LOOKALIKES:
        return [LOOKALIKES[number]]
    if number == 1:
        return [NO_SUCH_COLUMN, TEXT_COLUMN]
    tree, neighbours = "DecisionTreeRegressor(random_state=0)", f"KNeighborsRegressor({number})"
    final = PIPELINE.format(
        numbers=NUMBERS[: 1 + number // 7],
        categories=["airport", "hour"][: (number > 6) + (number > 15)],
        model={0: tree, 3: neighbours}.get(number % 5, LINE),
    )
    return [*filter(None, [FIRST_TRIES.get(number % 8)]), final]
