"""Our keys as the answers that Moodle lists, for a question of its own or an embedded one."""

from grader.authoring.banks.choices import Answer
from grader.questions.kinds.choice import Choice
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.text import Text
from grader.questions.numbers import shown
from grader.questions.tolerance import Tolerance, written


def picked(part: Choice | MultiSelect, notes: list[str]) -> list[Answer]:
    if isinstance(part, Choice):
        return [Answer(o.text, 1 if o.right else o.credit, o.feedback) for o in part.options]
    if part.scoring == "weights":
        return [Answer(o.text, o.credit, o.feedback) for o in part.options]
    share = 1 / sum(offer.right for offer in part.options)
    if part.scoring == "all":
        notes.append("Moodle gives part of the credit for some of the right options")
    wrong = -1 if part.scoring == "all" else -share
    return [Answer(o.text, share if o.right else wrong, o.feedback) for o in part.options]


def worded(part: Text) -> list[Answer]:
    answers = [Answer(key, 1) for key in (part.answer, *part.accept)]
    answers += [Answer(each.answer, 0, each.feedback) for each in part.mistakes]
    return [answer._replace(text=answer.text.replace("*", r"\*")) for answer in answers]


def numeric(part: Number, notes: list[str]) -> list[Answer]:
    if part.follow:
        notes.append("Moodle gives no credit for following from an earlier wrong answer")
    keys = [near(part, key, 1) for key in (part.answer, *part.accept)]
    return keys + [near(part, m.answer, 0)._replace(feedback=m.feedback) for m in part.mistakes]


def near(rule: Tolerance, key: float, credit: float) -> Answer:
    places = None if rule.whole else rule.places(key)
    step = written(0.0) if places is None else written(0.51) / written(10.0) ** places
    allowed = max(
        step, written(rule.absolute or 0), written(rule.relative or 0) * abs(written(key))
    )
    return Answer(repr(key), credit, "", shown(allowed))


def instructed(prompt: str, rule: Tolerance) -> str:
    """Our page says how precise to be, and Moodle's does not."""
    if not rule.unit and rule.decimals is None and rule.figures is None:
        return prompt
    return (
        f"{prompt}\n\nGive your answer {f'in {rule.unit}, ' * bool(rule.unit)}{rule.precision()}."
    )
