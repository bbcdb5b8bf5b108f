"""Starting imports and exports. Workers do them: see `work`."""

from typing import Any

from django.db import transaction

from courseware import files, locks
from courseware.courses.models import Enrolment
from courseware.editing.models import Transfer
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.refusal import Refused

MAX_UNDER_WAY = 5  # in one course
MAX_VARIANTS = 20  # of each generator, in an export


def _hand_over(transfer: Transfer) -> None:
    transfer.state = Transfer.State.WORKING
    transfer.job = enqueue("transfer", transfer.id, Priority.CONTENT, owner=transfer.by.user_id)
    transfer.save()


def _require_room(by: Enrolment) -> None:
    if by.course.transfers.filter(state=Transfer.State.WORKING).count() >= MAX_UNDER_WAY:
        raise Refused(f"{MAX_UNDER_WAY} imports and exports are under way. Wait for one to finish.")


def _start(by: Enrolment, sort: str, name: str, content: bytes = b"", **options: Any) -> Transfer:
    _require_room(by)  # before anything is stored
    file = files.put(content) if sort in (Transfer.Sort.BANK_IN, Transfer.Sort.ZIP_IN) else ""
    with transaction.atomic():
        locks.lock(by.course)
        _require_room(by)
        transfer = by.course.transfers.create(
            by=by, sort=sort, name=name[-200:], file=file, options=options
        )
        _hand_over(transfer)
    return transfer


def import_bank(
    by: Enrolment,
    name: str,
    content: bytes,
    use: str = "graded",
    unit: str = "",
    agreed: bool = False,
) -> Transfer:
    """It stops at a preview until `agree` is called, unless that is `agreed` already.

    With no `unit`, the questions go in one named after the file.
    """
    return _start(by, Transfer.Sort.BANK_IN, name, content, use=use, unit=unit, agreed=agreed)


def upload_course(by: Enrolment, name: str, content: bytes, overwrite: bool = False) -> Transfer:
    return _start(by, Transfer.Sort.ZIP_IN, name, content, overwrite=overwrite, agreed=False)


def download_course(by: Enrolment) -> Transfer:
    return _start(by, Transfer.Sort.ZIP_OUT, "course.zip")


def export_bank(by: Enrolment, variants: int, unit: str = "") -> Transfer:
    name = f"{unit or 'questions'}.xml"
    return _start(by, Transfer.Sort.BANK_OUT, name, variants=variants, unit=unit)


@transaction.atomic
def agree(by: Enrolment, transfer_id: int) -> None:
    """A second click changes nothing."""
    locks.lock_id(Transfer, transfer_id)
    transfer = by.course.transfers.get(id=transfer_id)
    if transfer.state == Transfer.State.PREVIEW:
        transfer.by, transfer.options["agreed"] = by, True
        _hand_over(transfer)
