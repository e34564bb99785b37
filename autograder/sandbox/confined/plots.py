"""Figures cost more than all the rest of a notebook, and no automatic mark looks at one.

So while grading, pyplot hands out inert figures and axes that accept drawing commands and do
nothing. The moment that code wants anything back from them (the counts of a histogram, an axis's
limits, a saved file, a real figure for another library), the process ends and the submission runs
again with the real Matplotlib. No value is ever made up.
"""

import io
import os
import re
import weakref
from collections.abc import Callable
from typing import Any, NoReturn

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from autograder.sandbox.protocol import EXIT_NEEDS_PLOTS, Plots

_DRAWING = re.compile(
    r"set(_\w+)?|add_(subplot|axes|patch|artist|line|collection)|ax[hv](line|span)|axline|[hv]lines"
    r"|plot_(surface|wireframe)|get_color|stairs|stem|scatter|errorbar|barh?|hist"
    r"|boxplot|violinplot|fill(_between|_betweenx)?|contourf?|clabel|imshow|matshow|pcolormesh"
    r"|quiver|arrow|text|annotate|legend|colorbar|grid|axis|margins|(locator|tick)_params|ticklabel_format"
    r"|twin[xy]|invert_[xy]axis|minorticks_o(n|ff)|label_outer|view_init|sup(title|[xy]label)"
    r"|tight_layout|subplots_adjust|show|gca|[xyz]axis|spines|figure"
)
_PYPLOT = """figure gcf gca axes subplot subplot2grid sca sci colorbar clim clf cla close draw pause
twinx twiny setp xlim ylim xticks yticks matshow contour contourf"""
_NEEDING_FIGURES = ("get_fignums", "fignum_exists", "savefig")
_AS_DATA = """bool len iter float int index array contains eq ne lt le gt ge neg abs round add radd
sub rsub mul rmul truediv rtruediv pow rpow matmul rmatmul reduce_ex setitem str repr format"""


def _need_real(*_: object, **__: object) -> NoReturn:
    os._exit(EXIT_NEEDS_PLOTS)


class Inert:
    """A figure, an axes, an artist, or a drawing method of one."""

    # `isinstance` falls back on this, so a library that looks for real axes gets them.
    __class__ = property(_need_real)

    def __call__(self, *_: object, **__: object) -> "Inert":
        return Inert()

    def __getattr__(self, name: str) -> Any:
        if name in ("plot", "step", "semilogx", "semilogy", "loglog"):
            return _plot
        return Inert() if _DRAWING.fullmatch(name) else _need_real()

    def __getitem__(self, key: object) -> "Inert":
        return Inert()


for _method in _AS_DATA.split():
    setattr(Inert, f"__{_method}__", _need_real)


def _plot(*series: object, **_: object) -> Any:
    """`line, = ax.plot(x, y)` is common enough to be worth knowing that there is one line."""
    data = [item for item in series if not isinstance(item, str)]
    one = len(data) <= 2 and all(getattr(item, "ndim", 2) == 1 for item in data)
    return [Inert()] if one else Inert()


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: object) -> Any:
    axes = np.fromiter((Inert() for _ in range(nrows * ncols)), object).reshape(nrows, ncols)
    if squeeze:
        return Inert(), axes.item() if axes.size == 1 else axes.squeeze()
    return Inert(), axes


def _nothing(*_: object, **__: object) -> None:
    pass


def set_up(plots: Plots, deliver: Callable[[bytes], None]) -> Callable[[], None]:
    """Returns what to call after each cell, when a notebook shows and closes its figures."""
    if plots == "inert":
        vars(plt).update(dict.fromkeys(_PYPLOT.split(), Inert()), subplots=_subplots, show=_nothing)
        vars(plt).update(dict.fromkeys(_NEEDING_FIGURES, _need_real))
        setattr(Figure, "__init__", _need_real)  # noqa: B010
        return _nothing
    close = plt.close
    draw_changed = _watch_figures(deliver) if plots == "drawn" else _nothing

    def show(*_: object, **__: object) -> None:
        draw_changed()
        close("all")

    vars(plt)["show"] = show
    return show


def _watch_figures(deliver: Callable[[bytes], None]) -> Callable[[], None]:
    """A figure is drawn whenever it has changed, also once it is closed or only saved to a file."""
    # An empty value stands for a figure that was never drawn.
    images: weakref.WeakKeyDictionary[Figure, bytes] = weakref.WeakKeyDictionary()
    make, save = Figure.__init__, Figure.savefig

    def draw(figure: Figure) -> None:
        before = images.get(figure)
        if figure.axes and (figure.stale or not before):
            image = io.BytesIO()
            dpi = min(100, 2000 / max(figure.get_size_inches()))
            # If drawing fails, it is not tried again after every later cell.
            images.pop(figure, None)
            save(figure, image, format="png", dpi=dpi, bbox_inches="tight")
            images[figure], figure.stale = image.getvalue(), False
            if images[figure] != before:
                deliver(images[figure])

    def make_and_note(figure: Figure, *arguments: Any, **options: Any) -> None:
        make(figure, *arguments, **options)
        images[figure] = b""

    def draw_and_save(figure: Figure, *arguments: Any, **options: Any) -> None:
        draw(figure)
        save(figure, *arguments, **options)

    def draw_changed() -> None:
        for figure in list(images):
            draw(figure)

    setattr(Figure, "__init__", make_and_note)  # noqa: B010
    setattr(Figure, "savefig", draw_and_save)  # noqa: B010
    return draw_changed
