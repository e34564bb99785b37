"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm

FOLDER = Path(__file__).parents[2] / "assignments" / "mle_derivation"


def likelihood() -> None:
    figure, ax = plt.subplots(figsize=(5.6, 2.7), layout="constrained")
    ends, noise = np.array([0.4, 4.9]), np.linspace(-2.8, 2.8, 100)
    ax.plot(ends, 0.9 * ends, color="black")
    for x, error in zip([1, 2, 3, 4], [0.5, -1.4, 1.0, -0.4], strict=True):
        mean = 0.9 * x
        ax.fill_betweenx(mean + noise, x, x + 1.5 * norm.pdf(noise), color="#d5e3f0", ec="C0")
        ax.plot([x, x + 1.5 * norm.pdf(error)], [mean + error] * 2, color="C3", lw=2)
        ax.plot(x, mean + error, "o", color="black")
    ax.text(4.95, 4.4, r"mean $x^\top w$", va="center")
    ax.text(2.3, -1.0, "density at the observation", color="C3")
    ax.set(xticks=[], yticks=[], xlabel="input", ylabel="response", xlim=(0.3, 6))
    ax.spines[["right", "top"]].set_visible(False)
    figure.savefig(FOLDER / "likelihood.png", dpi=90)


if __name__ == "__main__":
    likelihood()
