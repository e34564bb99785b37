"""Let code that was right under a student's older libraries run under ours.

Each of these only turns an error back into what the library used to do.
"""

import ast
import ctypes
import math
from collections.abc import Callable
from typing import Any

import numpy as np

_IMMUTABLE_TYPE = 1 << 8
_NUMPY_NAMES = {
    "Inf": np.inf,
    "Infinity": np.inf,
    "infty": np.inf,
    "PINF": np.inf,
    "NINF": -np.inf,
    "NaN": np.nan,
    "NAN": np.nan,
    "float_": np.float64,
    "complex_": np.complex128,
    "alltrue": np.all,
    "sometrue": np.any,
    "product": np.prod,
    "cumproduct": np.cumprod,
    "round_": np.round,
    "trapz": np.trapezoid,
    "row_stack": np.vstack,
    "mat": np.asmatrix,
    "math": math,
    "asfarray": lambda values, dtype=float: np.asarray(values, dtype),
    "in1d": lambda values, *others, **options: np.isin(values, *others, **options).ravel(),
}


def _itemset(array: Any, *arguments: Any) -> None:
    *place, value = arguments
    index = tuple(np.ravel(place or 0))
    if len(index) == 1:
        array.flat[index[0]] = value
    else:
        array[index] = value


_ARRAY_METHODS: dict[str, Callable[..., Any]] = {
    "ptp": lambda array, *others, **options: np.ptp(array, *others, **options),
    "itemset": _itemset,
    "newbyteorder": lambda array, order="S": array.view(array.dtype.newbyteorder(order)),
    "tostring": np.ndarray.tobytes,
}


def numpy() -> None:
    _restore(np, _NUMPY_NAMES)
    # Until NumPy 2.4 an array of one element would do for a number: in `float(a)`, `math.log(a)`
    # and `x[i] = a` alike. All three ask the type, which Python lets us change only while this
    # flag of it is down.
    words = (ctypes.c_ulong * 32).from_address(id(np.ndarray))
    flags = list(words).index(np.ndarray.__flags__)
    words[flags] &= ~_IMMUTABLE_TYPE
    for name in ("__float__", "__int__", "__complex__"):
        setattr(np.ndarray, name, _of_one_element(getattr(np.ndarray, name)))
    for name, method in _ARRAY_METHODS.items():
        setattr(np.ndarray, name, method)
    words[flags] |= _IMMUTABLE_TYPE


def copy_if_needed(tree: ast.AST) -> None:
    """What `np.array(x, copy=False)` meant until NumPy 2, which spells it `copy=None`.

    The call is changed and not the function, because the libraries rely on its new meaning.
    """
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("array") | ast.Attribute(attr="array"), keywords=options):
                for option in options:
                    match option:
                        case ast.keyword("copy", ast.Constant(False | 0) as flag):
                            flag.value = None


def scipy() -> None:
    from scipy import integrate, linalg

    _restore(linalg, {"tril": np.tril, "triu": np.triu, "tri": np.tri, "kron": np.kron})
    _restore(
        integrate,
        {
            "trapz": integrate.trapezoid,
            "cumtrapz": integrate.cumulative_trapezoid,
            "simps": integrate.simpson,
        },
    )


def pandas() -> None:
    from pandas import DataFrame, Series

    by_label = Series.__getitem__

    def by_label_or_position(series: Any, key: Any) -> Any:
        """Until pandas 3, as in statsmodels' `fit.params[1]`."""
        try:
            return by_label(series, key)
        except KeyError:
            if isinstance(key, int | np.integer) and series.index.inferred_type == "string":
                return series.iloc[key]
            raise

    Series.__getitem__ = by_label_or_position
    _restore(DataFrame, {"applymap": DataFrame.map})


def _restore(owner: object, names: dict[str, Any]) -> None:
    for name, value in names.items():
        if not hasattr(owner, name):
            setattr(owner, name, value)


def _of_one_element(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda array: convert(np.asarray(array).reshape(()) if array.size == 1 else array)
