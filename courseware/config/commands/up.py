"""`heldout up`: a whole site from one command."""

import argparse
import fcntl
import http.client
import threading
from pathlib import Path

from courseware.config import supervisor
from courseware.config.commands import web, worker
from courseware.config.data_folder import data_folder
from courseware.refusal import Refused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--demo", action="store_true", help="load the bundled course and two logins"
    )
    web.add_arguments(parser)
    worker.add_arguments(parser)


def _serving(args: argparse.Namespace) -> bool:
    address = web.listen_address(args)
    loopback = "::1" if address.version == 6 else "127.0.0.1"
    host = loopback if address.is_unspecified else str(address)
    connection = http.client.HTTPConnection(host, args.port, timeout=5)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def _reach(args: argparse.Namespace) -> str:
    local = web.listen_address(args).is_loopback
    if args.public_url.startswith("https://"):
        return f"Your HTTPS proxy should forward to {args.host} port {args.port}."
    if local:
        return "Only this machine can connect. To serve a class, see docs/operating.md."
    return "Other machines can connect, but without HTTPS: passwords cross the network as they are."


def _ways_in(args: argparse.Namespace) -> list[str]:
    from courseware.config import demo, starting

    if args.demo:
        logins = demo.ensure().items()
        return [
            f"  {name.title():<10}  username: {name:<10}  password: {word}" for name, word in logins
        ]
    return starting.first_administrator(web.url(args))


def _serve(args: argparse.Namespace, stopping: threading.Event) -> None:
    from courseware.bank.versions import retry_without_sandbox

    services = [supervisor.Service("worker", f"--slots={args.slots}")]
    try:
        options = (f"--{name}={vars(args)[name]}" for name in ("host", "port", "processes"))
        services.append(supervisor.Service("web", *options))
        ways_in = _ways_in(args)
        retry_without_sandbox()
        while not _serving(args) and not stopping.wait(0.05):
            if services[-1].stopped:
                raise Refused("The web server could not start. Its error is above.")
        lines = [f"Heldout is running at {web.url(args)}", _reach(args), "", *ways_in, ""]
        print(
            *lines, f"Data is kept in {data_folder()}. Press Ctrl-C to stop.", sep="\n", flush=True
        )
        while not stopping.wait(0.5):
            for service in services:
                service.revive()
    finally:
        supervisor.stop(services)


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap, starting

    web.claim_port(args)
    web.configure(args)
    with Path(data_folder(), "up.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Refused(f"Heldout is already running from {data_folder()}.") from error
        bootstrap.start_django()
        starting.set_up()
        _serve(args, supervisor.stop_signal())
    return 0
