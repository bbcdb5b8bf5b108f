import pandas as pd

train = pd.read_csv("train.csv")
print(train.describe().round(1))

mean = train["vibration_mms"].mean()
spread = train["vibration_mms"].std()


def predict(X):
    """One score for each row: higher is more abnormal."""
    # A z-score sees one column, so it misses most faults.
    return (X["vibration_mms"] - mean) / spread
