"""Single edits of the shape of code: its operators, brackets, arguments and statements."""

import ast
import copy
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

COMMON, LESS_COMMON, RARE = 1, 2, 3
"""How seldom an edit is the one that mends a slip. It is the order in which they are tried."""

_OPERATORS: dict[type, Sequence[type]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add, ast.Div),
    ast.Mult: (ast.Div, ast.MatMult, ast.Add),
    ast.Div: (ast.Mult, ast.Sub),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.FloorDiv: (ast.Div,),
    ast.BitXor: (ast.Pow,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
_COMPARISONS = ((ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), (ast.In, ast.NotIn))
_CONFUSED = [
    each.split()
    for each in (
        "cdf sf pdf ppf isf logpdf",
        "pmf logpmf",
        "sum mean prod max",
        "mean median",
        "cumsum cumprod",
        "min max",
        "minimum maximum",
        "argmin argmax",
        "sort argsort",
        "any all",
        "var std",
        "cov corrcoef",
        "exp log sqrt",
        "log log10 log2 log1p",
        "expit logit",
        "gamma gammaln",
        "zeros ones eye",
        "zeros_like ones_like",
        "triu tril",
        "trace diag sum",
        "dot outer",
        "inv pinv",
        "eig eigh",
        "floor ceil",
        "hstack vstack column_stack",
        "Trace Determinant",
    )
]
_KEYWORDS: dict[str, Sequence[tuple[str, int | str]]] = {
    "var std cov": [("ddof", 1), ("ddof", 0)],
    "cov corrcoef": [("rowvar", False)],
    "sum mean var std max min prod cumsum norm logsumexp softmax delete diff": [
        ("axis", 0),
        ("axis", 1),
        ("keepdims", True),
    ],
    "cholesky solve_triangular": [("lower", True)],
    "svd": [("full_matrices", False)],
    "searchsorted": [("side", "right")],
    "array asarray zeros_like": [("dtype", "float")],
}

Change = tuple[int, Any]
"""How rare it is, and the new node."""


def altered(node: Any, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def at(node: ast.AST, new: Any) -> Any:
    return ast.copy_location(new, node)


def changes(node: ast.AST) -> Iterator[Change]:
    """Other nodes that may have been meant."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        for operator in _OPERATORS.get(type(node.op), ()):
            yield COMMON, altered(node, op=operator())
    match node:
        case ast.BinOp():
            yield from _arithmetic(node)
        case ast.BoolOp(values=values):
            yield from ((COMMON, value) for value in values)
        case ast.Compare(ops=[test]):
            for family in (each for each in _COMPARISONS if type(test) in each):
                for other in (each for each in family if each is not type(test)):
                    yield COMMON, altered(node, ops=[other()])
        case ast.UnaryOp(operand=inner) | ast.Attribute(inner, "T"):
            yield COMMON, inner
        case ast.Subscript(value=inner, ctx=ast.Load()):
            yield LESS_COMMON, inner
        case ast.Slice(lower=lower, upper=upper):
            yield LESS_COMMON, altered(node, lower=upper, upper=lower)
            one, last = at(node, ast.Constant(1)), at(node, ast.Constant(-1))
            yield LESS_COMMON, altered(node, lower=None if lower else one)
            yield LESS_COMMON, altered(node, upper=None if upper else last)
        case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) <= 6:
            yield from ((COMMON, altered(node, elts=each)) for each in _exchanged(items))
            yield from ((LESS_COMMON, altered(node, elts=each)) for each in _shortened(items))
        case ast.IfExp(body=body, orelse=orelse):
            yield COMMON, altered(node, body=orelse, orelse=body)
        case ast.Constant(value=bool(flag)):
            yield COMMON, altered(node, value=not flag)
        case ast.Call():
            yield from _calls(node)
        case ast.AugAssign(target=target, value=value):
            yield COMMON, at(node, ast.Assign([target], value))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            for operator in (ast.Add, ast.Sub, ast.Mult):
                yield LESS_COMMON, at(node, ast.AugAssign(target, operator(), value))
        case ast.Break():
            yield COMMON, at(node, ast.Continue())


def _arithmetic(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    yield COMMON, left
    yield COMMON, right
    if not isinstance(node.op, ast.Add | ast.Pow):
        yield COMMON, altered(node, left=right, right=left)
    if isinstance(node.op, ast.Mult) and isinstance(right, ast.Constant) and right.value in (2, 3):
        yield COMMON, altered(node, op=ast.Pow())
    # Brackets that were left out or put in: (a - b) / c for a - b / c, and the other way about.
    if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
        yield COMMON, altered(left, right=altered(node, left=left.right))
    if isinstance(right, ast.BinOp):
        yield COMMON, altered(right, left=altered(node, right=right.left))
    if isinstance(left, ast.BinOp) and isinstance(node.op, ast.Div | ast.Mult):
        yield LESS_COMMON, altered(left, left=altered(node, left=left.left))
        yield LESS_COMMON, altered(node, left=altered(left, right=right), right=left.right)
    if isinstance(left, ast.UnaryOp):
        yield COMMON, altered(left, operand=altered(node, left=left.operand))
    if isinstance(left, ast.Call) and len(left.args) == 1:
        yield COMMON, altered(left, args=[altered(node, left=left.args[0])])
    if isinstance(right, ast.Call) and len(right.args) == 1:
        yield LESS_COMMON, altered(right, args=[altered(node, right=right.args[0])])


def _calls(node: ast.Call) -> Iterator[Change]:
    function, arguments, keywords = node.func, node.args, node.keywords
    name = getattr(function, "attr", None) or getattr(function, "id", "")
    yield from ((COMMON, altered(node, args=each)) for each in _exchanged(arguments[:6]))
    if arguments:
        yield COMMON, arguments[0]
    elif isinstance(function, ast.Attribute):
        yield COMMON, function.value
    if len(arguments) > 1:
        yield from ((LESS_COMMON, altered(node, args=each)) for each in _shortened(arguments))
    yield from ((COMMON, altered(node, keywords=each)) for each in _shortened(keywords))
    for other in confused_with(name):
        field = "attr" if isinstance(function, ast.Attribute) else "id"
        yield COMMON, altered(node, func=altered(function, **{field: other}))
    for takers, options in _KEYWORDS.items():
        for key, value in options if name in takers.split() else ():
            if all(each.arg != key for each in keywords):
                added = at(node, ast.keyword(key, at(node, ast.Constant(value))))
                yield COMMON, altered(node, keywords=[*keywords, added])
    match node:
        case ast.Call(ast.Name("range"), [_]):
            yield COMMON, altered(node, args=[at(node, ast.Constant(1)), *arguments])
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange"), [start, stop]):
            for step in (ast.Add(), ast.Sub()):
                both = [
                    at(node, ast.BinOp(x, step, at(node, ast.Constant(1)))) for x in (start, stop)
                ]
                yield COMMON, altered(node, args=both)
        case ast.Call(args=[ast.BinOp(left=left, right=right) as inner]):
            yield COMMON, altered(inner, left=altered(node, args=[left]))
            yield COMMON, altered(inner, right=altered(node, args=[right]))
            each_side = {"left": altered(node, args=[left]), "right": altered(node, args=[right])}
            yield LESS_COMMON, altered(inner, **each_side)
        case ast.Call(args=[ast.Call(args=[innermost]) as inner]):
            yield COMMON, altered(inner, args=[altered(node, args=[innermost])])
    if name == "range":
        yield COMMON, at(node, ast.Call(at(node, ast.Name("reversed", ast.Load())), [node], []))


def confused_with(name: str) -> list[str]:
    return [word for group in _CONFUSED if name in group for word in group if word != name]


def _exchanged(items: Sequence[Any]) -> Iterator[list[Any]]:
    for first, second in itertools.combinations(range(len(items)), 2):
        changed = list(items)
        changed[first], changed[second] = items[second], items[first]
        yield changed


def _shortened(items: Sequence[Any]) -> Iterator[list[Any]]:
    for index in range(len(items)):
        yield [*items[:index], *items[index + 1 :]]


def moves(body: list[ast.stmt]) -> Iterator[tuple[int, ast.stmt, list[ast.stmt]]]:
    """The block with one statement left out or moved, how rare that is, and the statement."""
    for index, statement in enumerate(body):
        before, after = body[:index], body[index + 1 :]
        if before or after:
            yield LESS_COMMON, statement, [*before, *after]
        if after:
            yield LESS_COMMON, statement, [*before, after[0], statement, *after[1:]]
        if not isinstance(statement, ast.For | ast.While | ast.If):
            continue
        inner = statement.body
        for place, moved in enumerate(inner):
            rest = altered(statement, body=[*inner[:place], *inner[place + 1 :]] or [_pass(moved)])
            yield COMMON, moved, [*before, rest, moved, *after]
            yield COMMON, moved, [*before, moved, rest, *after]
        for place, moved in enumerate(before):
            others = [*before[:place], *before[place + 1 :]]
            yield COMMON, moved, [*others, altered(statement, body=[moved, *inner]), *after]
        if after:
            yield (
                COMMON,
                after[0],
                [*before, altered(statement, body=[*inner, after[0]]), *after[1:]],
            )


def _pass(statement: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Pass(), statement)
