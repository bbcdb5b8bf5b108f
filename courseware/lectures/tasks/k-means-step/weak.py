"""Assigns correctly, but loses a centre with no points, and sums distances without squaring."""

import pandas as pd
from scipy.spatial.distance import cdist


def assign(points, centres):
    return cdist(points, centres).argmin(axis=1)


def step(points, centres):
    return pd.DataFrame(points).groupby(assign(points, centres)).mean().to_numpy()


def wcss(points, centres):
    return cdist(points, centres).min(axis=1).sum()
