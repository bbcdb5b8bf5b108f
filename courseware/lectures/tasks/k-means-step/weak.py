"""Assigns correctly, but loses a centre with no points, and sums distances without squaring."""

import numpy as np


def distances(points, centres):
    return np.linalg.norm(points[:, None] - centres, axis=2)


def assign(points, centres):
    return distances(points, centres).argmin(axis=1)


def step(points, centres):
    nearest = assign(points, centres)
    return [points[nearest == index].mean(axis=0) for index in np.unique(nearest)]


def wcss(points, centres):
    return distances(points, centres).min(axis=1).sum()
