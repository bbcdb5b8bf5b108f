"""A case is an industry, its data and a goal. The data is the same whatever the goal, so only the
goal decides the task, and no industry has a key that could be learnt by heart."""

TOPIC = "task-cases"
USE = "exam"

FIELDS = ["who", "one", "facts", "amount", "event", "items", "basket", "tie", "action"]
INDUSTRIES = [
    "A bank | client | income, savings and payments | yearly card spending | close their account"
    " | services | branch visit | sent money to each other | waiving the monthly fee",
    "A mobile network | subscriber | calls, data use and devices | monthly bill | switch provider"
    " | add-ons | order | called each other | a free month of roaming",
    "A game studio | player | sessions, scores and settings | weekly playing time | stop playing"
    " | virtual goods | purchase | played on the same team | a welcome bonus",
    "A gym chain | member | visits, classes and fitness tests | monthly training time | cancel"
    " | snacks and drinks | café order | trained together | a free coaching session",
    "An online college | learner | logins, exercises and forum posts | weekly study time | drop out"
    " | courses | enrolment | worked together | a weekly reminder",
    "A farm supplier | grower | land, crops and machinery | yearly spending | miss a payment"
    " | products | delivery | shared equipment | a visit from an adviser",
    "A rail operator | passenger | routes, times and fares | yearly distance travelled"
    " | claim a refund | extras | booking | travelled together | a free upgrade",
    "A music service | listener | plays, skips and searches | daily listening time | unsubscribe"
    " | songs | playlist | followed each other | a personalised home page",
]
# A task's goals, and what it gives.
TASKS = {
    "Regression": (
        "estimate a new {one}'s {amount}, a figure that it knows for past {one}s",
        "put a figure on each {one}'s future {amount}, learning from past figures",
        "an amount for each individual",
    ),
    "Classification": (
        "say whether or not each {one} will {event}, learning from who did so in the past",
        "mark the {one}s who are going to {event}, given past {one}s marked in that way",
        "one of a set of known categories",
    ),
    "Causal modelling": (
        "know how much {action} changes {amount}, compared with doing nothing",
        "know whether {action} makes {one}s less likely to {event} than they would otherwise be",
        "the effect of an action",
    ),
    "Clustering": (
        "divide its {one}s into a few natural types, which nobody has defined yet",
        "discover which segments its {one}s fall into, with no labels to go on",
        "groups of individuals that were not known beforehand",
    ),
    "Co-occurrence grouping": (
        "list the sets of {items} that often appear in the same {basket}",
        "find rules saying which {items} tend to come with which others in one {basket}",
        "items that appear together in transactions",
    ),
    "Profiling": (
        "describe each {one}'s normal behaviour, so that departures from it stand out",
        "characterise the usual pattern and range of its {one}s' behaviour as a whole",
        "a description of typical behaviour",
    ),
    "Link prediction": (
        "use the network of which {one}s have {tie} to foresee which new pairs will do so",
        "infer the connections missing from its partial graph of which {one}s have {tie}",
        "missing or future connections in a network",
    ),
    "Dimensionality reduction": (
        "replace these columns with {few} scores for each {one} that lose little information",
        "describe every {one} by just {few} new numbers, from which the rest can nearly be rebuilt",
        "a few new features that stand for many",
    ),
    "Similarity matching": (
        "pick one {one} and retrieve the {few} others whose records are closest to theirs",
        "rank all its other {one}s by how much they resemble one chosen {one}",
        "the individuals most like a given one",
    ),
}
# These tasks can be recast as the others listed, which would make a second answer defensible.
NOT_OFFERED = {
    "Link prediction": ["Classification", "Similarity matching"],
    "Causal modelling": ["Regression", "Classification"],
    "Clustering": ["Profiling"],
}


def generate(rng):
    parts = dict(zip(FIELDS, rng.choice(INDUSTRIES).split(" | "), strict=True))
    task = rng.choice(list(TASKS))
    *goals, output = TASKS[task]
    goal = rng.choice(goals).format(few=rng.randint(3, 8), **parts)
    others = [name for name in TASKS if name != task and name not in NOT_OFFERED.get(task, [])]
    wrong = [
        {
            "text": name,
            "feedback": f"That gives {TASKS[name][-1]}. This case asks for {output}.",
            "mistake": f"{name} for {task}".lower(),
        }
        for name in rng.sample(others, 3)
    ]
    return {
        "kind": "choice",
        "prompt": f"{parts['who']} keeps a full history of its {parts['one']}s, including "
        f"{rng.randrange(60, 301, 20)} columns about their {parts['facts']}. It wants to {goal}."
        "\n\nWhich data-science task is this case?",
        "options": [{"text": task, "right": True}, *wrong],
        "explanation": f"The goal is to {goal}. The output is {output}, so this is {task.lower()}.",
        "inputs": {"industry": parts["who"], "goal": goal},
    }
