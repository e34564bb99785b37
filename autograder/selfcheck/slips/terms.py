"""Single edits of one term, chosen by the value that it had: a power, a factor, another name.

Each is the source of an expression, in which `_` stands for the term, and `__` for what the term
is a function of.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from .edits import COMMON, LESS_COMMON, RARE

RAREST = RARE + 1
NUMPY, SYMPY = "_slips_np", "_slips_sp"
"""The libraries' names in edited code, whatever the student calls them."""

_SCALED = {"-_": COMMON, "2 * _": LESS_COMMON, "_ / 2": LESS_COMMON}
_SHIFTED = ("_ - 1", "_ + 1")
_OF_NUMBERS = ("_ ** 2", "{lib}.sqrt(_)", "1 / _", "1 - _", "{lib}.log(_)", "{lib}.exp(_)")
_OF_ARRAYS = (
    "{lib}.sum(_)",
    "{lib}.mean(_)",
    "{lib}.diag(_)",
    "_ - {lib}.mean(_, 0)",
    "{lib}.array(_, float)",
    "_[::-1]",
    "_[1:]",
    "_[:-1]",
    "{lib}.column_stack([{lib}.ones(len(_)), _])",
)
_OF_VECTORS = (
    "{lib}.unique(_)",
    "{lib}.sort(_)",
    "{lib}.cumsum(_)",
    "{lib}.reshape(_, (-1, 1))",
    "_ / {lib}.sum(_)",
    "_ - {lib}.max(_)",
    "_ * (1 - _)",
)
_OF_MATRICES = ("{lib}.ravel(_)", "{lib}.sum(_, 0)", "{lib}.sum(_, 1)", "_[:, 1:]", "_.T @ _")
_OF_SQUARES = ("{lib}.trace(_)", "{lib}.linalg.det(_)", "{lib}.linalg.cholesky(_)", "_ @ _.T")

Term = tuple[int, str]


@dataclass(frozen=True)
class Sort:
    """What decides which edits can suit a value."""

    family: str
    """One of whole, real, truth, symbolic, text, other; or unknown, where the code never got."""
    shape: tuple[Any, ...] = ()

    @property
    def numeric(self) -> bool:
        return self.family in ("whole", "real", "truth", "symbolic")


UNKNOWN = Sort("unknown")


def sort_of(value: Any) -> Sort:
    library = type(value).__module__.partition(".")[0]
    if library == "sympy" and hasattr(value, "free_symbols"):
        return Sort("symbolic", tuple(value.shape) if getattr(value, "is_Matrix", False) else ())
    if isinstance(value, str):
        return Sort("text")
    if library == "pandas" or isinstance(value, Real | list | np.ndarray | np.generic):
        try:
            array = np.asarray(value)
        except (ValueError, TypeError):
            return Sort("other")
        families = {"b": "truth", "i": "whole", "u": "whole", "f": "real", "c": "real"}
        return Sort(families.get(array.dtype.kind, "other"), array.shape)
    return Sort("other")


def in_reach(names: Mapping[str, object], others: Mapping[str, object]) -> dict[str, Sort]:
    """The terms that the student could have written here, each with its sort."""
    values = dict(names)
    for name, value in names.items():
        if isinstance(value, SimpleNamespace):
            values.update({f"{name}.{key}": each for key, each in vars(value).items()})
    terms = {text: sort_of(value) for text, value in values.items()}
    sizes = {value for value in names.values() if type(value) is int}
    for text, sort in list(terms.items()):
        for axis, size in enumerate(sort.shape if sort.family != "symbolic" else ()):
            if size not in sizes:
                sizes.add(size)
                terms[f"{NUMPY}.shape({text})[{axis}]"] = Sort("whole")
    terms.update({text: sort_of(value) for text, value in others.items()})
    return {text: sort for text, sort in terms.items() if sort.family != "other"}


def terms(node: ast.expr, parent: ast.AST, sort: Sort, reach: Mapping[str, Sort]) -> Iterator[Term]:
    """What may have been meant in place of this expression."""
    yield from _replacements(node, sort, reach)
    if not sort.numeric and sort != UNKNOWN:
        return
    lib = SYMPY if sort.family == "symbolic" else NUMPY
    operator = getattr(parent, "op", None)
    # To scale one factor is to scale the product, which is tried in its turn. So too with sums.
    in_product = isinstance(operator, ast.Mult | ast.Div | ast.MatMult | ast.USub)
    in_sum = isinstance(parent, ast.BinOp) and isinstance(operator, ast.Add | ast.Sub)
    yield from ((rarity, text.format(lib=lib)) for rarity, text in _wrappings(sort))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.MatMult) and lib == NUMPY:
        yield LESS_COMMON, f"{lib}.outer({ast.unparse(node.left)}, {ast.unparse(node.right)})"
    if operand(node):
        likely = (text for rarity, text in _wrappings(sort) if rarity < RARE or "linalg" in text)
        yield from ((LESS_COMMON, re.sub(r"\b_\b", "__", text).format(lib=lib)) for text in likely)
    if not in_product:
        yield from ((rarity, text) for text, rarity in _SCALED.items())
    if not in_sum or isinstance(node, ast.Constant):
        yield from ((COMMON if sort == Sort("whole") else RARE, text) for text in _SHIFTED)
    for text, other in reach.items():
        if not other.numeric or sort == UNKNOWN:
            continue
        named = text.replace(".", "").isidentifier()
        if text.startswith("(") and other.family != "truth":
            if other.shape in ((), sort.shape) and not in_sum:
                yield from ((RAREST, form.format(text)) for form in ("_ - {}", "_ + {}"))
            if other.shape in ((), sort.shape) and not in_product:
                yield from ((RAREST, form.format(text)) for form in ("_ * {}", "_ / {}"))
            continue
        if not in_product and not other.shape and text not in ("0", "1", "2"):
            yield from ((RARE, form.format(text)) for form in ("_ * {}", "_ / {}"))
            if named or text.endswith("]"):
                for form in (
                    "_ / {lib}.sqrt({0})",
                    "_ * {0} ** 2",
                    "_ / {0} ** 2",
                    "_ * {lib}.sqrt({0})",
                ):
                    yield RAREST, form.format(text, lib=lib)
        if other.shape and other.shape in (sort.shape, sort.shape[:1], sort.shape[1:]):
            if other.family == sort.family == "truth":
                yield RARE, f"_ & {text}"
            elif other.family == "truth":
                yield RARE, f"_[{text}]"
            if not in_product:
                yield from ((RARE, form.format(text)) for form in ("_ * {}", "_ / {}"))
        if other.shape == sort.shape and not in_sum and text not in ("0", "1"):
            yield from ((RARE, form.format(text)) for form in ("_ - {}", "_ + {}"))
        if len(other.shape) == 2 and sort.shape:
            if other.shape[1] == sort.shape[0]:
                yield RARE, f"{text} @ _"
            if other.shape[0] == sort.shape[-1]:
                yield RARE, f"_ @ {text}"
            if other.shape[0] == sort.shape[0]:
                yield RARE, f"{text}.T @ _"
            if other.shape[1] == sort.shape[-1]:
                yield RARE, f"_ @ {text}.T"
    if in_sum and not sort.shape and lib == NUMPY:
        square = (text for text, each in reach.items() if each == Sort("whole"))
        yield from ((RARE, f"_ * {NUMPY}.eye({text})") for text in square if not text.isdigit())


def operand(node: ast.expr) -> ast.expr | None:
    """The `x` of `f(x)`, `1 / x` or `x ** 2`."""
    match node:
        case (
            ast.Call(args=[inner])
            | ast.BinOp(ast.Constant(1), ast.Div(), inner)
            | ast.BinOp(inner, ast.Pow())
        ):
            return inner
    return None


def _wrappings(sort: Sort) -> Iterator[Term]:
    matrix = len(sort.shape) == 2 or sort == UNKNOWN
    square = matrix and len(set(sort.shape)) <= 1
    if matrix:
        yield COMMON, "_.T"
    if sort.family == "symbolic" and matrix:
        yield from [(COMMON, "_ ** -1"), (RARE, "_ ** 2")] if square else []
        return
    if sort.family == "truth":
        yield COMMON, "{lib}.logical_not(_)"
        yield from [(RARE, "{lib}.sum(_)"), (RARE, "{lib}.mean(_)")] if sort.shape else []
        return
    if square:
        yield COMMON, "{lib}.linalg.inv(_)"
        yield from ((RARE, text) for text in _OF_SQUARES)
    yield from ((LESS_COMMON, text) for text in _OF_NUMBERS)
    if sort.family != "symbolic":
        yield LESS_COMMON, "{lib}.abs(_)"
    if sort.shape:
        special = _OF_MATRICES if matrix else _OF_VECTORS
        yield from ((RARE, text) for text in (*_OF_ARRAYS, *special))


def _replacements(node: ast.expr, sort: Sort, reach: Mapping[str, Sort]) -> Iterator[Term]:
    simple = isinstance(node, ast.Name | ast.Constant | ast.Attribute)
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from ((RARE, f"_ {step}") for step in ("+ 2", "- 2", "* 10", "/ 10"))
    for text, other in reach.items():
        alike = (other.numeric, len(other.shape)) == (sort.numeric, len(sort.shape))
        if sort == UNKNOWN:
            alike = isinstance(node, ast.Name)
        if alike and sort.family != "other":
            same = other == sort and isinstance(node, ast.Constant) != text[:1].isalpha()
            yield (LESS_COMMON if same else RARE) if simple else RAREST, text
