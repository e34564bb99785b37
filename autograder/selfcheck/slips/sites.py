"""Every edit of one piece of code, each at its place in the syntax tree."""

import ast
import copy
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from . import edits, terms
from .program import mentioned

_WATCH = "_slips_watch"
_MOST_GLOBALS = 10
_MOST_TERMS = 12
_WORD: dict[type, str] = {ast.Name: "id", ast.Attribute: "attr", ast.Constant: "value"}
_NEVER_EDITED = (ast.arguments, ast.Raise, ast.Assert, ast.JoinedStr, ast.pattern, ast.alias)


@dataclass(frozen=True)
class Edit:
    rarity: int
    line: int
    holder: Any
    """The list, or the attributes of the node, in which it replaces one entry."""
    slot: int | str
    make: Callable[[], object]
    adds: bool = False


class Watcher:
    """Notes, in one run of the unedited code, each term's value and the names within its reach."""

    def __init__(self, scope: dict[str, Any], trees: Sequence[ast.Module]) -> None:
        self._scope = scope
        self._values: dict[int, object] = {}
        self._locals: dict[int, dict[str, object]] = {}
        self._reaches: dict[tuple[str, ...], dict[str, terms.Sort]] = {}
        self._names = [name for tree in trees for name in mentioned(tree)]
        self._nodes = [node for tree in trees for node in ast.walk(tree)]
        scope[_WATCH] = self._note

    def watched(self, tree: ast.Module) -> ast.Module:
        twin = copy.deepcopy(tree)
        for (parent, holder, slot), (_, twins, _) in list(
            zip(_sites(tree), _sites(twin), strict=True)
        ):
            if _is_term(holder[slot], parent):
                arguments = [ast.Constant(id(holder[slot])), twins[slot]]
                twins[slot] = ast.Call(ast.Name(_WATCH, ast.Load()), arguments, [])
        return ast.fix_missing_locations(twin)

    def _note(self, site: int, value: object) -> object:
        self._values[site] = value
        if site not in self._locals:
            frame: Any = sys._getframe(1)
            names = self._locals[site] = {}
            # A comprehension or a lambda also sees the names of the code around it.
            while frame and frame.f_globals is self._scope:
                if frame.f_locals is self._scope:
                    names.update(self._nearby() | names)
                else:
                    names.update({**frame.f_locals, **names})
                frame = frame.f_back if frame.f_code.co_name.startswith("<") else None
        return value

    def _nearby(self) -> dict[str, object]:
        """The data that was defined last, which is what a question is most likely about."""
        latest = (name for name in reversed(self._scope) if not name.startswith("_"))
        data = [name for name in latest if not callable(self._scope[name]) or self._is_symbol(name)]
        return {name: self._scope[name] for name in data[:_MOST_GLOBALS]}

    def _is_symbol(self, name: str) -> bool:
        return getattr(self._scope[name], "is_symbol", False) is True

    @cached_property
    def _written(self) -> dict[str, object]:
        """The constants and the shortest expressions in the code, with their values."""
        kinds = (ast.Compare, ast.Call, ast.Subscript, ast.BinOp)
        seen = (
            node for node in self._nodes if isinstance(node, kinds) and id(node) in self._values
        )
        values = {f"({ast.unparse(node)})": self._values[id(node)] for node in seen}
        constants = {repr(x.value): x.value for x in self._nodes if isinstance(x, ast.Constant)}
        return constants | {text: values[text] for text in sorted(values, key=len)[:_MOST_TERMS]}

    def about(self, node: ast.expr) -> tuple[terms.Sort, dict[str, terms.Sort]]:
        known = id(node) in self._values
        near = self._locals[id(node)] if known else next(reversed(self._locals.values()), {})
        used = {name: self._scope[name] for name in self._names if name in self._scope}
        names = {name: value for name, value in (used | near).items() if name.isidentifier()}
        if (key := (*names, *map(str, map(id, names.values())))) not in self._reaches:
            self._reaches[key] = terms.in_reach(names, self._written)
        return terms.sort_of(self._values[id(node)]) if known else terms.UNKNOWN, self._reaches[key]


def all_edits(tree: ast.Module, watcher: Watcher) -> Iterator[Edit]:
    for parent, holder, slot in _sites(tree):
        node = holder[slot]
        if isinstance(node, list):
            for rarity, moved, block in edits.moves(node):
                yield Edit(rarity, moved.lineno, holder, slot, partial(list, block))
            continue
        for rarity, changed in edits.changes(node):
            yield Edit(rarity, node.lineno, holder, slot, partial(copy.copy, changed))
        if _is_term(node, parent):
            for rarity, text in terms.terms(node, parent, *watcher.about(node)):
                make, adds = partial(_filled, text, node), not text.isidentifier()
                yield Edit(rarity, node.lineno, holder, slot, make, adds)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr):
            for exchange in _repeated(node, watcher):
                make = partial(_throughout, node, exchange)
                yield Edit(edits.LESS_COMMON, node.lineno, holder, slot, make)


def _repeated(statement: ast.stmt, watcher: Watcher) -> Iterator[dict[Any, Any]]:
    """Exchanges for a word or a whole number that one statement has more than once."""
    words: dict[object, list[Any]] = defaultdict(list)
    for node in ast.walk(statement):
        if field := _WORD.get(type(node)):
            words[getattr(node, field)].append(node)
    for word, (first, *again) in words.items():
        if again and isinstance(first, ast.Attribute):
            yield from ({word: other} for other in edits.confused_with(first.attr))
        elif again and type(word) is int:
            yield from ({word: other} for other in dict.fromkeys((word + 1, word - 1, -1)))
        elif isinstance(first, ast.Name) and isinstance(first.ctx, ast.Load):
            sort, reach = watcher.about(first)
            for other in (name for name in reach if name.isidentifier() and reach[name] == sort):
                yield from [{word: other}] * bool(again and other != word)
                yield from [{word: other, other: word}] * (other in words and other < first.id)


def _throughout(statement: ast.stmt, exchange: dict[Any, Any]) -> ast.stmt:
    changed = copy.deepcopy(statement)
    for node in ast.walk(changed):
        if (field := _WORD.get(type(node))) and getattr(node, field) in exchange:
            setattr(node, field, exchange[getattr(node, field)])
    return changed


def _sites(parent: ast.AST) -> Iterator[tuple[ast.AST, Any, Any]]:
    """Each node and each block of statements: its parent, what holds it, and under which key."""
    for name, value in ast.iter_fields(parent):
        places: list[tuple[Any, Any]] = [(vars(parent), name)]
        if isinstance(value, list):
            if value and isinstance(value[0], ast.stmt):
                yield parent, *places[0]
            places = [(value, index) for index in range(len(value))]
        for holder, slot in places:
            if isinstance(holder[slot], ast.AST) and not isinstance(holder[slot], _NEVER_EDITED):
                yield parent, holder, slot
                yield from _sites(holder[slot])


def _is_term(node: object, parent: ast.AST) -> bool:
    return (
        isinstance(node, ast.expr)
        and not isinstance(node, ast.Slice | ast.Starred | ast.Tuple | ast.Lambda)
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        and node is not getattr(parent, "func", None)
    )


@cache
def _template(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _filled(text: str, term: ast.expr) -> Any:
    def fill(part: Any) -> Any:
        if isinstance(part, list):
            return [fill(each) for each in part]
        if isinstance(part, ast.Name) and part.id in ("_", "__"):
            return term if part.id == "_" else terms.operand(term)
        if not isinstance(part, ast.expr):
            return part
        return type(part)(**{name: fill(value) for name, value in vars(part).items()})

    return fill(_template(text))
