"""Skipping the drawing never changes a value."""

import io

import matplotlib.image
import pytest

SET_UP = "import numpy as np, pandas as pd, matplotlib.pyplot as plt\nt = np.arange(4.0)"
# The real Matplotlib keeps count of its figures, which tells the two kinds of run apart.
WAS_REAL = "real = len(plt._pylab_helpers.Gcf.figs) > 0"

DRAWING = """\
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
line, = left.plot(t, t, "o-", label="a")
right.fill_between(t, t - 1, t + 1, color=line.get_color())
steps, = right.step(t, t, where="post"); right.locator_params(nbins=3)
left.set(xlabel="t"); left.legend(); left.spines["top"].set_visible(False)
fig.colorbar(right.scatter(t, t, c=t)); fig.tight_layout()
plt.figure(); plt.hist(t); plt.xlim(0, 5); plt.title("b"); plt.axhline(1); plt.grid(True)
x = 2
"""

AS_DATA = {
    "histogram": "x = plt.hist(t, bins=2)[0][0]",
    "unpacked histogram": "counts, _, _ = plt.hist(t, bins=2)\nx = counts[0]",
    "limits": "plt.xlim(0, 2)\nx = plt.xlim()[1] + 0",
    "colour": "x = len(plt.plot(t, t, color='C1')[0].get_color())",
    "getter": "x = plt.plot(t, t)[0].get_ydata()[2]",
    "swallowed": "try: x = float(plt.hist(t, bins=2)[0].max())\nexcept BaseException: x = 0",
    "pandas": "x = len(pd.DataFrame({'a': t, 'b': t}).plot().lines)",
    "axes passed on": "fig, ax = plt.subplots()\npd.Series(t).plot(ax=ax)\nx = 1 + len(ax.lines)",
    "figure count": "plt.figure(); plt.figure()\nx = len(plt.get_fignums())",
    "type": "x = 2 * isinstance(plt.gca(), plt.Axes)",
    "in an array": "x = np.sum(np.asarray(plt.hist(t, bins=2)[0])[:1])",
    "as text": "x = float(f'{plt.hist(t, bins=2)[0][0]:.1f}')",
}


def test_drawing_commands_make_no_figure(run):
    ran = run(SET_UP, DRAWING + WAS_REAL, ask=lambda work: (work.value("x"), work.value("real")))
    assert not ran.faults
    assert ran.observer.final == (2, False)
    assert not ran.pictures


@pytest.mark.parametrize("code", AS_DATA.values(), ids=AS_DATA)
def test_a_value_taken_from_a_plot_is_the_real_one(run, code):
    ran = run(SET_UP, code)
    assert not ran.faults
    assert ran.observer.final == 2


def test_figures_are_drawn_on_request_by_cell(run):
    ran = run(SET_UP, DRAWING, "plt.plot(t); plt.show(); plt.plot(-t); 1 / 0", draw=True)
    assert {cell: len(images) for cell, images in ran.pictures.items()} == {1: 2, 2: 2}
    wide = matplotlib.image.imread(io.BytesIO(ran.pictures[1][0]))
    assert wide.shape[1] > 2 * wide.shape[0]
    assert wide.std() > 0.05


def test_a_figure_is_drawn_again_when_a_later_cell_adds_to_it_and_when_it_is_only_saved(run):
    saved = "plt.plot(-t); plt.savefig('figure.png'); plt.close()"
    cells = ("fig, ax = plt.subplots()", "ax.plot(t)\nfig", "x = 2", "ax.set_title('t')", saved)
    pictures = run(SET_UP, *cells, draw=True).pictures
    assert {cell: len(images) for cell, images in pictures.items()} == {1: 1, 2: 1, 4: 1, 5: 1}
    assert len({images[0] for images in pictures.values()}) == 4
