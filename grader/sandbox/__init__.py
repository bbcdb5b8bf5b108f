"""Runs a function in a confined process. It knows nothing of machine learning.

    owner (supervises)  ->  keeper  ->  warm parent  ->  one fork for each run

The modules here run in the owner. Those under `inside` run in the other three processes.
docs/security.md gives the threat model.
"""

from grader.sandbox.channel import Channel
from grader.sandbox.child import Child
from grader.sandbox.errors import Reason, SandboxFailure, Stopped, Unavailable
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.settings import Walls

__all__ = [
    "Channel",
    "Child",
    "Reason",
    "Sandbox",
    "SandboxFailure",
    "Stopped",
    "Unavailable",
    "Walls",
]
