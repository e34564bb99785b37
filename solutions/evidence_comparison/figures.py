"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm

FOLDER = Path(__file__).parents[2] / "assignments" / "evidence_comparison"


def occam() -> None:
    figure, ax = plt.subplots(figsize=(5.6, 2.6), layout="constrained")
    y, observed = np.linspace(-9, 9, 400), 2.0
    for spread, name, colour in [
        (0.75, "too simple", "C0"),
        (2.0, "about right", "black"),
        (6.0, "too flexible", "C1"),
    ]:
        ax.plot(y, norm.pdf(y, scale=spread), color=colour, label=name)
        ax.plot(observed, norm.pdf(observed, scale=spread), "o", color=colour)
    ax.axvline(observed, color="grey", linestyle=":")
    ax.set_xticks([observed], ["observed"])
    ax.set(xlabel="all possible data sets $y$", ylabel=r"evidence $p(y \mid M)$", yticks=[])
    ax.set_ylim(0)
    ax.legend(frameon=False, loc="upper left")
    ax.spines[["right", "top"]].set_visible(False)
    figure.savefig(FOLDER / "occam.png", dpi=90)


if __name__ == "__main__":
    occam()
