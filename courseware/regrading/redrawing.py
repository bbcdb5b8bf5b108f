"""Running a mended generator on the seeds that students were dealt. Only workers import this."""

from courseware.bank import engine
from courseware.bank.models import Pool, Variant
from courseware.bank.versions import new_variant
from courseware.jobs.queue import Lease
from courseware.refusal import Refused
from courseware.regrading.dealt import variants_of
from courseware.regrading.models import Regrade
from grader import questions
from grader.contract import AuthorError
from grader.sandbox import Unavailable

SEEDS = 50  # in one job, so that a submission never waits long behind it


def redraw(regrade: Regrade, lease: Lease) -> float:
    """Store the next few variants, out of the deal. Returns the share that is done."""
    version = regrade.question_latest
    if regrade.action != Regrade.Action.LATEST or regrade.undoes_id:
        return 1
    assert version
    assert regrade.assessment
    dealt = variants_of(regrade.assessment, version.question).defer("data")
    lacking = dealt.exclude(identity__in=version.variants.values("identity"))
    lacking = lacking.filter(id__gt=regrade.cursor).order_by("id")
    if not version.generated or not (old := list(lacking[:SEEDS])):
        return 1
    try:
        drawn = dict(engine.generate(version, [variant.seed for variant in old]))
    except (AuthorError, Unavailable) as problem:
        raise Refused(f"The latest version could not be run: {problem}") from problem
    new = [
        new_variant(version, drawn[each.seed], Pool(each.pool), None, each.seed)
        for each in old
        if each.seed in drawn and questions.identity(drawn[each.seed]) == each.identity
    ]
    done = 1 - lacking.filter(id__gt=old[-1].id).count() / dealt.count()
    with lease.batch(done):
        Variant.objects.bulk_create(new)
        Regrade.objects.filter(id=regrade.id).update(cursor=old[-1].id)
    return done
