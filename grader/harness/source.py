"""A submission's code, as cells of text. Only the standard library is imported."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    number: int  # its position among all of a notebook's cells, from 1; 0 for a script
    text: str
    ran: int | None = None  # the execution count that the notebook was saved with

    @property
    def filename(self) -> str:
        """What its code is compiled as, which is how its frames are told from everyone else's."""
        return f"<cell {self.number}>" if self.number else "<submission>"

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, line: int) -> str:
        return f"cell {self.number}, line {line}" if self.number else f"line {line}"


@dataclass(frozen=True)
class Program:
    cells: tuple[Cell, ...]

    def compiled_as(self, filename: str | None) -> Cell | None:
        return next((cell for cell in self.cells if cell.filename == filename), None)

    def mentions(self, *words: str) -> bool:
        return any(word in cell.text for cell in self.cells for word in words)
