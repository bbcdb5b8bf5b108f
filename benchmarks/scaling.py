"""Submissions a second on the medium workload, with one worker process and then with two.

On the cluster the second worker has a data folder of its own.
"""

import asyncio
import subprocess
import time
from contextlib import contextmanager

from lab import parser, running_lab
from serving import report

STUDENTS = 16


async def throughput(lab):
    clients = [await lab.student(number) for number in range(STUDENTS)]
    await asyncio.gather(*(lab.submit(client, "warm") for client in clients[:8]))
    began = time.monotonic()
    for client in clients:
        sent = await client.request(f"{lab.page}submit/", {"code": lab.workload.model})
        assert sent.status == 302, sent
    await asyncio.to_thread(lab.site.wait_until_idle)
    return STUDENTS / (time.monotonic() - began)


@contextmanager
def another_worker(site):
    own = {"HELDOUT_DATA": str(site.data.with_name("second"))} if site.servers else {}
    with subprocess.Popen([*site.command, "worker", "--slots=1"], env=site.env | own) as worker:
        try:
            time.sleep(8)  # to import its libraries
            yield
        finally:
            worker.terminate()


def main():
    args, figures = parser(__doc__).parse_args(), {}
    for deployment in args.deployments:
        with running_lab(deployment, "medium", STUDENTS, "--slots=1") as lab:
            one = asyncio.run(throughput(lab))
            with another_worker(lab.site):
                two = asyncio.run(throughput(lab))
        figures[deployment] = {
            "one": round(one, 2),
            "two": round(two, 2),
            "ratio": round(two / one, 2),
        }
    report(figures, args.json)


if __name__ == "__main__":
    main()
