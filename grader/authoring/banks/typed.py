"""Questions that are answered by typing, built from the answers that another system lists.

There the first answer that fits decides. Here the keys come first and then the rules in order, so
an answer with full credit becomes a key only if no earlier one takes credit from it. The rest
become rules. Where no rule gives credit, plain wrong answers become named mistakes instead.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from grader import questions
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import FULL, Answer, explained, when
from grader.authoring.banks.entry import Content, Draft
from grader.questions.numbers import Unreadable, parse, shown
from grader.questions.quoting import literal
from grader.questions.rules import WILDCARD, escaped, fits, unescaped

ANYTHING = "*"
_LARGEST = Fraction(10) ** 300

Span = tuple[Fraction, Fraction]  # a value and its tolerance
Other = tuple[Answer, Content, Any]  # with its rule's own keys, and its value if it is a plain one


def text(answers: Sequence[Answer], draft: Draft, *, exact: bool = False) -> Content:
    return patterns([a._replace(text=escaped(a.text)) for a in answers], draft, exact=exact)


def patterns(answers: Sequence[Answer], draft: Draft, *, exact: bool = False) -> Content:
    """Moodle's short answers, in which an asterisk stands for any text."""
    answers = _listed([answer for answer in answers if answer.text])
    wild = [answer for answer in answers if WILDCARD.search(answer.text)]
    fold = str if exact else str.casefold

    def wins(answer: Answer, spelling: str) -> bool:
        rivals = (each for each in answers if each is answer or each in wild)
        first = next((each for each in rivals if fits(fold(each.text), fold(spelling))), None)
        return first is not None and first.credit >= FULL

    right = [answer for answer in answers if answer.credit >= FULL]
    plain = [(answer, unescaped(answer.text)) for answer in right if answer not in wild]
    samples = [(a, each) for a in right if a in wild for each in _samples(a.text)]
    keys = [key for key in plain if wins(*key)] or [key for key in samples if wins(*key)][:1]
    if not keys:
        raise Unfit("no answer earns full credit")
    feedback = keys[0][0].feedback
    first, *more = dict.fromkeys(key for answer, key in keys if answer.feedback == feedback)
    draft.notes += (
        rf'in "{answer.text[:60]}", * stands for any text; write \* for an asterisk itself'
        for answer in wild
        if answer.credit > 0 and answer.text != ANYTHING
    )
    others: list[Other] = [
        (answer, {"answer": answer.text}, None if answer in wild else unescaped(answer.text))
        for answer in answers
        if answer in wild or answer.credit < FULL or unescaped(answer.text) not in (first, *more)
    ]
    content = {"kind": "text", "answer": first, "accept": more, "exact": exact}
    return _with_others(content | {"if_right": feedback}, others, draft)


def number(answers: Sequence[Answer], draft: Draft, unit: str = "") -> Content:
    answers = _listed(answers)
    spans = {
        answer: (value(answer.text), abs(value(answer.tolerance or "0")))
        for answer in answers
        if answer.text != ANYTHING
    }
    keys = _number_keys(spans)
    main, tolerance = keys[0], _tolerance(*spans[keys[0]])

    def is_usual(answer: Answer) -> bool:
        return "absolute" in tolerance and spans[answer][1] == spans[main][1]

    more = [key for key in keys[1:] if is_usual(key) and key.feedback == main.feedback]
    draft.notes += (
        f"where the range around {answer.text[:30]} touches a right one, the answer is right"
        for answer, span in spans.items()
        for key in (main, *more)
        if answer.credit < FULL and answers.index(answer) < answers.index(key)
        if abs(span[0] - spans[key][0]) == span[1] + spans[key][1]
    )
    others: list[Other] = []
    loose = []
    for place, answer in enumerate(answers):
        if answer.text == ANYTHING:
            others.append((answer, {}, None))
        elif answer.credit < FULL or not any(
            _covers(spans[k], spans[answer]) for k in (main, *more)
        ):
            middle, margin = map(float, spans[answer])
            plain = middle if is_usual(answer) else None
            others.append((answer, {"answer": middle, "absolute": margin}, plain))
        elif place < answers.index(main) and answer.feedback != main.feedback:
            loose.append(when(f"If you answered {literal(answer.text)}", answer.feedback))
    first, *accept = (float(spans[key][0]) for key in (main, *more))
    content = {"kind": "number", "answer": first, "accept": accept, "unit": unit} | tolerance
    return explained(_with_others(content | {"if_right": main.feedback}, others, draft), *loose)


def value(written: str) -> Fraction:
    try:
        found = parse(written.strip())
    except Unreadable as error:
        hint = f" ({error})" if "could be" in str(error) else ""
        raise Unfit(f'"{written.strip()[:40]}" is not a number{hint}') from None
    if abs(found) > _LARGEST:
        raise Unfit(f"{written[:40]} is too large a number")
    return found


def between(low: str, high: str) -> tuple[str, str]:
    """A range as its middle and a tolerance."""
    ends = value(low), value(high)
    return shown(sum(ends) / Fraction(2)), shown(abs(ends[1] - ends[0]) / 2)


def _listed(answers: Sequence[Answer]) -> list[Answer]:
    """Without repeats, and without those that an answer for anything at all keeps from counting."""
    listed = list(dict.fromkeys(answers))
    for place, answer in enumerate(listed):
        if not answer.text.strip(ANYTHING) and answer.text:
            if answer.credit >= FULL:
                raise Unfit("any answer at all earns full credit")
            return listed[: place + 1]
    return listed


def _samples(pattern: str) -> list[str]:
    """Texts that may stand as the key of a pattern: without its outer wildcards, and as it is."""
    core = re.sub(r"^\*+|(?<![\\*])\*+$", "", pattern).strip()
    return [unescaped(each) for each in (core, pattern) if each]


def _number_keys(spans: dict[Answer, Span]) -> list[Answer]:
    """The right answers that lie within no other, and that no earlier wrong answer overlaps."""
    right, wrong = list[Answer](), list[Span]()
    for answer, span in spans.items():
        if answer.credit < FULL:
            wrong.append(span)
        elif not any(_overlap(span, each) for each in wrong):
            right.append(answer)
    if not right and any(answer.credit >= FULL for answer in spans):
        raise Unfit("a wrong answer that is listed first overrides part of the right range")
    if not right:
        raise Unfit("no answer earns full credit")
    ranges = {spans[answer]: answer for answer in reversed(right)}
    outer = [a for s, a in ranges.items() if not any(o != s and _covers(o, s) for o in ranges)]
    return sorted(outer, key=right.index)


def _overlap(one: Span, other: Span) -> bool:
    return abs(one[0] - other[0]) < one[1] + other[1] or one[0] == other[0]


def _covers(outer: Span, inner: Span) -> bool:
    return abs(outer[0] - inner[0]) + inner[1] <= outer[1]


def _tolerance(key: Fraction, margin: Fraction) -> Content:
    """The page states it, and "to within 0.437" would give away a key of 43.7."""
    ratio = margin / abs(key) if key else Fraction(1)
    if ratio < 1 and (ratio * 1000).denominator == 1 and len(shown(margin).strip("0.")) > 1:
        return {"relative": float(ratio)}
    return {"absolute": float(margin)}


def _with_others(content: Content, others: list[Other], draft: Draft) -> Content:
    credited = any(answer.credit > 0 for answer, _, _ in others)
    mistakes: dict[Any, list[Any]] = {}
    rules = []
    for answer, own, plain in others:
        taken = plain is not None and answer.credit < FULL and _is_key(content, plain)
        if taken and isinstance(plain, str):
            draft.notes.append(f'"{plain[:60]}" can\'t be told from the key, so it is right')
        elif plain is not None and not (taken or credited):
            mistakes.setdefault(plain, [f"answered {answer.text[:100]}", plain, answer.feedback])
        elif answer.credit > 0 or answer.feedback or (credited and answer.text != ANYTHING):
            credit = 1.0 if answer.credit >= FULL else max(answer.credit, 0.0)
            rules.append(own | {"credit": credit, "feedback": answer.feedback})
    return content | {"mistakes": list(mistakes.values()), "rules": rules}


def _is_key(content: Content, key: Any) -> bool:
    variant = questions.load(content | {"prompt": "?", "mistakes": [["trial", key]]})
    trials = questions.mistaken(variant, 0)
    return any(questions.mark(variant, 0, trial.raw).credit == 1 for trial in trials)
