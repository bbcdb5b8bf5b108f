"""Reading a task's folder. Data files are only looked for here; `grader.datasets` reads them."""

import difflib
import keyword
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from grader.authoring.course import TaskFolder
from grader.contract import AuthorError, Kind, Limits, Problem, Split, Task, Thresholds
from grader.scoring.catalogue import METRICS

MANIFEST = "task.toml"
MAX_MANIFEST_BYTES = 64 * 1024
MAX_FILES = 500
MAX_FOLDER_BYTES = 1024**3

_Fault = tuple[str, str]  # a key, and what is wrong with it
_Rule = tuple[Callable[[Any], bool], str]  # a test, and what passes it in words


def _is_text(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= 200


def _is_list(value: object) -> bool:
    return isinstance(value, list) and len(value) <= 50 and all(map(_is_text, value))


def _between(low: float, high: float, *, whole: bool = False) -> _Rule:
    types = (int,) if whole else (int, float)
    words = f"a {'whole ' if whole else ''}number from {low:g} to {high:g}"
    return (lambda value: type(value) in types and low <= value <= high), words


_TEXT: _Rule = (_is_text, "text in quotes, of at most 200 characters")
_LIST: _Rule = (_is_list, 'a list of at most 50 names in quotes, such as ["a", "b"]')
_TABLES: dict[str, dict[str, _Rule]] = {
    "split": {
        "hidden": _between(0.01, 0.9),
        "public": _between(0.01, 0.9),
        "group": _TEXT,
        "time": _TEXT,
    },
    "thresholds": {"zero": _between(-1e100, 1e100), "full": _between(-1e100, 1e100)},
    "limits": {
        "seconds": _between(0.1, 3600),
        "memory_mb": _between(16, 65536, whole=True),
        "disk_mb": _between(1, 4096, whole=True),
    },
}
_KEYS: dict[str, _Rule] = {
    **dict.fromkeys(("title", "target", "data", "train", "hidden", "generate"), _TEXT),
    **dict.fromkeys(("metrics", "functions", "forbid"), _LIST),
    **{name: (lambda value: isinstance(value, dict), f"a [{name}] table") for name in _TABLES},
    "kind": (lambda value: value in tuple(Kind), f"one of {', '.join(Kind)}"),
    "positive": (
        lambda value: _is_text(value) or isinstance(value, int | float),
        "a label: text in quotes, a number, true or false",
    ),
    "predictions_file": (lambda value: isinstance(value, bool), "true or false"),
}
_SOURCES = ("data", "train", "hidden", "generate")
_FOR_FUNCTIONS = ("functions", "forbid")
_FOR_BOTH = ("title", "kind", "generate", "limits")


def load_task(folder: str | Path) -> TaskFolder:
    """Read a task's folder from disk. Dot files and caches are left out."""
    folder = Path(folder)
    if not (folder / MANIFEST).is_file():
        raise AuthorError(Problem(MANIFEST, "", f"there is no such file in {folder}"))
    root = folder.resolve()
    paths: dict[str, Path] = {}
    size = 0
    for path in _walk(root):
        name = path.relative_to(root).as_posix()
        if not path.resolve().is_relative_to(root):
            raise AuthorError(Problem(name, "", "this link leads out of the task's folder"))
        paths[name] = path
        size += path.stat().st_size
        if len(paths) > MAX_FILES or size > MAX_FOLDER_BYTES:
            message = f"a task's folder may hold {MAX_FILES} files and 1 GB; this one holds more"
            raise AuthorError(Problem(root.name, "", message))
    try:
        files = {name: path.read_bytes() for name, path in paths.items()}
    except OSError as error:
        raise AuthorError(Problem(str(error.filename), "", str(error.strerror))) from error
    return parse_task(root.name, files)


def parse_task(slug: str, files: Mapping[str, bytes]) -> TaskFolder:
    """Check `task.toml` against the folder's files, reporting every problem at once."""
    declared = _read_manifest(files)
    faults: list[_Fault] = []
    sound = _keep_sound(declared, _KEYS, "", faults)
    for name in _TABLES:
        if name in sound:
            sound[name] = _keep_sound(sound[name], _TABLES[name], f"{name}.", faults)
    # A key of the wrong type is left out of `sound`; it mustn't then be called missing too.
    reported = {key for key, _ in faults}
    faults += [fault for fault in _contradictions(sound, files) if fault[0] not in reported]
    if faults:
        raise AuthorError(*(Problem(MANIFEST, key, message) for key, message in faults))
    return TaskFolder(slug, _task(sound), dict(files))


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _read_manifest(files: Mapping[str, bytes]) -> dict[str, Any]:
    place = ""
    if MANIFEST not in files:
        message = "this file is missing"
    elif len(files[MANIFEST]) > MAX_MANIFEST_BYTES:
        message = f"this file may hold at most {MAX_MANIFEST_BYTES // 1024} KB"
    else:
        try:
            return tomllib.loads(files[MANIFEST].decode("utf-8-sig"))
        except UnicodeDecodeError:
            message = "TOML must be saved as UTF-8"
        except RecursionError:
            message = "its values are nested too deeply"
        except ValueError as error:
            found = re.fullmatch(r"(.*) \(at (.*)\)", str(error))
            cause, place = found.groups() if found else (str(error), "")
            message = f"not valid TOML: {cause}"
    raise AuthorError(Problem(MANIFEST, place, message))


def _keep_sound(
    declared: Mapping[str, Any], rules: Mapping[str, _Rule], prefix: str, faults: list[_Fault]
) -> dict[str, Any]:
    sound = {}
    for key, value in declared.items():
        if key not in rules:
            misplaced = prefix and key in _KEYS
            hint = "move it above the first [table]" if misplaced else _choices(key, list(rules))
            faults.append((prefix + key, f"unknown key; {hint}"))
        elif rules[key][0](value):
            sound[key] = value
        else:
            faults.append((prefix + key, f"expected {rules[key][1]}, found {value!r:.60}"))
    return sound


def _choices(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f'did you mean "{close[0]}"?' if close else f"choose from {', '.join(known)}"


def _contradictions(keys: Mapping[str, Any], files: Mapping[str, bytes]) -> Iterator[_Fault]:
    for key in ("title", "kind"):
        if key not in keys:
            yield key, "this key is required"
    for key in _SOURCES:
        if key in keys and _path(keys[key]) not in files:
            yield key, f'the task\'s folder has no file "{keys[key]}"'
    if keys.get("kind") == Kind.FUNCTION:
        yield from _function_faults(keys)
    elif "kind" in keys:
        yield from _source_faults(keys)
        yield from _metric_faults(keys)
        yield from _model_faults(keys)
        yield from _threshold_faults(keys)


def _function_faults(keys: Mapping[str, Any]) -> Iterator[_Fault]:
    for key in keys:
        if key not in _FOR_BOTH + _FOR_FUNCTIONS:
            yield key, "a function exercise has no use for this key"
    if "generate" not in keys:
        yield "generate", 'name the file that makes the hidden inputs, such as "cases.py"'
    names = keys.get("functions", [])
    if not names:
        yield "functions", "name at least one function"
    for index, name in enumerate(names):
        if not name.isidentifier() or keyword.iskeyword(name):
            yield "functions", f'"{name}" can\'t be the name of a Python function'
        elif name in names[:index]:
            yield "functions", f'"{name}" is listed twice'
    for name in keys.get("forbid", []):
        if not all(part.isidentifier() for part in name.split(".")):
            yield "forbid", f'"{name}" is not a module\'s name as imported, such as "sklearn"'


def _source_faults(keys: Mapping[str, Any]) -> Iterator[_Fault]:
    given = [key for key in _SOURCES if key in keys]
    if given in (["train"], ["hidden"]):
        yield "hidden" if "train" in keys else "train", "train and hidden go together"
    elif given == ["train", "hidden"]:
        if _path(keys["train"]) == _path(keys["hidden"]):
            yield "hidden", "train and hidden must be different files"
        if "hidden" in keys.get("split", {}):
            yield "split.hidden", "the train and hidden files already settle this share"
    elif len(given) != 1:
        yield "data", "give exactly one of data, generate, and the pair train and hidden"


def _metric_faults(keys: Mapping[str, Any]) -> Iterator[_Fault]:
    kind, chosen = keys["kind"], keys.get("metrics", [])
    suited = [key for key, metric in METRICS.items() if kind in metric.kinds]
    if not chosen:
        yield "metrics", f"name at least one of {', '.join(suited)}"
    for index, key in enumerate(chosen):
        if key not in suited:
            yield "metrics", f'"{key}" is no metric for {kind}; {_choices(key, suited)}'
        elif key in chosen[:index]:
            yield "metrics", f'"{key}" is listed twice'
        elif index == 0 and not METRICS[key].decides:
            yield "metrics", f"{key} alone is too easy to max out to decide a mark; put f1 first"
    unlabelled = kind == Kind.CLUSTERING and not any(
        METRICS[key].needs_target for key in chosen if key in suited
    )
    if "target" not in keys and not unlabelled:
        yield "target", "name the column that holds the right answers"


def _model_faults(keys: Mapping[str, Any]) -> Iterator[_Fault]:
    for key in _FOR_FUNCTIONS:
        if key in keys:
            yield key, 'this key goes with kind = "function"'
    if "positive" in keys and keys["kind"] not in (Kind.CLASSIFICATION, Kind.ANOMALY):
        yield "positive", "only classification and anomaly tasks have a positive class"
    split = keys.get("split", {})
    if "group" in split and "time" in split:
        yield "split", "split by group or by time, not both"
    for key in ("group", "time"):
        if key in split and split[key] == keys.get("target"):
            yield f"split.{key}", "the target can't be the column to split by"


def _threshold_faults(keys: Mapping[str, Any]) -> Iterator[_Fault]:
    if "thresholds" not in keys:
        return
    given = keys["thresholds"]
    missing = [key for key in ("zero", "full") if key not in given]
    for key in missing:
        yield f"thresholds.{key}", "give both zero and full"
    metric = METRICS.get(next(iter(keys.get("metrics", [])), ""))
    if metric and not missing and metric.gain(given["full"], given["zero"]) <= 0:
        side = "above" if metric.higher_is_better else "below"
        yield "thresholds.full", f"for {metric.key}, full must be {side} zero"


def _path(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).as_posix()


def _task(keys: Mapping[str, Any]) -> Task:
    convert: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(_SOURCES, _path),
        **dict.fromkeys(("metrics", *_FOR_FUNCTIONS), tuple),
        "kind": Kind,
        "positive": str,
        "split": lambda table: Split(**table),
        "thresholds": lambda table: Thresholds(float(table["zero"]), float(table["full"])),
        "limits": lambda table: Limits(**table),
    }
    fields = {key: convert[key](value) if key in convert else value for key, value in keys.items()}
    return Task(**fields)
