"""Questions that are answered by typing, built from the answers that another system lists.

An answer with full credit is a key. Any other becomes a named mistake, so that its feedback is
still given. Feedback that can't be tied to one answer joins the explanation.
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

ANYTHING = "*"
_WILDCARD = re.compile(r"(?<!\\)\*")
_LARGEST = Fraction(10) ** 300

Span = tuple[Fraction, Fraction]  # a value and its tolerance


def text(answers: Sequence[Answer], draft: Draft, *, exact: bool = False) -> Content:
    keys = list(dict.fromkeys(each.text for each in answers if each.credit >= FULL and each.text))
    if not keys:
        raise Unfit("no answer earns full credit")
    content = {"kind": "text", "answer": keys[0], "accept": keys[1:], "exact": exact}
    return _with_feedback(content, [(answer, answer.text) for answer in answers], draft)


def patterns(answers: Sequence[Answer], draft: Draft, *, exact: bool = False) -> Content:
    """Moodle's short answers, in which an asterisk stands for any text."""
    plain, otherwise = [], []
    for answer in answers:
        if answer.text == ANYTHING:
            otherwise.append(_otherwise(answer, draft))
            continue
        spellings = [answer.text]
        if _WILDCARD.search(answer.text):
            core = re.sub(r"^\*+|(?<![\\*])\*+$", "", answer.text).strip()
            spellings = [] if _WILDCARD.search(core) else [core, answer.text]
            fate = f'only "{core[:60]}" is taken for it' if spellings else "it is left out"
            draft.notes.append(f'"{answer.text[:60]}" has the wildcard *, so {fate}')
        plain += [answer._replace(text=each.replace(r"\*", "*")) for each in spellings]
    if _any_key(answers) and not _any_key(plain):
        raise Unfit(r"its key depends on the wildcard *; write \* for an asterisk itself")
    return explained(text(plain, draft, exact=exact), *otherwise)


def number(answers: Sequence[Answer], draft: Draft, unit: str = "") -> Content:
    otherwise = [_otherwise(answer, draft) for answer in answers if answer.text == ANYTHING]
    spans = [
        (answer, (value(answer.text), abs(value(answer.tolerance or "0"))))
        for answer in answers
        if answer.text != ANYTHING
    ]
    keys = _outermost([span for answer, span in spans if answer.credit >= FULL])
    if not keys:
        raise Unfit("no answer earns full credit")
    for index, (answer, span) in enumerate(spans):
        later = [key for each, key in spans[index:] if each.credit >= FULL and key in keys]
        if answer.credit < FULL and any(_overlap(span, key) for key in later):
            raise Unfit(f"the wrong answer {answer.text[:30]} overrides part of the right range")
    first, *others = (float(key) for key, _ in keys)
    content = {"kind": "number", "answer": first, "accept": others, "unit": unit} | _tolerance(keys)
    listed = [(answer, float(span[0])) for answer, span in spans]
    return explained(_with_feedback(content, listed, draft), *otherwise)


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


def _any_key(answers: Sequence[Answer]) -> bool:
    return any(answer.credit >= FULL and answer.text for answer in answers)


def _otherwise(answer: Answer, draft: Draft) -> str:
    if answer.credit >= FULL:
        raise Unfit("any answer at all earns full credit")
    _note_partial(answer, draft)
    return when("For any other answer", answer.feedback)


def _note_partial(answer: Answer, draft: Draft) -> None:
    if 0 < answer.credit < FULL:
        near = f" ± {answer.tolerance}" if answer.tolerance.strip("0.") else ""
        draft.notes.append(
            f'"{answer.text[:60]}{near}" earned {answer.credit:.0%} and now earns nothing, '
            "because a typed answer is either right or wrong"
        )


def _overlap(one: Span, other: Span) -> bool:
    return abs(one[0] - other[0]) < one[1] + other[1] or one[0] == other[0]


def _outermost(spans: list[Span]) -> list[Span]:
    spans = list(dict.fromkeys(spans))
    return [
        span
        for span in spans
        if not any(
            other != span and abs(other[0] - span[0]) + span[1] <= other[1] for other in spans
        )
    ]


def _tolerance(keys: list[Span]) -> Content:
    if len({tolerance for _, tolerance in keys}) == 1:
        return {"absolute": float(keys[0][1])}
    size, widest = max((abs(key), tolerance) for key, tolerance in keys)
    ratio = Fraction(round(widest / size * 10_000), 10_000)
    if ratio < 1 and all(abs(key) * ratio == tolerance for key, tolerance in keys):
        return {"relative": float(ratio)}
    raise Unfit("its right answers have different tolerances, and a question here has one")


def _with_feedback(content: Content, listed: list[tuple[Answer, Any]], draft: Draft) -> Content:
    mistakes, loose = {}, []
    for answer, key in listed:
        _note_partial(answer, draft)
        words = literal(answer.text)
        if answer.credit >= FULL:
            loose.append(when("If your answer was right", answer.feedback))
        elif answer.text and not _is_key(content, key):
            mistakes[key] = [f"answered {answer.text[:100]}", key, answer.feedback]
        elif answer.tolerance.strip("0."):
            loose.append(when(f"If you were only near {words}", answer.feedback))
        elif answer.text:
            draft.notes.append(f'"{answer.text[:60]}" can\'t be told from the key, so it is right')
    return explained(content | {"mistakes": list(mistakes.values())}, *loose)


def _is_key(content: Content, key: Any) -> bool:
    variant = questions.load(content | {"prompt": "?", "mistakes": [["trial", key]]})
    trials = questions.mistaken(variant, 0)
    return any(questions.mark(variant, 0, trial.raw).credit == 1 for trial in trials)
