"""What a generator may use to write its text: tidy numbers, tables and figures."""

import base64
import io
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal, localcontext
from numbers import Real
from typing import Any

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from grader.questions.quoting import grid


def tidy(value: Any, decimals: int = 4) -> str:
    """A number rounded half up, as people round, without trailing zeros; or a list of them."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        return ", ".join(tidy(item, decimals) for item in value)
    # Fifteen figures drop the binary noise that would round 0.285 down.
    number = Decimal(f"{float(value):.15g}")
    if not number.is_finite():
        raise ValueError(f"{value} is not a finite number")
    with localcontext(prec=400):
        rounded = number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
        return f"{rounded.normalize() + 0:f}"


def signed(value: Any, decimals: int = 4) -> str:
    """A number as a later term of a sum: `+ 3` or `- 0.5`."""
    text = tidy(value, decimals)
    return f"- {text[1:]}" if text.startswith("-") else f"+ {text}"


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]], decimals: int = 4) -> str:
    """A Markdown table, set apart by blank lines."""
    first, *rest = ([_cell(value, decimals) for value in row] for row in (header, *rows))
    return f"\n\n{grid(first, rest)}\n\n"


def _cell(value: Any, decimals: int) -> str:
    if value is None:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        return tidy(value, decimals)
    return str(value)


def plot(width: float = 5, height: float = 3.2) -> tuple[Figure, Axes]:
    """A figure of this size in inches, and its axes."""
    fig = Figure(figsize=(width, height), layout="tight")
    axes = fig.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return fig, axes


def figure(fig: Figure, alt: str) -> str:
    """A figure as a Markdown image that carries its own SVG, set apart by blank lines."""
    import matplotlib

    svg = io.BytesIO()
    # With a fixed salt and no date, equal figures are equal bytes.
    with matplotlib.rc_context({"svg.hashsalt": "heldout", "svg.fonttype": "none"}):
        fig.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    words = " ".join(alt.split()).replace("[", "(").replace("]", ")")
    return (
        f"\n\n![{words}](data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()})\n\n"
    )
