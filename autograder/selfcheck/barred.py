"""Notices a call of a library routine that the question says to do without.

Calls are watched as they happen, so no import or alias hides one, and code that does not run for
the answer cannot be held against it.
"""

import dis
import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .work import Arguments, Failure

_LIBRARIES = frozenset(("numpy", "scipy", "statsmodels", "sklearn", "pandas", "sympy", "mpmath"))
_REFUSAL = "This question bars "
_UFUNC_MODULES = ("numpy", "scipy.special")
# These only pass the work on: `np.matrix(A).I` and `matrix_power(A, -1)` are spellings of `inv`.
_SPELLINGS = frozenset(("I", "__pow__", "matrix_power", "tensorinv", "tensorsolve"))


class Barring(list[Any]):
    """The arguments of one call, with the routines that the function may not use on them."""

    def __init__(self, arguments: Arguments, barred: Collection[str]) -> None:
        super().__init__(arguments)
        self.barred = frozenset(barred)


def barring(calls: Iterable[Arguments], barred: Collection[str]) -> list[Arguments]:
    return [Barring(arguments, barred) if barred else arguments for arguments in calls]


def call(function: Callable[..., object], arguments: Arguments) -> object:
    """What the function returns, or a `Failure` if it used a routine that the arguments bar."""
    if not isinstance(arguments, Barring):
        return function(*arguments)
    watch, previous = _Watch(arguments.barred), sys.getprofile()
    sys.setprofile(watch.see)
    try:
        value = function(*arguments)
    finally:
        sys.setprofile(previous)
    if used := watch.used():
        advice = "It earns nothing until you write that step yourself."
        return Failure("wrong", f"{_REFUSAL}`{min(used)}`, which your function calls. {advice}")
    return value


def refusal(replies: Sequence[object]) -> Failure | None:
    """The first reply that says that a barred routine was used."""
    failures = (reply for reply in replies if isinstance(reply, Failure))
    return next((each for each in failures if each.message.startswith(_REFUSAL)), None)


class _Watch:
    def __init__(self, barred: frozenset[str]) -> None:
        self.barred = barred
        self.called: set[str] = set()
        self.own_code: dict[CodeType, dict[str, Any]] = {}

    def see(self, frame: FrameType, event: str, routine: Any) -> None:
        if event == "call":
            if not _in_library(frame):
                self.own_code[frame.f_code] = frame.f_globals
            elif _called_directly(frame):
                self.called.update(_names(frame))
        elif event == "c_call" and routine.__name__ in self.barred and not _in_library(frame):
            owner = routine.__module__ or type(routine.__self__).__module__
            if owner.partition(".")[0] in _LIBRARIES:
                self.called.add(routine.__name__)

    def used(self) -> set[str]:
        ufuncs = {name for each in self.own_code.items() for name in _ufuncs(*each)}
        return (self.called | ufuncs) & self.barred


def _in_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in _LIBRARIES


def _called_directly(frame: FrameType) -> bool:
    """What one routine uses of another is its own affair, unless it only passes the call on."""
    caller = frame.f_back
    while caller and _in_library(caller) and _passes_on(caller.f_code):
        caller = caller.f_back
    return not (caller and _in_library(caller))


def _passes_on(code: CodeType) -> bool:
    """A decorator's inner function, or another spelling of a routine."""
    return bool(code.co_flags & inspect.CO_NESTED) or code.co_name in _SPELLINGS


def _names(frame: FrameType) -> list[str]:
    """A method goes by its class too: `OLS`, or `norm` for SciPy's `norm_gen`."""
    code = frame.f_code
    if code.co_varnames[:1] != ("self",):
        return [code.co_name]
    return [code.co_name, type(frame.f_locals.get("self")).__name__.removesuffix("_gen")]


def _ufuncs(code: CodeType, variables: dict[str, Any]) -> list[str]:
    """Python reports no call of a ufunc, so these are found by name in the code that ran."""
    global_names, attributes = _loaded(code)
    found = [variables.get(name) for name in global_names]
    for module in filter(None, map(sys.modules.get, _UFUNC_MODULES)):
        found += [vars(module).get(name) for name in attributes]
    return [each.__name__ for each in found if isinstance(each, np.ufunc)]


@cache
def _loaded(code: CodeType) -> tuple[set[str], set[str]]:
    steps = list(dis.get_instructions(code))
    return (
        {step.argval for step in steps if step.opname == "LOAD_GLOBAL"},
        {s.argval for s in steps if s.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")},
    )
