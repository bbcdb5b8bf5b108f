"""Say what to do about the errors that code commonly meets away from its own machine."""

import ast
import errno
import re
import sys
from collections.abc import Callable
from pathlib import Path

from grader.contract import Diagnosis
from grader.harness import tracebacks
from grader.harness.forbidding import Forbidden
from grader.harness.orders import TRAIN_FILE
from grader.harness.removed import replacement
from grader.harness.script import Script
from grader.harness.surroundings import NoKeyboard

_READ_TRAIN = f'pd.read_csv("{TRAIN_FILE}")'
_NETWORK = ("socket", "urllib.request", "http.client", "ssl", "ftplib", "urllib3", "requests")
_DOWNLOADERS = {"requests", "kaggle", "kagglehub", "gdown", "wget", "opendatasets", "ucimlrepo"}
_PROCESSES = ("subprocess", "multiprocessing", "concurrent.futures.process")


def for_error(error: BaseException, script: Script) -> list[Diagnosis]:
    found = (rule(error, script) for rule in _RULES)
    return next(([hint] for hint in found if hint), [])


def _passed_through(error: BaseException, *packages: str) -> bool:
    prefixes = tuple(f"{package}." for package in packages)
    return any(f"{name}.".startswith(prefixes) for name in tracebacks.modules(error))


def _missing_library(error: BaseException) -> str:
    missing = isinstance(error, ModuleNotFoundError) and error.name
    return missing.partition(".")[0] if missing else ""


def _failing_line(error: BaseException, script: Script) -> str:
    places = tracebacks.places(error, script.program)[-1:]
    return "".join(text for cell, line, _ in places for text in cell.lines[line - 1 : line])


def _reads_train_instead(error: BaseException, script: Script) -> str:
    """The failing line with the right file in it, if the task has a file."""
    assigned = re.match(r"\s*(\w+)\s*=[^=].*\bread_\w+\(", _failing_line(error, script))
    return f"{assigned[1] if assigned else 'df'} = {_READ_TRAIN}" * Path(TRAIN_FILE).exists()


def _early_exit(error: BaseException, script: Script) -> Diagnosis | None:
    if not isinstance(error, SystemExit):
        return None
    advice = "Your code called exit() before it was graded. Remove the call, and let the file end."
    return Diagnosis("early_exit", "Your code exits early", advice)


def _keyboard(error: BaseException, script: Script) -> Diagnosis | None:
    if not isinstance(error, NoKeyboard):
        return None
    advice = (
        "Nobody is at the keyboard while your code is graded. Replace input() with the value "
        "that you would type, or delete that part."
    )
    return Diagnosis("input", "input() can't be answered", advice)


def _forbidden(error: BaseException, script: Script) -> Diagnosis | None:
    if not isinstance(error, Forbidden):
        return None
    advice = f"The point of this task is to do it without {error.name}. Remove that import."
    return Diagnosis("forbidden_library", f"{error.name} is not allowed in this task", advice)


def _colab(error: BaseException, script: Script) -> Diagnosis | None:
    if _missing_library(error) != "google":
        return None
    advice = (
        "google.colab exists only in Colab, and your Drive can't be mounted here. Delete the "
        f"import and the lines that use it. A task's data is in {TRAIN_FILE}, beside your code."
    )
    fix = _reads_train_instead(error, script)
    return Diagnosis("colab", "This is not Colab", advice, fix)


def _download(error: BaseException, script: Script) -> Diagnosis | None:
    fetches = isinstance(error, OSError) and re.search(
        r"\b(fetch_\w+|load_dataset|get_rdataset)\(", _failing_line(error, script)
    )
    if not (
        fetches or _missing_library(error) in _DOWNLOADERS or _passed_through(error, *_NETWORK)
    ):
        return None
    advice = (
        "There is no network while your code is graded, so it can't download anything. A task's "
        f"data is in {TRAIN_FILE}, beside your code."
    )
    return Diagnosis("download", "No downloads", advice, _reads_train_instead(error, script))


def _bundled_data(error: BaseException, script: Script) -> Diagnosis | None:
    if not _passed_through(error, "sklearn.datasets", "statsmodels.datasets"):
        return None
    if not isinstance(error, OSError | ImportError) and "load" not in _failing_line(error, script):
        return None
    advice = (
        "The datasets that come with the libraries are hidden while your code is graded, because "
        f"they could hold the answers to a task. Use {TRAIN_FILE}, which is beside your code."
    )
    fix = _reads_train_instead(error, script)
    return Diagnosis("bundled_data", "Libraries' own datasets are hidden", advice, fix)


def _process(error: BaseException, script: Script) -> Diagnosis | None:
    if not (isinstance(error, OSError) and _passed_through(error, *_PROCESSES)):
        return None
    advice = (
        "Your code can't start other programs or processes, nor install anything. The task's page "
        "lists the libraries that are here. n_jobs is fine, and runs one job at a time."
    )
    return Diagnosis("process", "No other programs", advice)


def _own_path(error: BaseException, script: Script) -> Diagnosis | None:
    absent = isinstance(error, OSError) and (
        isinstance(error, FileNotFoundError | NotADirectoryError)
        or error.errno in (errno.EACCES, errno.EROFS)
        or "non-existent directory" in str(error)
    )
    backslashes = isinstance(error, SyntaxError) and "unicodeescape" in str(error)
    if not (backslashes or absent):
        return None
    path = getattr(error, "filename", None) if isinstance(error, OSError) else None
    advice = (
        f"{'That path' if path is None else repr(str(path))} is not in the folder where your code "
        f"is graded. A task's data is in {TRAIN_FILE}, beside your code. Read and write files by "
        "their name alone, with no folder in front."
    )
    writes = re.search(
        r"\b(to_\w+|save\w*|dump|makedirs|mkdir|chdir)\(", _failing_line(error, script)
    )
    fix = "" if writes else _reads_train_instead(error, script)
    return Diagnosis("own_path", "A path from your own computer", advice, fix)


def _removed_api(error: BaseException, script: Script) -> Diagnosis | None:
    found = replacement(tracebacks.headline(error))
    if found is None:
        return None
    version = getattr(sys.modules.get(found.library), "__version__", "")
    advice = f"{found.what} is gone from {found.library} {version}. {found.instead}"
    return Diagnosis("removed_api", f"{found.what} has been removed", advice, found.fix)


def _not_installed(error: BaseException, script: Script) -> Diagnosis | None:
    library = _missing_library(error)
    if not library or library in sys.modules:
        return None
    advice = (
        f"{library} is not among the libraries on the task's page, and pip lines are skipped. "
        "Submit one file that uses those libraries, or ask your instructor to add this one."
    )
    return Diagnosis("missing_library", f"{library} is not installed", advice)


def _cell_order(error: BaseException, script: Script) -> Diagnosis | None:
    places = tracebacks.places(error, script.program)
    if not places or not (failed := places[0][0]).number or isinstance(error, SyntaxError):
        return None
    title = "Cells are out of order"
    retry = "Then choose Restart and Run All in your notebook: that is how it is run here."
    if isinstance(error, NameError) and error.name:
        for cell, tree in script.trees:
            if cell.number > failed.number and error.name in _defined(tree):
                advice = (
                    f"Cell {failed.number} uses {error.name}, which is not defined until cell "
                    f"{cell.number}. Move cell {cell.number} above cell {failed.number}. {retry}"
                )
                return Diagnosis("cell_order", title, advice)
        if failed.ran:
            advice = (
                f"No cell defines {error.name}. If it works for you, the notebook remembers "
                f"a cell that you have since changed or deleted. Define {error.name}. {retry}"
            )
            return Diagnosis("deleted_cell", f"{error.name} is never defined", advice)
    for cell in script.program.cells:
        if cell.number > failed.number and cell.ran and failed.ran and cell.ran < failed.ran:
            advice = (
                f"You last ran cell {cell.number} before cell {failed.number}, but here cells run "
                f"from top to bottom. Put them in the order that they need. {retry}"
            )
            return Diagnosis("cell_order", title, advice)
    return None


def _defined(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


# The first that applies is shown, so the more specific come first.
_RULES: tuple[Callable[[BaseException, Script], Diagnosis | None], ...] = (
    _early_exit,
    _keyboard,
    _forbidden,
    _colab,
    _removed_api,
    _download,
    _bundled_data,
    _process,
    _own_path,
    _not_installed,
    _cell_order,
)
