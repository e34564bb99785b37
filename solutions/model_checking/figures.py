"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt

FOLDER = Path(__file__).parents[2] / "assignments" / "model_checking"
PLACES = {"Z": (2.0, 0.0), "T": (0.0, 1.0), "M": (2.0, 2.0), "Y": (4.0, 1.0), "U": (4.0, 2.7)}
NAMES = {"Z": "illness", "T": "dose", "M": "marker", "Y": "health", "U": "robustness\n(unrecorded)"}
EFFECTS = {"ZT": 0.5, "ZY": -9, "TM": 2, "TY": 1.5, "MY": 0.5, "UM": 1, "UY": 1.5}


def causes() -> None:
    figure, ax = plt.subplots(figsize=(5.4, 3.3), layout="constrained")
    for name, (x, y) in PLACES.items():
        ring = {"boxstyle": "circle,pad=0.4", "fc": "#e4ecf4", "ls": "--" if name == "U" else "-"}
        ax.text(x, y, f"${name}$", ha="center", va="center", fontsize=13, bbox=ring)
        right, up = {"Z": (0, -0.5), "T": (-0.65, 0), "M": (-0.3, 0.45)}.get(name, (0.95, 0))
        ax.text(x + right, y + up, NAMES[name], ha="center", va="center", color="dimgrey")
    for path, effect in EFFECTS.items():
        start, end = PLACES[path[0]], PLACES[path[1]]
        ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "shrinkA": 15, "shrinkB": 15})
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        ax.text(x, y, f"${effect}$", ha="center", va="center", backgroundcolor="white")
    ax.set(xlim=(-1.1, 5.7), ylim=(-0.7, 3.1))
    ax.axis("off")
    figure.savefig(FOLDER / "causes.png", dpi=100)


if __name__ == "__main__":
    causes()
