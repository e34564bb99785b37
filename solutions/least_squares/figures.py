"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

FOLDER = Path(__file__).parents[2] / "assignments" / "least_squares"


def projection() -> None:
    figure, ax = plt.subplots(figsize=(5.4, 3), layout="constrained")
    ax.fill([-1.2, 5, 7, 0.8], [-0.9, -0.9, 1.4, 1.4], color="#e4ecf4")
    origin, fitted, response = np.array([[0, 0], [4, 0.3], [4, 3]])
    for start, end, colour in [
        (origin, (2, -0.6), "grey"),
        (origin, (2.2, 0.95), "grey"),
        (origin, fitted, "C0"),
        (origin, response, "black"),
        (fitted, response, "C3"),
    ]:
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (end[0], end[1]), (start[0], start[1]), arrowprops=arrow)
    along, up = -0.07 * fitted, np.array([0, 0.28])
    ax.plot(*np.transpose(fitted + np.array([along, along + up, up])), color="black", lw=0.8)
    for x, y, text, colour in [
        (3.6, 3.0, "$y$", "black"),
        (4.15, 0.15, r"$\hat y = X \hat w = Hy$", "C0"),
        (4.15, 1.9, r"residual $y - \hat y$", "C3"),
        (2.05, -0.7, "column 1", "dimgrey"),
        (2.25, 0.9, "column 2", "dimgrey"),
        (-0.3, -0.2, "0", "black"),
        (4.35, 1.05, "all vectors $Xw$", "dimgrey"),
    ]:
        ax.text(x, y, text, color=colour, fontsize=11)
    ax.set(xlim=(-1.3, 7.1), ylim=(-1, 3.4), aspect="equal")
    ax.axis("off")
    figure.savefig(FOLDER / "projection.png", dpi=100)


if __name__ == "__main__":
    projection()
