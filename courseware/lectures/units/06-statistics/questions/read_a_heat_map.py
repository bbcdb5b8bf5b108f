import numpy as np

from grader.authoring.kit import figure, plot, tidy

TOPIC = "reading-plots"


def generate(rng):
    names = [*rng.sample(["Heat", "Speed", "Load", "Flow", "Pressure", "Age"], 4), "Yield"]
    # One shared factor keeps the matrix a possible one.
    sizes = rng.sample([rng.uniform(a, a + 0.12) for a in (0.1, 0.35, 0.6, 0.85)], 4)
    loads = [*(size * rng.choice([-1, 1]) for size in sizes), 0.95]
    r = np.outer(loads, loads).round(2)
    np.fill_diagonal(r, 1)
    fig, ax = plot(4.4, 3.4)
    ax.pcolormesh(names, names, r, cmap="coolwarm", vmin=-1.3, vmax=1.3)
    ax.invert_yaxis()
    for (i, j), value in np.ndenumerate(r):
        ax.text(j, i, f"{value:.2f}", ha="center", va="center")
    rows = "; ".join(f"{name}: {tidy(row)}" for name, row in zip(names, r, strict=True))
    chart = figure(fig, f"A heat map with columns {tidy(names)} and rows {rows}")
    best = sizes.index(max(sizes))
    return {
        "kind": "choice",
        "prompt": f"These are the correlations in a factory's records.{chart}"
        "Which variable has the strongest linear relation with Yield?",
        "options": [{"text": name, "right": name == names[best]} for name in names[:4]],
        "explanation": f"Along the Yield row, {names[best]} is furthest from 0, at "
        f"{tidy(r[4, best])}. The sign gives only the direction.",
        "inputs": {"names": names, "r": r},
    }
