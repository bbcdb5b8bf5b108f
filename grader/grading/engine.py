"""The grader as its callers see it."""

import logging
import time
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Self

from grader.authoring.course import TaskFolder
from grader.contract import AuthorError, Mode, Report, Result, Status
from grader.grading import function_runs, limits, model_runs, preparing, tables
from grader.grading.cases import Cases
from grader.grading.libraries import bundled_data, files_to_hide, versions
from grader.grading.prepared import Prepared
from grader.grading.restricted import Restricted
from grader.grading.runs import Halt
from grader.harness.orders import LIBRARIES_VARIABLE
from grader.sandbox import Sandbox, Unavailable, Walls

logger = logging.getLogger(__name__)

_NOT_YOURS = "This is not your fault, and no attempt was used."


class Grader:
    """Owns a warm sandbox. Threads may share one.

    `hidden` paths can't be read by submissions, even where they lie among the libraries.
    `libraries` are import names to offer beyond the standard ones.
    """

    def __init__(
        self,
        hidden: Iterable[str | Path] = (),
        libraries: Iterable[str] = (),
        walls: Walls | str | None = None,
    ) -> None:
        extra = list(libraries)
        self.libraries = versions(extra)
        self._hidden, self._walls = [*hidden, *bundled_data()], walls
        self.sandbox = Sandbox(
            warm="grader.harness.warm:full",
            rehearse="grader.harness.warm:rehearse",
            hidden=self._hidden,
            env={LIBRARIES_VARIABLE: " ".join(extra)},
            walls=walls,
        )
        self._restricted = Restricted(self._bare_sandbox)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Begin warming, without waiting for it."""
        self.sandbox.start()

    def close(self) -> None:
        self.sandbox.close()
        self._restricted.close()

    def prepare(self, folder: TaskFolder, seed: int, previous: Prepared | None = None) -> Prepared:
        """Raises AuthorError, or SandboxFailure if the author's code can't be run here.

        `previous` is an earlier version of the task. Its data is kept unless the files, seed or
        keys that made it have changed, so a new metric or reference needs only `rescore`.
        """
        return preparing.prepare(self.sandbox, folder, seed, self.libraries, previous)

    def grade(
        self, prepared: Prepared, name: str, content: bytes, mode: Mode = Mode.SCORE
    ) -> Result:
        """Never raises: each failure is a status that names its owner."""
        start = time.perf_counter()
        try:
            result = self._grade(prepared, name, content, mode)
        except limits.Refused as refusal:
            result = Result(Report(Status.INVALID, str(refusal)))
        except Halt as halt:
            result = Result(halt.report, halt.reached_hidden)
        except Unavailable as error:
            result = Result(Report(Status.PLATFORM_ERROR, f"{error.reason} {_NOT_YOURS}"))
        except AuthorError:
            logger.exception("The task %r can't be graded", prepared.task.title)
            result = Result(Report(Status.AUTHOR_ERROR, f"This task is faulty. {_NOT_YOURS}"))
        except Exception:
            logger.exception("Grading failed for the task %r", prepared.task.title)
            result = Result(Report(Status.PLATFORM_ERROR, f"The grader failed. {_NOT_YOURS}"))
        seconds = time.perf_counter() - start
        return replace(
            result, seconds=seconds, data_hash=prepared.data_hash, libraries=dict(self.libraries)
        )

    def grade_file(self, prepared: Prepared, path: str | Path, mode: Mode = Mode.SCORE) -> Result:
        """Raises OSError if it can't be read. Of a file over the limit, only the start is read."""
        path = Path(path)
        with path.open("rb") as opened:
            content = opened.read(limits.max_bytes(path.name) + 1)
        return self.grade(prepared, path.name, content, mode)

    def _grade(self, prepared: Prepared, name: str, content: bytes, mode: Mode) -> Result:
        task = prepared.task
        limits.check(task, name, len(content))
        if limits.is_table(name):
            return tables.grade(prepared, content, mode)
        program, folders = limits.read_program(name, content), files_to_hide(task.forbid)
        with self._restricted.without(folders) if folders else nullcontext(self.sandbox) as sandbox:
            if isinstance(prepared.data, Cases):
                seed = prepared.facts.run_seed
                return function_runs.grade(sandbox, task, prepared.data, program, seed, mode)
            return model_runs.grade(sandbox, prepared, program, mode)

    def _bare_sandbox(self, folders: tuple[Path, ...]) -> Sandbox:
        plots = all(folder.name != "matplotlib" for folder in folders)
        warm = "grader.harness.warm:" + ("plots_only" if plots else "bare")
        return Sandbox(warm=warm, hidden=[*self._hidden, *folders], walls=self._walls)
