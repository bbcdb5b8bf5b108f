import numpy as np


def assign(points, centres):
    # This gives every point to centre 0. Find the nearest.
    return np.zeros(len(points), dtype=int)


def step(points, centres):
    nearest = assign(points, centres)
    moved = centres.copy()
    for index in range(len(centres)):
        members = points[nearest == index]
        print("Centre", index, "has", len(members), "points")
        # Set moved[index] here.
    return moved


def wcss(points, centres):
    # centres[assign(points, centres)] is each point's centre.
    return 0.0


points = np.array([[1.0], [3.0], [5.0]])
centres = np.array([[2.0], [4.0]])
print("Should be [[2.] [5.]]:", step(points, centres))
