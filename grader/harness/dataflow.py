"""Trace which preparation steps a submission applies to the data that it fits on.

The statements are read in order. Each variable carries the steps that went into it, and each call
of `.fit` records those of its first argument. Work on the target alone is no step. This is a
reading of the source, so it only ever words a hint and never decides a status.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

BY_HAND = "scaling by hand"
_FILLS = ("dropna", "fillna", "interpolate", "ffill", "bfill")
_ENCODES = ("get_dummies", "factorize", "map", "add_constant")
_RESCALES = ("scale", "minmax_scale", "normalize", "zscore", "log", "log1p")
_SUMMARIES = {"mean", "std", "min", "max"}


@dataclass(frozen=True)
class Step:
    name: str  # a function, or the variable that holds a transformer
    transformer: bool = False
    column: object = None  # that its result was stored in, if it was just one

    @property
    def rescales(self) -> bool:
        """Whether a model that misses this step gets wrong numbers, maybe with no error."""
        return self.transformer or self.name in (BY_HAND, *_RESCALES)


@dataclass(frozen=True)
class Fit:
    name: str
    steps: tuple[Step, ...]


@dataclass
class Flow:
    fits: list[Fit] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)  # all of them, fitted on or not
    in_functions: set[str] = field(default_factory=set)  # names used inside a def or a class


def trace(trees: list[ast.Module], target: str) -> Flow:
    tracer = _Tracer(target)
    for tree in trees:
        for statement in tracer.statements(tree):
            tracer.read(statement)
    return tracer.flow


class _Tracer:
    def __init__(self, target: str) -> None:
        self.flow = Flow()
        self._target = target
        self._carried: dict[str, tuple[Step, ...]] = {}

    def statements(self, node: ast.AST) -> Iterator[ast.Assign | ast.Expr]:
        for child in ast.iter_child_nodes(node):
            defines = isinstance(getattr(child, "value", None), ast.Lambda)
            if defines or isinstance(child, ast.FunctionDef | ast.ClassDef):
                used = (n.id for n in ast.walk(child) if isinstance(n, ast.Name))
                self.flow.in_functions.update(used)
            elif isinstance(child, ast.Assign | ast.Expr):
                yield child
            elif isinstance(child, ast.stmt):
                yield from self.statements(child)

    def read(self, statement: ast.Assign | ast.Expr) -> None:
        value = statement.value
        targets = statement.targets if isinstance(statement, ast.Assign) else []
        if isinstance(value, ast.Call) and _called(value) == "fit":
            self._record_fit(value, targets)
        elif isinstance(value, ast.Call) and any(k.arg == "inplace" for k in value.keywords):
            self._assign(value.func, value)
        else:
            for target in targets:
                self._assign(target, value)

    def _record_fit(self, call: ast.Call, targets: list[ast.expr]) -> None:
        owner = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        # statsmodels takes its data in the constructor, labels first: OLS(y, X).fit().
        data = call.args[:1] or (owner.args[1:2] if isinstance(owner, ast.Call) else [])
        steps = self._steps(data[0]) if data else ()
        for named in (owner, *targets):
            if isinstance(named, ast.Name):
                self.flow.fits.append(Fit(named.id, steps))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple):
            for position, part in enumerate(target.elts):
                self._assign(part, _part(value, position, len(target.elts)))
        elif isinstance(target, ast.Name):
            self._carried[target.id] = self._steps(value)
        elif (name := _root(target)) and not self._is_target(target):
            picked = target.slice if isinstance(target, ast.Subscript) else None
            column = picked.value if isinstance(picked, ast.Constant) else None
            before = self._carried.get(name, ())
            new = (
                replace(step, column=column) for step in self._steps(value) if step not in before
            )
            self._carried[name] = _distinct(*before, *new)

    def _steps(self, node: ast.AST) -> tuple[Step, ...]:
        if isinstance(node, ast.Name):
            return self._carried.get(node.id, ())
        if isinstance(node, ast.Subscript):  # a mask picks rows, and changes none of them
            return self._steps(node.value)
        inner = [step for child in ast.iter_child_nodes(node) for step in self._steps(child)]
        own = _step(node)
        if own is None or self._is_target(node):
            return _distinct(*inner)
        if own not in self.flow.steps:
            self.flow.steps.append(own)
        return _distinct(*inner, own)

    def _is_target(self, node: ast.AST) -> bool:
        """Whether the only column that this picks out is the target."""
        picked = {
            part.slice.value
            for part in ast.walk(node)
            if isinstance(part, ast.Subscript) and isinstance(part.slice, ast.Constant)
        }
        dotted = isinstance(node, ast.Attribute) and node.attr == self._target
        return dotted or picked == {self._target}


def _step(node: ast.AST) -> Step | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        calls = {_called(part) for part in ast.walk(node) if isinstance(part, ast.Call)}
        return Step(BY_HAND) if calls & _SUMMARIES else None
    if not isinstance(node, ast.Call):
        return None
    called = _called(node)
    if called in ("transform", "fit_transform") and isinstance(node.func, ast.Attribute):
        owner = node.func.value
        if isinstance(owner, ast.Name):
            return Step(owner.id, transformer=True)
        made = isinstance(owner, ast.Call) and _called(owner)[:1].isupper()
        return Step(ast.unparse(owner), transformer=True) if made else None
    return Step(called) if called in (*_FILLS, *_ENCODES, *_RESCALES) else None


def _part(value: ast.expr, position: int, parts: int) -> ast.expr:
    """The expression that one name of `a, b = value` comes from."""
    if isinstance(value, ast.Tuple) and len(value.elts) == parts:
        return value.elts[position]
    if isinstance(value, ast.Call) and _called(value) == "train_test_split":
        return value.args[position // 2] if len(value.args) * 2 == parts else value
    return value


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _distinct(*steps: Step) -> tuple[Step, ...]:
    return tuple(dict.fromkeys(steps))
