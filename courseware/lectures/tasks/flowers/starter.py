import numpy as np
import pandas as pd

train = pd.read_csv("train.csv")
print(train.groupby("species").mean().round(1))


def predict(X):
    """The name of a species for each row of X."""
    # A tree of one split, written by hand. It never says
    # "virginica". Can a fitted tree do better?
    wide = X["sepal_width"] > 3.4
    return np.where(wide, "setosa", "versicolor")
