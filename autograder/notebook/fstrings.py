"""Parse f-strings as Python 3.12 does, where a field may hold any quote, backslash or line break.

Python 3.11 refuses these. So each field's expression is lifted out and parsed apart, with a name
left in its place.
"""

import ast
import re
import sys

_OPENING = re.compile(r"""#.*|(?<!\w)([A-Za-z]{0,2})('''|\"\"\"|'|")""")
_LIFTED = "_lifted_field_"


def parse(source: str, filename: str = "<unknown>") -> ast.Module:
    try:
        return ast.parse(source, filename)
    except SyntaxError as error:
        if sys.version_info >= (3, 12):
            raise
        try:
            return _Lifter(source).parse()
        except (SyntaxError, IndexError, RecursionError):
            raise error from None


class _Lifter(ast.NodeTransformer):
    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self._fields: dict[str, ast.expr] = {}

    def parse(self) -> ast.Module:
        pieces = []
        while opening := _OPENING.search(self._source, self._at):
            pieces.append(self._source[self._at : opening.start()])
            pieces.append(self._string(opening))
        tree = ast.parse("".join(pieces) + self._source[self._at :])
        self.visit(tree)
        return tree

    def visit_Name(self, node: ast.Name) -> ast.expr:
        field = self._fields.get(node.id, node)
        for inner in ast.walk(field):
            ast.copy_location(inner, node)
        return field

    def _string(self, opening: re.Match[str]) -> str:
        """The string or comment that starts here, with as many lines as it had."""
        self._at = opening.end()
        prefix, quote = opening.groups()
        if not quote:
            return opening[0]
        text = opening[0] + self._text(quote, prefix.lower()) + quote
        lost = self._source.count("\n", opening.start(), self._at) - text.count("\n")
        return text + "\\\n" * lost

    def _text(self, end: str, prefix: str) -> str:
        """The literal part of a string, or of a field's format, up to `end`."""
        source, pieces = self._source, []
        while not source.startswith(end, self._at):
            piece = source[self._at]
            following = source[self._at + 1 : self._at + 2]
            if "r" not in prefix and source.startswith("\\N{", self._at):
                piece = "\\N{"
            elif (piece == "\\" and following != "{") or piece == following == "{":
                piece += following
            self._at += len(piece)
            pieces.append(self._field(prefix) if piece == "{" and "f" in prefix else piece)
        self._at += len(end)
        return "".join(pieces)

    def _field(self, prefix: str) -> str:
        source, start, depth = self._source, self._at, 0
        while depth or source[self._at] not in "}:!" or source.startswith("!=", self._at):
            if opening := _OPENING.match(source, self._at):
                self._string(opening)
            else:
                depth += (source[self._at] in "([{") - (source[self._at] in ")]}")
                self._at += 1
        written = source[start : self._at]
        labelled = written.rstrip().endswith("=")
        name = f"{_LIFTED}{len(self._fields)}"
        [statement] = parse(f"({written.rstrip().removesuffix('=')}\n)").body
        if not (written.strip() and isinstance(statement, ast.Expr)):
            raise SyntaxError
        self._fields[name] = statement.value
        rest = self._text("}", prefix)
        if not labelled:
            return f"{{{name}{rest}}}"
        self._fields[f"{name}_label"] = ast.Constant(written)
        return f"{{{name}_label}}{{{name}{rest or '!r'}}}"
