"""Running the checks side by side, each in a thread that is abandoned if it takes too long."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from courseware.config.doctor.findings import Finding, State, broken, cause, discreet

Check = Callable[[], Iterator[Finding]]


@dataclass(frozen=True)
class Part:
    name: str
    state: State
    found: str
    mend: str


def _part(name: str, findings: list[Finding]) -> Part:
    findings = list(map(discreet, findings))
    state = max((each.state for each in findings), key=list(State).index)
    mends = dict.fromkeys(each.mend for each in findings if each.mend)
    return Part(name, state, " ".join(each.found for each in findings), " ".join(mends))


def _checks(mail_to: str) -> dict[str, Check]:
    from courseware.config.doctor import address, broker, database, mail, sandbox, storage, workers

    return {
        "sandbox": sandbox.check,
        "database": database.check,
        "broker": broker.check,
        "storage": storage.check,
        "mail": partial(mail.check, mail_to),
        "workers": workers.check,
        "address": address.check,
    }


def _run(check: Check, findings: list[Finding]) -> None:
    try:
        for finding in check():
            findings.append(finding)  # one by one, in case the next never comes
    except Exception as error:
        mend = "Check its setting, and that this user may use it."
        findings.append(broken(f"The check failed: {cause(error)}.", mend))


def examine(seconds: float, mail_to: str, only: list[str]) -> list[Part]:
    from courseware.config import bootstrap

    try:
        bootstrap.start_django()
    except Exception as error:
        mend = "Correct the variable, or make the data folder writable by this user."
        return [_part("settings", [broken(f"{cause(error)}.", mend)])]
    checks = {name: check for name, check in _checks(mail_to).items() if name in only or not only}
    found: dict[str, list[Finding]] = {name: [] for name in checks}
    threads = {
        name: threading.Thread(target=_run, args=[check, found[name]], daemon=True)
        for name, check in checks.items()
    }
    deadline = time.monotonic() + seconds
    for thread in threads.values():
        thread.start()
    parts = []
    silent = broken(
        f"The check did not finish in {seconds:g} s.",
        "See that the part is running and that no firewall hides it, or raise --timeout.",
    )
    for name, thread in threads.items():
        thread.join(max(0, deadline - time.monotonic()))
        parts.append(_part(name, [*found[name], silent] if thread.is_alive() else found[name]))
    return parts
