import numpy as np

from grader.authoring.kit import figure, plot, tidy

TOPIC = "reading-plots"
CLOUDS = {
    -0.95: "a narrow band that falls",
    -0.6: "a wide, loose band that falls",
    0: "a shapeless cloud",
    0.6: "a wide, loose band that rises",
    0.95: "a narrow band that rises",
}


def generate(rng):
    r = rng.choice(list(CLOUDS))
    noise = np.random.default_rng(rng.getrandbits(64)).uniform(-1, 1, size=(50, 2))
    # Mixing two centred, orthogonal columns gives exactly the correlation wanted.
    u, v = np.linalg.qr(noise - noise.mean(axis=0))[0].T
    x, y = 50 + 80 * u, 100 + rng.randint(40, 200) * (r * u + (1 - r * r) ** 0.5 * v)
    fig, ax = plot(4, 3.4)
    ax.plot(x, y, "o", markersize=4)
    ax.set(xlabel="Sensor A", ylabel="Sensor B")
    chart = figure(fig, f"A scatter plot of 50 points in {CLOUDS[r]}")
    return {
        "kind": "choice",
        "prompt": f"Two sensors are read together.{chart}Which is nearest to their correlation?",
        "options": [{"text": tidy(value), "right": value == r} for value in CLOUDS],
        "shuffle": False,
        "explanation": f"The points form {CLOUDS[r]}, and r = {r}. The direction gives the sign. "
        "The size comes from how closely they follow a line, not from how steep it is.",
        "inputs": {"x": x, "y": y},
    }
