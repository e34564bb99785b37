"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import norm

import linmod_ref as ref

FOLDER = Path(__file__).parents[2] / "assignments" / "bayes_posterior"


def posterior() -> None:
    figure, ax = plt.subplots(figsize=(5.6, 2.3), layout="constrained")
    w, y, noise_var, prior_var = np.linspace(-4.5, 7, 300), 3.6, 1.1, 2.5
    mean, cov = ref.posterior([[1]], [y], noise_var, prior_var)
    for centre, var, name, colour, side in [
        (0, prior_var, "prior", "C0", -1.6),
        (y, noise_var, "likelihood", "C1", 1.5),
        (mean.item(), cov.item(), "posterior", "black", -1.4),
    ]:
        density = norm.pdf(w, centre, np.sqrt(var))
        ax.plot(w, density, color=colour)
        ax.text(centre + side, 0.92 * density.max(), name, color=colour, ha="center")
    ax.set(xlabel="weight $w$", yticks=[], ylim=(0, None))
    ax.set_xticks([0, y], ["0", "least squares"])
    ax.spines[["left", "right", "top"]].set_visible(False)
    figure.savefig(FOLDER / "posterior.png", dpi=90)


if __name__ == "__main__":
    posterior()
