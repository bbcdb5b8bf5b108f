from grader.authoring.kit import tidy

TOPIC = "quartiles-and-box-plots"
USE = "exam"


def generate(rng):
    q1, iqr = rng.randint(60, 120), rng.randrange(8, 26, 2)
    q3, reach = q1 + iqr, 1.5 * iqr
    beyond = int(reach) + rng.choice([-1, 1]) * rng.randint(1, iqr // 2)
    x = rng.choice([q1 - beyond, q3 + beyond])
    return {
        "kind": "true-false",
        "prompt": f"Some measurements have quartiles Q1 = {q1} and Q3 = {q3}. By the 1.5 IQR rule, "
        f"the value {x} is an outlier.",
        "answer": beyond > reach,
        "explanation": f"The IQR is {iqr}, so the fences are {tidy(q1 - reach)} and "
        f"{tidy(q3 + reach)}. {x} lies {'outside' if beyond > reach else 'between'} them.",
        "inputs": {"q1": q1, "q3": q3, "x": x},
    }
