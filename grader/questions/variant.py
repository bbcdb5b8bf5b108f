"""A variant as plain data, and its identity."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, get_args

from pydantic import ValidationError

from grader.questions.answers import form
from grader.questions.base import Part, Variant
from grader.questions.faults import Fault, InvalidQuestion, faults_of
from grader.questions.kinds import AnyPart
from grader.questions.parts import Parts

KINDS: dict[str, type[Variant]] = {
    get_args(model.model_fields["kind"].annotation)[0]: model
    for model in (*get_args(AnyPart), Parts)
}


def load(data: Mapping[str, Any]) -> Variant:
    """Raises InvalidQuestion, a ValueError, with every fault and its key."""
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        raise InvalidQuestion(
            Fault("kind", f"should be one of {', '.join(KINDS)}, not {kind!r:.40}")
        )
    for key in ("name", "weight", "follow"):
        if key in data:
            raise InvalidQuestion(Fault(key, 'this key belongs to a part of a "parts" question'))
    try:
        return KINDS[kind].model_validate(dict(data))
    except ValidationError as error:
        raise InvalidQuestion(*faults_of(error)) from None


def dump(variant: Variant) -> dict[str, Any]:
    """JSON that loads as an equal variant. Defaults are left out, so a new key changes no dump."""
    return variant.model_dump(mode="json", exclude_defaults=True)


def identity(variant: Variant) -> str:
    """A hash of what is asked. An answer means the same to all variants that share it.

    Keys, tolerances, scoring, feedback and explanations are no part of it, and nor is the order in
    which shuffled options were written.
    """
    asked = [
        [
            member.kind,
            section.prompt,
            member.pinned() if isinstance(member, Part) else (),
            [[each.label, each.unit, [o.label for o in each.options]] for each in section.fields],
        ]
        for member, section in zip(variant.sections(), form(variant, 0), strict=True)
    ]
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()
