"""linmod_ref against statsmodels: time to fit, and correct digits on NIST's regression sets.

`python -m benchmarks reference` measures time. `python -m benchmarks.reference DIR` measures
digits on the NIST StRD linear regression files (*.dat) in DIR.
"""

import argparse
import math
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel
from threadpoolctl import threadpool_limits

import linmod_ref as ref
from linmod_ref.arguments import Array

D = 20
GROUP_SIZE = 10
Pair = tuple[Callable[[], Any], Callable[[], Any]]


def measure(quick: bool = False) -> Iterator[tuple[str, str, str]]:
    yield "import linmod_ref, after numpy", "", f"{1e3 * _import_seconds():.0f} ms"
    with threadpool_limits(1):
        for n in (1_000,) if quick else (1_000, 100_000):
            for name, (ours, theirs) in fits(n).items():
                our_seconds, fit = _timed(ours, "coef", "stderr")
                their_seconds, other = _timed(theirs, "params", "bse")
                _require_agreement(name, fit, other)
                yield name, f"n = {n:,}, d = {D}", _compare(our_seconds, their_seconds)
            yield "kaplan_meier", f"n = {n:,}", _kaplan_meier(n)


def fits(n: int) -> dict[str, Pair]:
    """Each fit on simulated data, beside statsmodels' model of the same name or purpose."""
    rng = np.random.default_rng(0)
    P = rng.normal(size=(n, D))
    X = ref.with_intercept(P[:, 1:])
    eta = X @ np.append(0.5, rng.normal(size=D - 1) / 8)
    groups = np.arange(n) // GROUP_SIZE
    y = eta + rng.normal(size=n)
    latent = eta + rng.logistic(size=n)
    binary, grade = 1.0 * (latent > 0), np.digitize(latent, [0, 1])
    counts = rng.poisson(np.exp(eta))
    spread = rng.poisson(np.exp(eta) * rng.gamma(2, 0.5, size=n))
    clustered = rng.poisson(np.exp(eta) * rng.gamma(8, 1 / 8, size=n)[groups])
    inflated = counts * (rng.random(n) > 0.3)
    times, event = np.ceil(50 * rng.exponential(np.exp(-eta))), rng.random(n) < 0.7
    # Columns far from zero, as years or prices are, make a design ill conditioned.
    shifted, remote = (X + shift * (np.arange(D) > 0) for shift in (100, 1e5))
    bfgs = {"method": "bfgs", "maxiter": 500, "disp": 0}
    return {
        "ols": (lambda: ref.ols(X, y), lambda: sm.OLS(y, X).fit()),
        "ols, column means 100": (lambda: ref.ols(shifted, y), lambda: sm.OLS(y, shifted).fit()),
        "ols, column means 1e5 (refined)": (
            lambda: ref.ols(remote, y),
            lambda: sm.OLS(y, remote).fit(),
        ),
        "sandwich (HC1)": (
            lambda: ref.sandwich(X, y, "HC1"),
            lambda: sm.OLS(y, X).fit(cov_type="HC1"),
        ),
        "logistic": (lambda: ref.logistic(X, binary), lambda: sm.Logit(binary, X).fit(disp=0)),
        "multinomial": (
            lambda: ref.multinomial(X, grade),
            lambda: sm.MNLogit(grade, X).fit(disp=0),
        ),
        "proportional_odds": (
            lambda: ref.proportional_odds(P, grade),
            lambda: OrderedModel(grade, P, distr="logit").fit(**bfgs),
        ),
        "poisson": (lambda: ref.poisson(X, counts), lambda: sm.Poisson(counts, X).fit(disp=0)),
        "negative_binomial": (
            lambda: ref.negative_binomial(X, spread),
            lambda: sm.NegativeBinomial(spread, X).fit(**bfgs),
        ),
        "zero_inflated_poisson": (
            lambda: ref.zero_inflated_poisson(X, inflated),
            lambda: sm.ZeroInflatedPoisson(inflated, X).fit(**bfgs),
        ),
        "gee (Poisson, exchangeable)": (
            lambda: ref.gee(X, clustered, groups, "poisson"),
            lambda: sm.GEE(
                clustered,
                X,
                groups,
                family=sm.families.Poisson(),
                cov_struct=sm.cov_struct.Exchangeable(),
            ).fit(),
        ),
        "cox (Breslow)": (
            lambda: ref.cox(P, times, event, "breslow"),
            lambda: sm.PHReg(times, P, event, ties="breslow").fit(),
        ),
        "cox (Efron)": (
            lambda: ref.cox(P, times, event),
            lambda: sm.PHReg(times, P, event, ties="efron").fit(),
        ),
    }


def nist_digits(path: Path) -> tuple[float, float]:
    """The fewest correct digits among the coefficients, and among their standard errors."""
    text = path.read_text(encoding="ascii")
    certified = np.array(re.findall(r"^\s*B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE), float)
    rows = np.loadtxt(text.rpartition("Data:")[2].splitlines()[1:], ndmin=2)
    y, x = rows[:, 0], rows[:, 1:]
    # With one predictor, the parameter Bk multiplies x^k.
    X = x ** certified[:, 0] if x.shape[1] == 1 else ref.with_intercept(x)
    fit = ref.ols(X, y)
    return _digits(fit.coef, certified[:, 1]), _digits(fit.stderr, certified[:, 2])


def _digits(computed: Array, certified: Array) -> float:
    """-log10 of the relative error (absolute, where the truth is 0). NIST certifies 15 digits."""
    error = np.abs(computed - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -math.log10(max(error.max(), 1e-15))


def _timed(fit: Callable[[], Any], *outputs: str) -> tuple[float, Any]:
    """The least CPU time to fit and read `outputs`, over the runs that fit in a second."""
    seconds: list[float] = []
    while sum(seconds) < 1 and len(seconds) < 50:
        start = time.process_time()
        result = attrgetter(*outputs)(fit())
        seconds.append(time.process_time() - start)
    return min(seconds), result


def _compare(ours: float, theirs: float) -> str:
    return f"{1e3 * ours:.2f} ms; statsmodels {1e3 * theirs:.2f} ms ({theirs / ours:.1f}x)"


def _require_agreement(name: str, ours: tuple[Array, Array], theirs: tuple[Array, Array]) -> None:
    # statsmodels lists the zero-inflation parameter first, and other extra parameters last.
    coef, stderr = ours
    other = theirs[0][name.startswith("zero") :][: len(coef)]
    if not (np.abs(coef - other) < 0.05 * stderr).all():
        raise RuntimeError(f"{name}: the two libraries disagree, so their times do not compare")


def _kaplan_meier(n: int) -> str:
    rng = np.random.default_rng(0)
    times, event = rng.exponential(size=n), rng.random(n) < 0.7
    ours, _ = _timed(lambda: ref.kaplan_meier(times, event), "survival", "stderr")
    theirs, _ = _timed(lambda: sm.SurvfuncRight(times, event), "surv_prob", "surv_prob_se")
    return _compare(ours, theirs)


def _import_seconds() -> float:
    code = (
        "import numpy, time; start = time.thread_time(); import linmod_ref; "
        "print(time.thread_time() - start)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description="Correct digits of ols on NIST's StRD sets.")
    parser.add_argument("folder", type=Path, help="holds Filip.dat, Longley.dat and the rest")
    folder = parser.parse_args().folder
    if not (paths := sorted(folder.glob("*.dat"))):
        parser.error(f"{folder} holds no .dat files")
    print("| Set | Coefficients | Standard errors |\n|---|---|---|")
    for path in paths:
        print("| {} | {:.1f} | {:.1f} |".format(path.stem, *nist_digits(path)))


if __name__ == "__main__":
    main()
