"""Simulated shoppers. The seed picks which kinds of shopper there are, and moves their centres."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

ROWS = 3000
# Visits, basket, and the shares on offer, online and fresh.
KINDS = np.array(
    [
        [4, 110, 0.15, 0.1, 0.5],  # the weekly family shop
        [16, 12, 0.12, 0.08, 0.2],  # lunch on the go
        [9, 30, 0.6, 0.1, 0.25],  # bargain hunters
        [3, 120, 0.2, 0.75, 0.25],  # home delivery
        [14, 28, 0.15, 0.12, 0.7],  # daily cooks
        [1.5, 20, 0.2, 0.15, 0.2],  # passers-by
        [1.5, 150, 0.6, 0.4, 0.12],  # bulk buyers
        [5, 35, 0.45, 0.7, 0.65],  # vegetable boxes
    ]
)


def generate(rng):
    kinds = rng.permutation(KINDS)[: rng.integers(5, 7)]
    centres = np.hstack([np.log(kinds[:, :2]), logit(kinds[:, 2:])])
    centres += rng.uniform(-0.12, 0.12, centres.shape)
    segment = rng.choice(len(kinds), ROWS, p=rng.dirichlet(np.full(len(kinds), 60)))
    drawn = centres[segment] + rng.normal(0, [0.36, 0.36, 0.42, 0.5, 0.4], (ROWS, 5))
    return pd.DataFrame(
        {
            "visits_a_month": np.exp(drawn[:, 0]).round(1),
            "basket_eur": np.exp(drawn[:, 1]).round(2),
            "discount_share": expit(drawn[:, 2]).round(2),
            "online_share": expit(drawn[:, 3]).round(2),
            "fresh_share": expit(drawn[:, 4]).round(2),
            "years_as_member": rng.uniform(0.1, 10, ROWS).round(1),
            "segment": np.array(list("ABCDEFGH"))[segment],
        }
    )
