"""Who the simulated students are, and how they answer. Pure rules."""

import math
from dataclasses import dataclass
from random import Random

from grader import questions
from grader.questions.contract import Field

SIZE = 24
STRONG = 0.6
ABSENT, LEAVING, FADING = (2,), (5, 11), (19,)


@dataclass(frozen=True)
class Student:
    number: int  # from 1, and the higher the abler

    @property
    def username(self) -> str:
        return f"simulated{self.number:02}"

    def ability(self, week: int) -> float:
        """The chance of answering an ordinary question rightly."""
        if self.number in FADING and week > 2:
            return 0.25
        return 0.12 + 0.86 * math.pow(self.number / SIZE, 0.7)

    def attends(self, week: int) -> bool:
        return self.number not in ABSENT and (self.number not in LEAVING or week == 0)


def _slip(fields: tuple[Field, ...], key: dict[str, str], rng: Random) -> dict[str, str]:
    """A wrong answer that no author foresaw."""
    field = rng.choice(fields)
    if field.control == "select":
        other = rng.choice([each for each in fields if each != field] or [field])
        return {field.name: key[other.name], other.name: key[field.name]}
    if field.options:
        return {
            field.name: rng.choice([o.value for o in field.options if o.value != key[field.name]])
        }
    return {field.name: str(rng.randint(2, 9))}


def answer(variant: questions.Variant, seed: int, ability: float, rng: Random) -> dict[str, str]:
    key = questions.solution(variant, seed).raw
    if rng.random() < ability:
        return key
    declared = sorted(questions.mistaken(variant, seed), key=lambda mistake: mistake.name)
    if declared:  # the first by name is the class's favourite
        return rng.choice([declared[0], *declared]).raw
    asked = [section.fields for section in questions.form(variant, seed) if section.fields]
    return key | _slip(rng.choice(asked), key, rng)


def dissent(variant: questions.Variant, seed: int, ability: float) -> dict[str, str]:
    """As if the key of this choice were wrong: the strong all choose the same other option."""
    key = questions.solution(variant, seed).raw
    field = questions.form(variant, seed)[0].fields[0]
    other = min((o for o in field.options if o.value != key[field.name]), key=lambda o: o.label)
    return {field.name: other.value} if ability > STRONG else key
