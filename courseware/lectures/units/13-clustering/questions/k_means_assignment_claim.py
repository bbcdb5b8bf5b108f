from itertools import product

TOPIC = "k-means"
USE = "exam"


def generate(rng):
    point, *centroids = rng.sample(list(product(range(10), repeat=2)), 4)
    squares = [(x - point[0]) ** 2 + (y - point[1]) ** 2 for x, y in centroids]
    if len(set(squares)) < 3:
        return None
    best, second, _ = sorted(range(3), key=squares.__getitem__)
    claimed = rng.choice([best, second])
    return {
        "kind": "true-false",
        "prompt": (
            f"With the centroids A = {centroids[0]}, B = {centroids[1]} and C = {centroids[2]}, "
            f"k-means with Euclidean distance assigns the point {point} to {'ABC'[claimed]}."
        ),
        "answer": claimed == best,
        "explanation": (
            f"The squared distances to A, B and C are {squares[0]}, {squares[1]} and {squares[2]}, "
            f"so the point goes to {'ABC'[best]}."
        ),
        "inputs": {"point": point, "centroids": centroids, "claimed": claimed},
    }
