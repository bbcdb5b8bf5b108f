from grader.authoring.kit import table, tidy

TOPIC = "least-squares"


def generate(rng):
    x = sorted(rng.sample(range(7), 4))
    y = [a + rng.randint(1, 7) for a in x]
    sx, sxx, sy = sum(x), sum(a * a for a in x), sum(y)
    sxy, det = sum(a * b for a, b in zip(x, y, strict=True)), 4 * sxx - sx * sx
    slope = (4 * sxy - sx * sy) / det
    intercept = (sy - slope * sx) / 4
    parts = [
        {
            "name": "m",
            "kind": "table",
            "prompt": r"Fill in \(X^\top X\) and \(X^\top y\).",
            "rows": ["Row 1", "Row 2"],
            "columns": ["XᵀX, column 1", "XᵀX, column 2", "Xᵀy"],
            "answer": [[4, sx, sy], [sx, sxx, sxy]],
            "mistakes": [
                ("square of the sum", [[4, sx, sy], [sx, sx * sx, sxy]], "Square each x, then add.")
            ],
            "explanation": rf"Row 1 is \(n = 4\), \(\sum x = {sx}\) and \(\sum y = {sy}\). Row 2 "
            rf"is \(\sum x = {sx}\), \(\sum x^2 = {sxx}\) and \(\sum xy = {sxy}\).",
        },
        {
            "name": "slope",
            "kind": "number",
            "prompt": r"Solve the equations. What is \(\theta_1\)?",
            "answer": slope,
            "decimals": 2,
            "follow": "(m[0][0]*m[1][2] - m[1][0]*m[0][2]) / (m[0][0]*m[1][1] - m[1][0]*m[0][1])",
            "mistakes": [("intercept left out", sxy / sxx, "Solve both equations together.")],
            "explanation": rf"Eliminating \(\theta_0\) gives (4 × {sxy} − {sx} × {sy}) / "
            f"(4 × {sxx} − {sx}²) = {4 * sxy - sx * sy} / {det} = {tidy(slope)}.",
        },
        {
            "kind": "number",
            "prompt": r"What is \(\theta_0\)?",
            "answer": intercept,
            "decimals": 2,
            "accept": [(sy - float(tidy(slope, d)) * sx) / 4 for d in (2, 3)]
            + [(sxy - float(tidy(slope, d)) * sxx) / sx for d in (2, 3)],
            "follow": "(m[0][2] - slope * m[0][1]) / m[0][0]",
            "explanation": rf"By the first equation, \(\theta_0 = ({sy} - {sx}\theta_1) / 4 = "
            rf"{tidy(intercept, 2)}\).",
        },
    ]
    data = table(["Point", *range(1, 5)], [["x", *x], ["y", *y]])
    return {
        "kind": "parts",
        "prompt": rf"Fit \(\hat y = \theta_0 + \theta_1 x\) to these points.{data}The normal "
        r"equations are \(X^\top X\,\theta = X^\top y\), where each row of \(X\) is \((1, x)\).",
        "parts": parts,
        "inputs": {"x": x, "y": y},
    }
