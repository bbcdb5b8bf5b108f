"""A fixed question's new key: checked, and stored as a version of the question."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from courseware.bank import versions
from courseware.bank.models import Pool, QuestionVersion, Variant
from courseware.refusal import Refused
from courseware.regrading.models import Regrade
from grader import questions
from grader.authoring import variants
from grader.questions import rekeying
from grader.questions.contract import Raw
from grader.questions.markup import data_uri


def rekeyed(base: Variant, seed: int, raw: Raw, also: bool, explanation: str) -> questions.Variant:
    if base.version.generated:
        raise Refused("Each student has their own key here. Mend the generator, then mark again.")
    try:
        new = (rekeying.accepting if also else rekeying.corrected)(base.parsed, seed, raw)
        if new == base.parsed:
            raise Refused("Give an answer that the key does not already accept.")
        data = questions.dump(new) | ({"explanation": explanation} if explanation else {})
        return variants.sound(data)
    except questions.InvalidQuestion as error:
        raise Refused(f"That can't be a key. {error}") from error


def _named(data: Any, images: dict[str, str]) -> Any:
    """A variant's data as its author writes it: with each image's name in place of its bytes."""
    if isinstance(data, dict):
        return {key: _named(value, images) for key, value in data.items()}
    if isinstance(data, list):
        return [_named(value, images) for value in data]
    if isinstance(data, str):
        for name, encoded in images.items():
            data = data.replace(data_uri(name, encoded), quote(name))
    return data


def _publish(like: QuestionVersion, content: dict[str, Any]) -> Variant:
    question = replace(versions.authored_question(like), content=content)
    staged = versions.stage_questions(like.question.course, [question], like.trusted)
    versions.switch_questions(staged)
    return Variant.objects.get(version=staged[0], number=0)


def changes_bank(regrade: Regrade) -> bool:
    """Not if the question has since been reworded, or, for an undo, edited in any way."""
    latest, done = regrade.question_latest, regrade.undoes
    if regrade.action != Regrade.Action.KEY or latest is None or latest.generated:
        return False
    if done:
        return changes_bank(done) and latest.variants.get(number=0).data == done.corrected
    return regrade.base is not None and regrade.base.version_id == latest.id


def store(regrade: Regrade) -> Variant:
    """The corrected variant, saved."""
    assert regrade.base
    assert regrade.corrected
    version = regrade.base.version
    if changes_bank(regrade):
        images = version.content.get("images", {})
        content = _named(regrade.corrected, images) | ({"images": images} if images else {})
        return _publish(version, content)
    corrected = questions.load(regrade.corrected)
    kept_out = versions.new_variant(version, corrected, Pool(regrade.base.pool), number=None)
    kept_out.save()
    return kept_out


def take_back(undoing: Regrade) -> None:
    """Give the question the content that it had before its key was changed."""
    if changes_bank(undoing):
        assert undoing.question_latest
        assert undoing.undoes
        assert undoing.undoes.base
        _publish(undoing.question_latest, undoing.undoes.base.version.content)
