"""A worker process's grader, with its warm parent. The web process never imports this."""

from functools import cache, lru_cache

from django.conf import settings

from courseware import files
from courseware.bank.models import QuestionVersion
from courseware.bank.versions import authored_question
from grader import questions
from grader.authoring import variants
from grader.grading import Grader, Prepared
from grader.sandbox import Unavailable


@cache
def grader() -> Grader:
    return Grader(hidden=[settings.DATA_DIR], libraries=settings.EXTRA_LIBRARIES)


@lru_cache(maxsize=8)
def prepared(digest: str) -> Prepared:
    return Prepared.from_bytes(files.cached(digest))


def generate(version: QuestionVersion, seeds: list[int]) -> list[tuple[int, questions.Variant]]:
    question = authored_question(version)
    try:
        return variants.generate(question, seeds, grader().sandbox)
    except Unavailable:
        if not version.trusted:
            raise
        return variants.generate(question, seeds, None)
