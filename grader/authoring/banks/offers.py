"""Our keys as the answers that Moodle lists, for a question of its own or an embedded one."""

from collections.abc import Iterator

from grader.authoring.banks.choices import Answer
from grader.authoring.banks.typed import ANYTHING
from grader.questions.base import Part
from grader.questions.kinds.choice import Choice
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.text import Text
from grader.questions.kinds.true_false import TrueFalse
from grader.questions.layout import Layout
from grader.questions.numbers import shown, value_of
from grader.questions.rules import escaped
from grader.questions.tolerance import Tolerance, written

_LAYOUT = Layout(0, 0)


def truths(part: TrueFalse) -> list[Answer]:
    return [
        Answer(str(truth), 1, part.if_right)
        if truth == part.answer
        else Answer(str(truth), 1)
        if str(truth) in part.also
        else Answer(str(truth), 0, part.if_wrong)
        for truth in (True, False)
    ]


def picked(part: Choice | MultiSelect, notes: list[str]) -> list[Answer]:
    """Moodle can't pin one option, so we shuffle the rest: the key is often written first."""
    options = part.offers(_LAYOUT) if part.pinned() else part.options
    if isinstance(part, Choice):
        return [
            Answer(o.text, 1)
            if o.text in part.also
            else Answer(o.text, 1 if o.right else o.credit, o.feedback)
            for o in options
        ]
    if part.scoring == "weights":
        return [Answer(o.text, o.credit, o.feedback) for o in options]
    share = 1 / sum(offer.right for offer in options)
    if part.scoring == "all":
        notes.append("Moodle gives part of the credit for some of the right options")
    wrong = -1 if part.scoring == "all" else -share
    return [Answer(o.text, share if o.right else wrong, o.feedback) for o in options]


def worded(part: Text) -> list[Answer]:
    keys = (part.answer, *part.accept, *_also_typed(part))
    return _in_order(
        [Answer(escaped(key), 1, part.if_right) for key in keys],
        [Answer(rule.answer, rule.credit, rule.feedback) for rule in part.rules],
        [Answer(escaped(each.answer), 0, each.feedback) for each in part.mistakes],
    )


def numeric(part: Number, notes: list[str]) -> list[Answer]:
    if part.follow:
        notes.append("Moodle gives no credit for following from an earlier wrong answer")
    keys = [near(part, key, 1, part.if_right) for key in (part.answer, *part.accept)]
    also = (value_of(each, part.unit) for each in _also_typed(part))
    keys += [Answer(shown(value), 1, "", "0") for value in also if value is not None]
    rules = [
        Answer(ANYTHING, rule.credit, rule.feedback, "0")
        if rule.answer is None
        else near(rule.tolerance(part), rule.answer, rule.credit, rule.feedback)
        for rule in part.rules
    ]
    return _in_order(keys, rules, [near(part, m.answer, 0, m.feedback) for m in part.mistakes])


def lost(part: Part) -> Iterator[str]:
    """A note if some of the other right answers can't be listed."""
    if isinstance(part, Number | Text):
        kept = len(_also_typed(part)) == len(part.also)
    else:
        kept = isinstance(part, Choice | TrueFalse) or not part.also
    if not kept:
        yield "Moodle will not give full credit for the other answers that are accepted here"


def _also_typed(part: Number | Text) -> list[str]:
    return [each for each in part.also if part.words(_LAYOUT, (each,)) == each]


def _in_order(keys: list[Answer], rules: list[Answer], mistakes: list[Answer]) -> list[Answer]:
    """Moodle takes the first that fits, so a mistake goes before any rule that only comments."""
    end = max((place for place, rule in enumerate(rules, 1) if rule.credit), default=0)
    return [*keys, *rules[:end], *mistakes, *rules[end:]]


def near(rule: Tolerance, key: float, credit: float, feedback: str = "") -> Answer:
    places = None if rule.whole else rule.places(key)
    step = written(0.0) if places is None else written(0.51) / written(10.0) ** places
    allowed = max(
        step, written(rule.absolute or 0), written(rule.relative or 0) * abs(written(key))
    )
    return Answer(repr(key), credit, feedback, shown(allowed))


def instructed(prompt: str, rule: Tolerance) -> str:
    """Our page says how precise to be, and Moodle's does not."""
    if not rule.unit and rule.decimals is None and rule.figures is None:
        return prompt
    return (
        f"{prompt}\n\nGive your answer {f'in {rule.unit}, ' * bool(rule.unit)}{rule.precision()}."
    )
