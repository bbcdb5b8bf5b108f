from grader.authoring.kit import figure, plot, tidy

TOPIC = "reading-plots"


def generate(rng):
    what, width = rng.choice(["Journey", "Call", "Repair"]), rng.choice([5, 10, 20])
    counts = [rng.randint(*limits) for limits in [(1, 6), (5, 10), (4, 10), (2, 7), (1, 4)]]
    edges, cut = [i * width for i in range(6)], rng.randint(2, 3)
    fig, ax = plot()
    ax.bar(edges[:-1], counts, width, align="edge", edgecolor="white")
    ax.set(xticks=edges, yticks=range(11), xlabel=f"{what} time (minutes)", ylabel="Count")
    ax.grid(axis="y", alpha=0.4)
    chart = figure(fig, f"A histogram with edges {tidy(edges)} and heights {tidy(counts)}")
    above, n = sum(counts[cut:]), sum(counts)
    return {
        "kind": "number",
        "prompt": f"This histogram counts {what.lower()}s by how long they took. A time on the "
        f"edge between two bars counts in the bar to its right.{chart}"
        f"What share of the {what.lower()}s, from 0 to 1, took {edges[cut]} minutes or more?",
        "answer": above / n,
        "decimals": 2,
        "mistakes": [
            ("one bar only", counts[cut] / n, "Add every bar to the right of that edge."),
            ("wrong side", 1 - above / n, "That is the share that took less."),
        ],
        "explanation": f"The bars from {edges[cut]} on hold {tidy(counts[cut:])}, which is {above} "
        f"of the {n} in all: {tidy(above / n, 2)}.",
        "inputs": {"counts": counts, "edges": edges, "cut": edges[cut]},
    }
