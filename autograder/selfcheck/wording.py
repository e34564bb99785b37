"""Says an error in the notebook's own terms, where Python's words would not help."""

import linecache
import re
import traceback
from typing import Any

_NUMPY_ON_SYMBOLS = (
    "A NumPy or `math` function cannot work on symbols. Use SymPy's own: `sp.log`, `sp.exp`,"
    " `sp.sqrt`, `sp.Identity`, `.inv()`."
)
_MESSAGES = {
    r"type \w+ which has no callable \w+ method": _NUMPY_ON_SYMBOLS,
    r"Cannot convert expression to float": _NUMPY_ON_SYMBOLS,
    r"unsupported operand type\(s\) for \^|'bitwise_xor' not supported": (
        "In Python a power is written `**`, not `^`."
    ),
    r"'(MatrixSymbol|MatMul|MatAdd|Transpose|Inverse)' object has no attribute 'dot'": (
        "In SymPy, the product of two matrices is written `*`."
    ),
    r"non-printable character|invalid character": (
        "The line holds a character that only looks like code, such as a no-break space or a curly"
        " quote. These come with pasted text: type the line again."
    ),
}


def in_words(error: BaseException) -> str:
    """The likely cause, or "" if there is nothing to add to the error's own message."""
    if blank := blank_used(error):
        return f"It needs {blank}, which is still `...`."
    if cause := _within_sympy(error):
        return cause
    return next((text for sign, text in _MESSAGES.items() if re.search(sign, str(error))), "")


def blank_used(error: BaseException) -> str:
    """The unanswered variable on the line that failed, in backticks."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__", "__main__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).partition("#")[0]
            for name in re.findall(r"(?<![\w.])\w+", re.sub(r"^[\w\s,]+=(?!=)", "", line)):
                if frame.f_locals.get(name, frame.f_globals.get(name)) is Ellipsis:
                    return f"`{name}`"
    return "an earlier answer" if re.search(r"\b[Ee]llipsis\b", str(error)) else ""


def size(matrix: Any) -> str:
    """Such as: `X` is n by d."""
    return f"`{short(matrix)}` is {matrix.rows} by {matrix.cols}"


def short(expression: object) -> str:
    text = " ".join(str(expression).split())
    return text if len(text) <= 80 else f"{text[:76].rpartition(' ')[0] or text[:76]} ..."


def misfit(left: Any, right: Any) -> str:
    """Why these two matrices cannot be multiplied."""
    text = f"A product does not fit: {size(left)}, and then {size(right)}."
    if getattr(right, "is_Inverse", False) and right.cols == left.rows:
        return f"{text} To divide by a matrix, put its inverse on the left."
    if left.rows == right.rows or left.cols == right.cols:
        return f"{text} Is a transpose missing?"
    return text + (" Are they in the right order?" if right.cols == left.rows else "")


def _within_sympy(error: BaseException) -> str:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if not str(frame.f_globals.get("__name__")).startswith("sympy."):
            continue
        this, other = frame.f_locals.get("self"), frame.f_locals.get("other")
        doing = frame.f_code.co_name.strip("_")
        if doing in ("eye", "zeros", "ones") and "not an integer" in str(error):
            return "For a size that is a symbol, write `sp.Identity` or `sp.ZeroMatrix`."
        if not getattr(this, "is_Matrix", False):
            continue
        both = getattr(other, "is_Matrix", False)
        if doing == "rtruediv":
            return f"Nothing can be divided by a matrix, and {size(this)}. Use `.inv()`."
        if doing == "array":
            return _NUMPY_ON_SYMBOLS
        if doing in ("mul", "matmul") and both and this.cols != other.rows:  # type: ignore[union-attr]
            return misfit(this, other)
        if doing in ("add", "radd", "sub", "rsub"):
            if both:
                return f"A sum does not fit: {size(this)}, but {size(other)}."
            return (
                f"A scalar cannot be added to a matrix, and {size(this)}. Multiply the scalar by"
                " `sp.Identity`, or make a 1 by 1 matrix a scalar with `sp.Trace`."
            )
    return ""
