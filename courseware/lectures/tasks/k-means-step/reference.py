import numpy as np


def assign(points, centres):
    return np.array([np.argmin(np.sum((centres - point) ** 2, axis=1)) for point in points])


def step(points, centres):
    nearest = assign(points, centres)
    moved = centres.copy()
    for index in np.unique(nearest):
        moved[index] = points[nearest == index].mean(axis=0)
    return moved


def wcss(points, centres):
    return np.sum((points - centres[assign(points, centres)]) ** 2)
