TOPIC = "leakage-at-decision-time"

# Each story lists its stages in order, with two facts that become known at each.
STORIES = {
    "whether a parcel will be returned": {
        "the order is placed": ["The price of the goods", "The customer's earlier returns"],
        "the parcel is packed": ["The weight on the packing scales", "The time taken to pack it"],
        "the van leaves": ["The van's actual departure time", "The van's weight at the gate"],
        "the parcel is delivered": ["The time of delivery", "Who signed for the parcel"],
    },
    "whether a patient will be readmitted": {
        "the operation is booked": ["The patient's age", "The type of operation planned"],
        "the patient is admitted": ["Temperature on admission", "Minutes late for admission"],
        "the operation ends": ["The actual length of the operation", "Blood lost in the operation"],
        "the patient goes home": ["Total nights spent in hospital", "Pain on leaving hospital"],
    },
    "the price that a crop will fetch": {
        "the seed is sown": ["The variety sown", "The field's yield last year"],
        "the crop flowers": ["Days from sowing to flowering", "Plant height at flowering"],
        "the harvest ends": ["The tonnes harvested", "Rainfall during the harvest"],
        "the buyer tests the grain": ["The buyer's protein reading", "The buyer's quality grade"],
    },
    "whether a new employee will stay a year": {
        "the application arrives": ["Years of earlier experience", "Qualifications listed"],
        "the interview ends": ["The interview score", "The actual length of the interview"],
        "the contract is signed": ["The salary finally agreed", "Days from offer to signature"],
        "the first month ends": ["Absences in the first month", "Overtime in the first month"],
    },
}


def generate(rng):
    target, story = rng.choice(list(STORIES.items()))
    stages, now = list(story), rng.randrange(3)
    facts = [(fact, i) for i, stage in enumerate(stages) for fact in story[stage]]
    shown = sorted(rng.sample(facts, 5), key=lambda pair: pair[1])
    usable, leaks = [f for f, i in shown if i <= now], [f for f, i in shown if i > now]
    if not usable or not leaks:
        return None
    return {
        "kind": "sorting",
        "prompt": f"Events happen in this order: {'; '.join(stages)}. A model must predict "
        f"{target}, **just after {stages[now]}**. Sort the candidate features.",
        "categories": {"Usable": usable, "Leaks": leaks},
        "explanation": f"A feature is usable if it is known by the time {stages[now]}.\n\n"
        + "\n".join(f"- {fact}: known when {stages[i]}." for fact, i in shown),
        "inputs": {"stages": stages, "decision": stages[now]},
    }
