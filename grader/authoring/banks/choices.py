"""Questions that are answered by picking, built from the answers that another system lists."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.entry import Content, Draft
from grader.authoring.banks.limits import MAX_ANSWERS
from grader.questions.quoting import literal

FULL = 0.9999  # other systems round their shares
BLANK = "_____"

_BY_PLACE = re.compile(
    r"(?i:\b(?:above|below|of these|previous|preceding)\b)|^(?i:both|neither)\b"
    r"|\b(?:[A-E] (?:and|or|\\&) [A-E]|[a-e]\)? (?:and|or) [b-e])\b"
)


class Answer(NamedTuple):
    text: str
    credit: float  # 1 is full credit
    feedback: str = ""  # Markdown
    tolerance: str = ""  # of a number


def require_few(count: int) -> None:
    if count > MAX_ANSWERS:
        raise Unfit(f"it has more than {MAX_ANSWERS} answers, rules or blanks")


def share(percent: str) -> float:
    if not re.fullmatch(r"[-+]?(?:\d{1,3}(?:[.,]\d*)?|[.,]\d+)", percent.strip()):
        raise Unfit(f'the weight "{percent[:20]}" is not a percentage')
    return round(float(percent.replace(",", ".")) / 100, 7)


def explained(content: Content, *more: str) -> Content:
    """With more paragraphs of explanation: the place for feedback that has no other."""
    texts = filter(None, (content.get("explanation"), *more))
    return content | {"explanation": "\n\n".join(dict.fromkeys(texts))}


def when(case: str, feedback: str) -> str:
    return feedback and f"**{case}:**\n\n{feedback}"


def on_outcome(right: str, wrong: str) -> list[str]:
    return [when("If your answer was right", right), when("If your answer was wrong", wrong)]


def true_false(answer: bool, if_right: str = "", if_wrong: str = "") -> Content:
    return {"kind": "true-false", "answer": answer, "if_right": if_right, "if_wrong": if_wrong}


def truth_among(answers: Sequence[Answer]) -> Content | None:
    """A true-false question, if that is all that these options make."""
    if sorted(answer.text.lower() for answer in answers) != ["false", "true"]:
        return None
    wrong, right = sorted(answers, key=lambda answer: answer.credit)
    if wrong.credit > 0 or right.credit < FULL:
        return None
    return true_false(right.text.lower() == "true", right.feedback, wrong.feedback)


def choice(answers: Sequence[Answer], draft: Draft, *, shuffle: bool = True) -> Content:
    answers = _distinct(answers, draft)
    keys = [answer for answer in answers if answer.credit >= FULL]
    if not keys:
        raise Unfit("no option earns full credit")
    if len(keys) > 1:
        draft.notes.append(f"{len(keys)} options are marked right, and each earns full credit")
    if any(answer.credit < 0 for answer in answers):
        draft.notes.append("a wrong option earns 0, not less; an assessment can set a penalty")
    options = [
        {"text": answer.text, "feedback": answer.feedback}
        | ({"right": True} if answer is keys[0] else {"credit": min(max(answer.credit, 0.0), 1.0)})
        for answer in answers
    ]
    return {"kind": "choice", "options": options, "shuffle": shuffle and _movable(answers)}


def multi_select(
    answers: Sequence[Answer], draft: Draft, *, shuffle: bool = True, scoring: str = "weights"
) -> Content:
    answers = _distinct(answers, draft)
    keys = [answer.credit for answer in answers if answer.credit > 0]
    if not keys:
        raise Unfit("no option is marked right")
    if all(abs(abs(answer.credit) - 1 / len(keys)) < 1e-4 for answer in answers):
        scoring = "partial" if scoring == "weights" else scoring
    if scoring == "weights" and sum(keys) < 0.99:
        raise Unfit(f"the weights of its right options add up to {sum(keys):.0%}, not 100%")
    options = [
        {"text": answer.text, "feedback": answer.feedback, "right": answer.credit > 0}
        | ({"credit": min(max(answer.credit, -1.0), 1.0)} if scoring == "weights" else {})
        for answer in answers
    ]
    shuffle = shuffle and _movable(answers)
    return {"kind": "multi-select", "options": options, "shuffle": shuffle, "scoring": scoring}


def matching(pairs: Sequence[tuple[str, str]], draft: Draft) -> Content:
    """Markdown on the left and plain text on the right. With no left, an entry is a distractor."""
    asked = list(dict.fromkeys(pair for pair in pairs if pair[0]))
    if len(asked) < sum(bool(left) for left, _ in pairs):
        draft.notes.append("a pair that was listed twice is asked once")
    if not asked or not all(right for _, right in asked):
        raise Unfit("an item has nothing to match it with" if asked else "it has no item to match")
    used = {right for _, right in asked}
    spare = list(dict.fromkeys(right for _, right in pairs if right and right not in used))
    if len(asked) > 1:
        return {"kind": "matching", "pairs": asked, "distractors": spare}
    options = [Answer(literal(text), float(text in used)) for text in (*used, *spare)]
    return {"kind": "parts", "parts": [choice(options, draft) | {"prompt": asked[0][0]}]}


def essay(guidance: str = "") -> Content:
    return {"kind": "open", "answer": guidance, "rubric": [{"text": "Answers the question"}]}


def blank(number: int) -> str:
    return f"({number}) {BLANK}"


def blanks(parts: Iterable[Content]) -> Content:
    """One part for each numbered blank in the prompt."""
    named = [part | {"prompt": f"Blank {number}"} for number, part in enumerate(parts, 1)]
    if not named:
        raise Unfit("it has no blank to fill in")
    return {"kind": "parts", "parts": named}


def _distinct(answers: Sequence[Answer], draft: Draft) -> list[Answer]:
    kept: dict[str, Answer] = {}
    for answer in answers:
        if not answer.text and answer.credit > 0:
            raise Unfit("an option that earns credit is empty")
        first = kept.setdefault(" ".join(answer.text.split()), answer)
        if max(first.credit, 0) != max(answer.credit, 0):
            raise Unfit(f'two options are both "{answer.text[:60]}", with different credit')
    kept.pop("", None)
    if len(kept) < 2:
        raise Unfit("it has fewer than two options")
    if len(kept) < len(answers):
        draft.notes.append("an empty or repeated option is left out")
    return list(kept.values())


def _movable(answers: Sequence[Answer]) -> bool:
    """Options such as "Both A and B" make sense only in their own order."""
    return not any(len(each.text) < 60 and _BY_PLACE.search(each.text) for each in answers)
