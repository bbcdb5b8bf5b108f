"""Send a file to a task on a running site. It needs no data folder, and never starts Django."""

from heldout.command import add_arguments, run

__all__ = ["add_arguments", "run"]
