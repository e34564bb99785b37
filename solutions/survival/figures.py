"""Draws the handout's figure. Run this file to draw it again."""

from pathlib import Path

import matplotlib.pyplot as plt

FOLDER = Path(__file__).parents[2] / "assignments" / "survival"
CLOSE = 12
# Invented subjects: month of entry, month last seen, and whether that was a failure.
SUBJECTS = [(0, 7, True), (1, 12, False), (2, 5, False), (4, 8, True), (6, 12, False)]


def censoring() -> None:
    figure, (dates, times) = plt.subplots(1, 2, figsize=(7.5, 2.8), layout="constrained")
    for row, (entry, end, failed) in enumerate(SUBJECTS):
        for ax, start in (dates, entry), (times, 0):
            stop = start + end - entry
            ax.plot([start, stop], [row, row], color="C0")
            ax.plot(stop, row, "X" if failed else "o", color="C3" if failed else "C0", mfc="white")
    dates.axvline(CLOSE, color="grey", linestyle=":", zorder=0)
    dates.set(xlabel="calendar month", title=f"The study closes in month {CLOSE}")
    times.axvline(4, color="grey", linestyle=":", zorder=0)
    times.set(xlabel="months since entry", title="Four are at risk at month 4")
    for ax in dates, times:
        ax.set_yticks(range(len(SUBJECTS)), list("ABCDE"))
        ax.set(xlim=(-0.3, 12.7), ylim=(4.5, -0.5))
        ax.spines[["top", "right"]].set_visible(False)
    times.plot([], "X", color="C3", mfc="white", label="failure")
    times.plot([], "o", color="C0", mfc="white", label="censored")
    times.legend(loc="lower right", frameon=False)
    figure.savefig(FOLDER / "censoring.png", dpi=100)


if __name__ == "__main__":
    censoring()
