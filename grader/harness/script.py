"""Run a submission from top to bottom as `__main__`."""

import ast
import linecache
import sys
from functools import cached_property
from types import ModuleType
from typing import Any

from grader.harness import dataflow, magics, plots, surroundings
from grader.harness.orders import Order
from grader.harness.source import Cell


class Script:
    def __init__(self, order: Order, name: str = "__main__") -> None:
        self.program = order.program
        self.trees: list[tuple[Cell, ast.Module]] = []
        self._order = order
        self._module = ModuleType(name)
        self.names: dict[str, Any] = vars(self._module)

    @cached_property
    def flow(self) -> dataflow.Flow:
        return dataflow.trace([tree for _, tree in self.trees], getattr(self._order, "target", ""))

    def run(self) -> None:
        surroundings.arrange(self.names, self._order)
        sys.modules[self._module.__name__] = self._module  # pickle looks classes up there
        # All cells are parsed first, so a typing slip in the last doesn't wait for the training.
        for cell in self.program.cells:
            lines = [line + "\n" for line in cell.lines]
            linecache.cache[cell.filename] = (len(cell.text), None, lines, cell.filename)
            self.trees.append((cell, magics.parse(cell)))
        for cell, tree in self.trees:
            try:
                self._run_cell(cell, tree)
            except SystemExit as leaving:
                if not self._is_the_end(leaving):
                    raise
            if cell.number:
                plots.show()  # as a notebook does after each cell

    def _run_cell(self, cell: Cell, tree: ast.Module) -> None:
        last = tree.body[-1] if tree.body else None
        if not (cell.number and isinstance(last, ast.Expr)) or cell.text.rstrip().endswith(";"):
            exec(compile(tree, cell.filename, "exec", dont_inherit=True), self.names)
            return
        rest = ast.Module(tree.body[:-1], [])
        exec(compile(rest, cell.filename, "exec", dont_inherit=True), self.names)
        shown = compile(ast.Expression(last.value), cell.filename, "eval", dont_inherit=True)
        surroundings.display(eval(shown, self.names))

    def _is_the_end(self, leaving: SystemExit) -> bool:
        """Whether this is `sys.exit(main())` closing the file's final `__main__` guard."""
        cell, tree = self.trees[-1]
        guard = tree.body[-1] if tree.body else None
        if leaving.code not in (0, None) or not isinstance(guard, ast.If):
            return False
        frame = leaving.__traceback__
        while frame and frame.tb_frame.f_code.co_filename != cell.filename:
            frame = frame.tb_next
        guarded = "__main__" in ast.unparse(guard.test)
        return guarded and frame is not None and frame.tb_lineno >= guard.body[-1].lineno
