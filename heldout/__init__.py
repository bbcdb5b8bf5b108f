"""Send work to a Heldout site from a notebook or a script, and see its result.

    import heldout
    heldout.download(site="https://heldout.example.edu", task="house prices")
    heldout.submit(site="https://heldout.example.edu", task="house prices")

Whatever a call leaves out is read from HELDOUT_SITE, HELDOUT_TOKEN, HELDOUT_TASK, HELDOUT_COURSE
and HELDOUT_ALLOW_HTTP. With no token anywhere, it asks for one.
"""

from heldout import notebook
from heldout.problem import Problem
from heldout.result import Result
from heldout.work import download, submit

__all__ = ["Problem", "Result", "download", "submit"]

notebook.watch()
