"""The fault drill: a class submits and sits an exam while everything under it is broken in turn.

Each deployment runs in a process of its own (faults_drill.py), on loopback, with its data on a
small tmpfs that only that process can see. Each fault must be seen to land. At the end every
acknowledged answer must be stored, and every accepted submission must have exactly one result,
with the score that is worked out here without the grader. Anything else is listed under `broken`.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from serving import report

from grader.sandbox.kernel import call

DEPLOYMENTS = ("embedded", "cluster")
TOTALS = ("accepted", "results", "answers", "lost_answers")
SHORT = {"submissions": 60, "sitters": 10, "lease": 2}
FULL = {"submissions": 1000, "sitters": 50, "lease": 4}
DISK_MB = 128
NEW_USER, NEW_MOUNT, NOBODY = 0x10000000, 0x00020000, 65534


def mount_small_disk(folder):
    """For this process and its children alone, so that it goes when they do. It needs no root."""
    user, group = os.geteuid(), os.getegid()
    call("unshare", NEW_USER | NEW_MOUNT)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user or NOBODY} {user} 1")  # PostgreSQL refuses root
    Path("/proc/self/gid_map").write_text(f"{group or NOBODY} {group} 1")
    call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, f"size={DISK_MB}m,mode=700".encode())


@contextmanager
def drill(deployment, options):
    """Starts it, and gives a function that waits for its figures."""
    with tempfile.TemporaryDirectory(prefix="heldout-drill-") as folder:
        disk = Path(folder, "disk")
        disk.mkdir()
        arguments = json.dumps(options | {"deployment": deployment, "folder": folder})
        process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("faults_drill.py"), arguments],
            stdout=subprocess.PIPE,
            preexec_fn=partial(mount_small_disk, disk),
            process_group=0,
        )

        def figures():
            said = process.stdout.readline()
            process.wait()
            return json.loads(said) if said else {"broken": ["The drill stopped: see above."]}

        with process:
            try:
                yield figures
            finally:
                process.send_signal(signal.SIGINT)  # if it still runs, it stops its own servers
                with suppress(subprocess.TimeoutExpired):
                    process.wait(90)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployments", nargs="+", choices=DEPLOYMENTS, default=DEPLOYMENTS)
    parser.add_argument("--short", action="store_true", help="every fault, but a small class")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    options = (SHORT if args.short else FULL) | {"seed": args.seed}
    with ExitStack() as stack:
        running = {name: stack.enter_context(drill(name, options)) for name in args.deployments}
        details = {name: figures() for name, figures in running.items()}
    totals = {name: sum(each.get(name, 0) for each in details.values()) for name in TOTALS}
    broken = [f"{name}: {what}" for name, each in details.items() for what in each["broken"]]
    report(totals | {"broken": broken} | details, args.json)
    return 1 if broken else 0


if __name__ == "__main__":
    raise SystemExit(main())
