"""Simulated text messages. Each is a few sentences, and either class may use any sentence."""

import re

import numpy as np
import pandas as pd

ROWS = 4000
# Hooks have the words that everyone expects of spam; the other lures avoid them.
HOOKS = [
    "You have won a {gift}!",
    "Claim your free {gift} at {link}.",
    "URGENT: your prize of £{sum} expires {day}.",
    "Free entry to our £{sum} draw, text YES to {code}.",
]
LURES = [
    "Your {firm} account is suspended, verify it at {link}.",
    "A parcel is held at our depot until you pay the fee.",
    "Earn £{sum} a week from home, no experience needed.",
    "Loans up to £{sum} approved in minutes.",
    "Our records show you are owed compensation.",
    "Exclusive {firm} discount for selected customers.",
    "Double your savings with guaranteed returns.",
    "Unusual activity detected, confirm your password.",
    "A tax refund is pending, enter your card details.",
    "Reply STOP to {code} to opt out.",
    "Singles in your area want to chat.",
    "Lose weight fast with this miracle tea.",
    "Final notice before legal action.",
    "Upgrade to a new {gift} with nothing upfront.",
]
CHAT = [
    "Are you free for {meal} {day}?",
    "We won the quiz at the {place}!",
    "Running late, see you at the {place}.",
    "Can you pick up some {food} on the way home?",
    "Thanks for {meal}, it was lovely.",
    "The lecture has moved to {hour} o'clock.",
    "I left my keys at the {place} again.",
    "Did you finish the lab report?",
    "Mum says the train gets in at {hour}.",
    "Happy birthday! Hope you like the {gift}.",
    "Your dentist appointment is {day} at {hour}.",
    "I have paid my half of the rent.",
    "Sorry I missed you, I was in a meeting.",
    "Shall I bring {food} or have we got enough?",
    "Your parcel is with the neighbours.",
    "What was the wifi password?",
    "Good luck in the exam {day}.",
    "Football is off, the pitch is flooded.",
    "The plumber can come {day} after {hour}.",
    "Send me the photos when you get a minute.",
]
FILLERS = [
    "Call me {day}.",
    "Let me know by {hour}.",
    "Please reply soon.",
    "Don't forget!",
    "More at {link}.",
    "Only until {day}.",
    "Your reference is {code}.",
    "Have a good weekend.",
]
GREETINGS = ["", "", "Hi! ", "Hello. ", "Hey, you. ", "Good morning. ", "Good news! ", "Reminder: "]
SLOTS = {
    "gift": ["phone", "voucher", "watch", "tablet", "holiday", "bike", "camera"],
    "firm": ["bank", "mobile", "energy", "streaming", "shopping", "insurance"],
    "link": [f"{name}.example" for name in ("go", "info", "my-page", "click", "online", "portal")],
    "day": ["today", "tonight", "tomorrow", "on Monday", "on Thursday", "on Friday", "on Sunday"],
    "meal": ["lunch", "dinner", "coffee", "breakfast"],
    "place": ["library", "pub", "gym", "station", "office", "canteen"],
    "food": ["milk", "bread", "pasta", "apples", "cheese", "rice"],
    "sum": [100, 250, 500, 750, 1000, 2000, 5000],
    "hour": range(1, 13),
    "code": range(60000, 90000),
}


def generate(rng):
    groups = [HOOKS, LURES, CHAT]
    sentences = [sentence for group in groups for sentence in group]

    def chances(shares):
        within = [rng.dirichlet(np.full(len(group), 30)) for group in groups]
        return np.concatenate([share * p for share, p in zip(shares, within, strict=True)])

    def pick(options):
        return str(options[rng.integers(len(options))])

    usage = {"spam": chances([0.235, 0.705, 0.06]), "ham": chances([0.005, 0.045, 0.95])}
    rows = []
    for label in rng.choice(["spam", "ham"], ROWS, p=[0.25, 0.75]):
        chosen = rng.choice(len(sentences), rng.integers(2, 4), replace=False, p=usage[label])
        text = pick(GREETINGS) + " ".join([*(sentences[i] for i in chosen), pick(FILLERS)])
        rows.append((re.sub(r"{(\w+)}", lambda slot: pick(SLOTS[slot[1]]), text), label))

    table = pd.DataFrame(rows, columns=["message", "label"]).drop_duplicates("message")
    slips = rng.random(len(table)) < 0.015
    table["label"] = table["label"].mask(slips, table["label"].map({"spam": "ham", "ham": "spam"}))
    return table
