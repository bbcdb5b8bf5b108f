"""`heldout web`: the production web server."""

import argparse
import ipaddress
import os
import socket
from urllib.parse import urlsplit

from courseware.config.supervisor import stop_with_supervisor
from courseware.refusal import Refused


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 256:
        raise argparse.ArgumentTypeError("give a number from 1 to 256")
    return int(text)


def _public_url(text: str) -> str:
    at = urlsplit(text)
    if text and (at.scheme not in ("http", "https") or not at.hostname or at.path.strip("/")):
        raise argparse.ArgumentTypeError(
            "give a scheme and a host, as in https://marks.example.edu"
        )
    return text.rstrip("/")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (%(default)s)")
    parser.add_argument("--port", type=_port, default=8000, help="port to listen on (%(default)s)")
    parser.add_argument(
        "--public-url",
        type=_public_url,
        default=os.environ.get("HELDOUT_PUBLIC_URL", ""),
        help="the address that people use, such as that of an HTTPS proxy",
    )
    parser.add_argument(
        "--processes",
        type=count,
        default=min(4, max(2, cores())),
        help="how many processes serve pages (%(default)s)",
    )


def listen_address(args: argparse.Namespace) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    found = socket.getaddrinfo(args.host, args.port, type=socket.SOCK_STREAM)
    return ipaddress.ip_address(min(found)[4][0])


def claim_port(args: argparse.Namespace) -> None:
    """The server would share a port with another of its kind, so find out now that it is free."""
    try:
        address = listen_address(args)
        family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        socket.create_server((str(address), args.port), family=family).close()
    except OSError as error:
        raise Refused(
            f"Can't listen on {args.host} port {args.port}: {error.strerror}. "
            "Choose another with --host or --port."
        ) from error


def url(args: argparse.Namespace) -> str:
    host = socket.gethostname() if listen_address(args).is_unspecified else args.host
    return str(args.public_url or f"http://{f'[{host}]' if ':' in host else host}:{args.port}")


def configure(args: argparse.Namespace) -> None:
    """With no public URL, the names by which other machines reach this one can't be known."""
    os.environ["HELDOUT_PUBLIC_URL"] = args.public_url
    address = listen_address(args)
    unknown = not args.public_url and not address.is_loopback
    os.environ.setdefault("HELDOUT_ALLOWED_HOSTS", "*" if unknown else str(address))


def _set_up(args: argparse.Namespace) -> None:
    from django.db import connection

    from courseware.config import bootstrap, starting

    claim_port(args)
    starting.set_up()
    with bootstrap.database_errors_refused():
        ways_in = starting.first_administrator(url(args))
    connection.close()  # before the server forks
    print(f"Heldout is starting at {url(args)}", *ways_in, sep="\n", flush=True)


def run(args: argparse.Namespace) -> int:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    from courseware.config import bootstrap

    supervised = stop_with_supervisor()
    configure(args)
    bootstrap.start_django()
    from courseware.config.lanes import THREADS

    if not supervised:
        _set_up(args)
    bootstrap.collect_static()
    Granian(
        "courseware.config.wsgi:application",
        address=str(listen_address(args)),
        port=args.port,
        interface=Interfaces.WSGI,
        workers=args.processes,
        blocking_threads=THREADS,
        backlog=8192,
        backpressure_timeout=10_000,
        websockets=False,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
    ).serve()
    return 0
