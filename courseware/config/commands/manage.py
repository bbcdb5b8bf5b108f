"""`heldout manage`: Django's own commands, such as `changepassword`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the command and its arguments")


def run(args: argparse.Namespace) -> int:
    from django.core.management import execute_from_command_line

    from courseware.config import bootstrap

    bootstrap.prepare_for(args.command)
    execute_from_command_line(["heldout manage", *args.command])
    return 0
