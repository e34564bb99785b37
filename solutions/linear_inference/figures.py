"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from scipy import stats

FOLDER = Path(__file__).parents[2] / "assignments" / "linear_inference"


def shadows() -> None:
    figure, ax = plt.subplots(figsize=(5.8, 2.9), layout="constrained")
    df, angles = 30, np.linspace(0, 2 * np.pi, 200)
    single, joint = stats.t.ppf(0.975, df), np.sqrt(2 * stats.f.ppf(0.95, 2, df))
    root = np.linalg.cholesky([[1, -0.75], [-0.75, 1]])
    ellipse = joint * root @ np.array([np.cos(angles), np.sin(angles)])
    ax.fill(*ellipse, color="#d5e3f0", ec="C0", label="95% region for the pair")
    for half, colour, style, label in [
        (single, "C3", "-", "two separate 95% intervals"),
        (joint, "black", "--", "the region's shadows"),
    ]:
        corner, width = (-half, -half), 2 * half
        ax.add_patch(Rectangle(corner, width, width, fill=False, ec=colour, ls=style, label=label))
    ax.plot(0, 0, "ko")
    ax.text(0.15, 0.1, r"$\hat w$")
    ax.set(xticks=[], yticks=[], xlabel="$w_1$", ylabel="$w_2$", aspect="equal")
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(FOLDER / "shadows.png", dpi=90, bbox_inches="tight")


if __name__ == "__main__":
    shadows()
