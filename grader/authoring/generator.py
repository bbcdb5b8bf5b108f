"""A generator's file: what it declares, and its draws for a test."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from grader.authoring import drawing, variants
from grader.authoring.files import Files
from grader.authoring.images import named_in_source, read_images
from grader.contract import AuthorError, Problem

MAX_SOURCE_BYTES = 128 * 1024
_DECLARED = {"TOPIC": "topic", "USE": "use"}


def declarations(file: str, source: str) -> dict[str, str]:
    """`topic` and any `use`, read without running the file. Raises AuthorError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source, file).body
    except SyntaxError as error:
        raise AuthorError(Problem(file, f"line {error.lineno}", error.msg)) from None
    except RecursionError, MemoryError:
        raise AuthorError(Problem(file, "", "its code is nested too deeply")) from None
    found, problems = {}, []
    for node in body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if (
                name in _DECLARED
            ):
                if isinstance(value, ast.Constant) and isinstance(value.value, str):
                    found[_DECLARED[name]] = value.value
                else:
                    problems.append((f"line {node.lineno}", f"{name} must be a plain string"))
    if "topic" not in found and not problems:
        problems.append(("TOPIC", 'name the topic at the top of the file: TOPIC = "its-slug"'))
    if not any(isinstance(node, ast.FunctionDef) and node.name == "generate" for node in body):
        problems.append(("generate", "the file must define generate(rng)"))
    if problems:
        raise AuthorError(*(Problem(file, place, message) for place, message in problems))
    return found


def draws(path: str | Path, seeds: Iterable[int]) -> Iterator[dict[str, Any]]:
    """What a generator returns for each draw that is kept, `inputs` included.

    It runs in this process, so this is for testing your own generators.
    """
    path = Path(path)
    source = path.read_text(encoding="utf-8-sig")
    images = read_images(Files(path.parent.parent), ".", named_in_source(source), path.name)
    code = compile(source, path, "exec")
    for seed in seeds:
        made = drawing.draw(code, seed)
        outcome = variants.received(drawing.as_reply(made), images, path.name, seed)
        if made and not isinstance(outcome, str):
            yield made
