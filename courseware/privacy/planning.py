"""Finding the rows that go with a person, by following foreign keys back from their account."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, QuerySet

from courseware.accounts.models import User
from courseware.attempts.models import Answer, Slot
from courseware.courses.models import Enrolment
from courseware.marking.models import Rubric
from courseware.privacy import sharing
from courseware.privacy.relations import Fate, Key, fate_of, keys_to
from courseware.privacy.sharing import Rows, no_rows

CHUNK = 500


def among(model: type[Model], ids: Iterable[Any], key: str = "pk") -> Iterator[QuerySet[Any]]:
    listed = sorted(ids)
    for start in range(0, len(listed), CHUNK):
        yield model._base_manager.filter(**{f"{key}__in": listed[start : start + CHUNK]})


@dataclass(frozen=True)
class Plan:
    spared: Rows
    heirs: dict[int, int]  # the new first slot of each rubric
    going: Rows = field(default_factory=no_rows)
    unlinked: list[tuple[Key, int]] = field(default_factory=list)  # a key, and the row that has it
    staying: list[tuple[Key, int, int]] = field(default_factory=list)  # and the row that it names

    def remove(self, model: type[Model], ids: Iterable[Any]) -> None:
        """Add these rows, and all that hangs from them."""
        if not (new := set(ids) - self.going[model]):
            return
        self.going[model] |= new
        for key in (key for key in keys_to(model) if key.model is not Answer):
            found = among(key.model, new, key.attname)
            self._follow(
                key, [row for rows in found for row in rows.values_list("pk", key.attname)]
            )

    def _follow(self, key: Key, rows: list[tuple[int, int]]) -> None:
        own = []
        for pk, target in rows:
            fate = fate_of(key)
            if fate is Fate.GOES and pk in self.spared[key.model]:
                fate = Fate.STAYS if key.related_model is Enrolment else Fate.UNLINKED
            if fate is Fate.STAYS:
                self.staying.append((key, pk, target))
            elif fate is Fate.UNLINKED:
                self.unlinked.append((key, pk))
            elif not (key.model is Rubric and pk in self.heirs):
                own.append(pk)
        self.remove(key.model, own)

    def answers(self) -> Iterator[QuerySet[Any]]:
        """These go too. They are too many to list, and nothing hangs from them."""
        return among(Answer, self.going[Slot], "slot")

    def held(self) -> list[tuple[Key, int, int]]:
        """The rows that need a stand-in."""
        return [each for each in self.staying if each[1] not in self.going[each[0].model]]


def plan(user: User) -> Plan:
    shared = sharing.in_teams(user)
    found = Plan(shared.spared, sharing.rubric_heirs(user))
    found.remove(User, [user.id])
    for model, ids in shared.abandoned.items():
        found.remove(model, ids)
    return found
