"""Keep the figures of the open phase as PNG images."""

import io
import sys
from typing import Any

MAX_PLOTS = 12
MAX_PLOT_BYTES = 400_000
_LONGEST_SIDE = 1000  # pixels
_LONGEST_INCHES = 30
_DPI = 80

_images: list[bytes] = []
_left_out = 0
_watching = True


def install() -> None:
    """Make `plt.show()` and `figure.show()` keep the figure, and hold matplotlib to its Agg."""
    import matplotlib

    matplotlib.use("agg")
    import matplotlib.figure
    import matplotlib.pyplot

    vars(matplotlib)["use"] = lambda *_, **__: None  # scripts ask for TkAgg or Qt
    vars(matplotlib.pyplot)["show"] = show
    setattr(matplotlib.figure.Figure, "show", lambda *_, **__: None)  # noqa: B010


def show(*_: object, **__: object) -> None:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not pyplot.get_fignums():
        return
    for number in pyplot.get_fignums() if _watching else ():
        _keep(pyplot.figure(number))
    pyplot.close("all")


def collect() -> list[bytes]:
    """Every figure so far, shown or not. Later ones are not drawn: nobody will see them."""
    global _watching
    show()
    _watching = False
    if _left_out:
        print(f"{_left_out} more plots were left out: at most {MAX_PLOTS} are shown.")
    return _images


def render(figure: Any) -> bytes:
    size = figure.get_size_inches()
    if max(size) > _LONGEST_INCHES:  # or its text would be too few pixels to draw
        figure.set_size_inches(size * _LONGEST_INCHES / max(size))
    dpi = min(_DPI, _LONGEST_SIDE / max(figure.get_size_inches()))
    while True:
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=dpi, bbox_inches="tight")
        if image.tell() <= MAX_PLOT_BYTES:
            return image.getvalue()
        dpi /= 2


def _keep(figure: Any) -> None:
    global _left_out
    if not figure.axes:
        return
    if len(_images) == MAX_PLOTS:
        _left_out += 1
        return
    try:
        _images.append(render(figure))
    except Exception as error:  # a bad label must not cost the student their score
        print(f"A plot could not be drawn. {type(error).__name__}: {error}")
