from grader.authoring.kit import tidy

TOPIC = "local-outlier-factor"
READINGS = ["Delivery times in days", "Response times in seconds", "Temperatures in °C"]


def generate(rng):
    values = sorted(rng.sample(range(1, 26), 5))
    p = rng.choice(values)
    ranked = {v: sorted((abs(v - o), o) for o in values if o != v) for v in values}
    if ranked[p][1][0] == ranked[p][2][0]:
        return None
    near = [(o, d, ranked[o][1][0]) for d, o in ranked[p][:2]]
    reach, plain = sum(max(d, far) for _, d, far in near), sum(d for _, d, _ in near)
    steps = " ".join(
        (
            f"The neighbour {o} is {d} away and has a k-distance of {far}, so its reachability "
            f"distance is {max(d, far)}."
        )
        for o, d, far in near
    )
    return {
        "kind": "number",
        "prompt": (
            f"{rng.choice(READINGS)} are {tidy(values)}. What is the local reachability density of "
            f"the point {p}, with k = 2?\n\nTake the reachability distance to a neighbour as the "
            "larger of the distance to it and that neighbour's own k-distance. A point is not its "
            "own neighbour."
        ),
        "answer": 2 / reach,
        "decimals": 3,
        "mistakes": [
            (
                "plain distance for reachability",
                2 / plain if plain != reach else None,
                "Here each distance is raised to the neighbour's k-distance, if that is larger.",
            ),
            ("mean distance not inverted", reach / 2, "Density is 1 over that mean distance."),
            ("sum for mean", 1 / reach, "Invert the mean of the two distances, not their sum."),
        ],
        "explanation": (
            f"{steps} The mean is {tidy(reach / 2)}, so the density is 1 / {tidy(reach / 2)} = "
            f"{tidy(2 / reach, 3)}."
        ),
        "inputs": {"values": values, "point": p},
    }
