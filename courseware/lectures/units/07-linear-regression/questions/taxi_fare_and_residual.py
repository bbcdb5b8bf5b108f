from grader.authoring.kit import table, tidy

TOPIC = "residuals-and-significance"


def generate(rng):
    theta = [rng.randint(20, 45) / 10, rng.randint(11, 24) / 10, rng.randint(2, 6) / 10]
    km, minutes = rng.randint(3, 15), rng.randint(16, 40)
    fare = theta[0] + theta[1] * km + theta[2] * minutes
    paid = round(fare) + rng.choice([-4, -3, -2, 2, 3, 4])
    model = table(["Intercept", "Distance (km)", "Time (minutes)"], [theta])
    swapped = theta[0] + theta[1] * minutes + theta[2] * km
    parts = [
        {
            "name": "fare",
            "prompt": "What fare does the model predict?",
            "answer": fare,
            "mistakes": [
                ("intercept left out", fare - theta[0], "Add the intercept too."),
                ("coefficients swapped", swapped, "Pair each coefficient with its own feature."),
            ],
            "explanation": f"{tidy(theta[0])} + {tidy(theta[1])} × {km} + {tidy(theta[2])} × "
            f"{minutes} = {tidy(fare)}.",
        },
        {
            "prompt": "What is the residual, actual minus predicted?",
            "answer": paid - fare,
            "follow": f"{paid} - fare",
            "mistakes": [("sign reversed", fare - paid, "Take the prediction from the fare paid.")],
            "explanation": f"{paid} − {tidy(fare)} = {tidy(paid - fare)}, so the model predicted "
            f"too {'little' if paid > fare else 'much'}.",
        },
    ]
    return {
        "kind": "parts",
        "prompt": f"A linear model of taxi fares in euros has these coefficients.{model}"
        f"A trip of {km} km took {minutes} minutes and cost €{paid}.",
        "parts": [{"kind": "number", "decimals": 2, "unit": "€"} | part for part in parts],
        "inputs": {"theta": theta, "km": km, "minutes": minutes, "paid": paid},
    }
