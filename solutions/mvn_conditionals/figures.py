"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm

import linmod_ref as ref

FOLDER = Path(__file__).parents[2] / "assignments" / "mvn_conditionals"


def conditional_slice() -> None:
    figure, (joint, side) = plt.subplots(
        1, 2, figsize=(5.6, 2.8), sharey=True, width_ratios=[2, 1], layout="constrained"
    )
    Sigma, seen = [[1, 0.8], [0.8, 1]], 1.3
    angles = np.linspace(0, 2 * np.pi, 200)
    for radius in (0.7, 1.4, 2.1):
        circle = radius * np.array([np.cos(angles), np.sin(angles)])
        joint.plot(*ref.cholesky(Sigma) @ circle, color="grey", lw=1)
    joint.axvline(seen, color="C0")
    joint.set_xticks([seen], ["observed $x$"])
    joint.set(yticks=[], ylabel="$y$", title="joint density", ylim=(-3, 3))
    y = np.linspace(-3, 3, 200)
    mean, cov = ref.conditional([0, 0], Sigma, [0], [seen])
    side.plot(norm.pdf(y), y, color="grey", linestyle="--", label="marginal")
    side.plot(norm.pdf(y, mean.item(), np.sqrt(cov.item())), y, color="C0", label="given $x$")
    side.set(xticks=[], xlim=(0, None), title="density of $y$")
    side.legend(loc="lower right", frameon=False, handlelength=1.4)
    figure.savefig(FOLDER / "slice.png", dpi=90)


if __name__ == "__main__":
    conditional_slice()
