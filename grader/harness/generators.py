"""The sandbox's side of an author's `generate(rng)`, which makes a task's data or its cases."""

import numpy as np
import pandas as pd

from grader.contract import Status
from grader.harness import replies, wire
from grader.harness.orders import GenerateOrder, report_and_wait, take
from grader.harness.script import Script
from grader.sandbox.channel import Channel


def main(channel: Channel) -> None:
    order: GenerateOrder = take(channel)
    script = Script(order, "generator")  # not __main__: its own demonstration need not run
    report_and_wait(channel, "ready")
    try:
        script.run()
        generate = script.names.get("generate")
        made = generate(np.random.default_rng(order.entropy)) if callable(generate) else None
        expected = pd.DataFrame if order.table else dict
        if not isinstance(made, expected):
            message = f"It must define generate(rng), returning a {expected.__name__}."
            replies.close_open_phase(channel, "failed", message=message, status=Status.INVALID)
            return
        data = wire.dumps(made) if isinstance(made, dict) else made.to_csv(index=False).encode()
    except BaseException as error:
        replies.raised(channel, error, script, list)
    else:
        replies.close_open_phase(channel, "open", data=data)
