"""The arithmetic of `follow`, interpreted over floats. No Python is run."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

MAX_FORMULA = 500

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
}

# In postfix order: a number, a name, or a function with its count of arguments.
Step = float | str | tuple[Callable[..., float], int]


def names(formula: str) -> set[str]:
    """The values that a formula needs. Raises ValueError if it is not plain arithmetic."""
    return {step for step in _compiled(formula) if isinstance(step, str)}


def evaluate(formula: str, values: Mapping[str, float]) -> float | None:
    """None where a value is missing or the result is undefined."""
    stack: list[float] = []
    try:
        for step in _compiled(formula):
            if isinstance(step, tuple):
                function, count = step
                stack[-count:] = [function(*stack[-count:])]
            else:
                stack.append(values[step] if isinstance(step, str) else step)
    except ArithmeticError, KeyError, TypeError, ValueError:
        return None
    return stack[0] if math.isfinite(stack[0]) else None


@lru_cache(maxsize=1024)
def _compiled(formula: str) -> tuple[Step, ...]:
    try:
        return _steps(ast.parse(formula, mode="eval").body)
    except (SyntaxError, OverflowError, RecursionError, MemoryError) as error:
        raise ValueError(f"this is not a formula: {error}") from None


def _steps(node: ast.expr) -> tuple[Step, ...]:
    match node:
        case ast.Constant(int(number) | float(number)):
            return (float(number),)
        case ast.Name() | ast.Subscript(ast.Subscript(ast.Name())):
            return (ast.unparse(node),)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return (*_steps(operand), (_OPERATORS[type(op)], 1))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return (*_steps(left), *_steps(right), (_OPERATORS[type(op)], 2))
        case ast.Call(ast.Name(name), [_, *_] as arguments, []) if name in _FUNCTIONS:
            steps = (step for argument in arguments for step in _steps(argument))
            return (*steps, (_FUNCTIONS[name], len(arguments)))
    allowed = ", ".join(_FUNCTIONS)
    raise ValueError(f"a formula may use + - * / ** and {allowed}, but not {ast.unparse(node)}")
