import pandas as pd
from sklearn.linear_model import LinearRegression

train = pd.read_csv("train.csv")

# A static model: it sees the present input and has no
# memory. Replace it with a simulation of the circuit.
line = LinearRegression()
line.fit(train[["source_v"]], train["capacitor_v"])


def predict(X):
    """The capacitor voltage at each row of X, in order."""
    return line.predict(X[["source_v"]])
