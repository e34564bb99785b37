"""LaTeX to the MathML that browsers draw by themselves, with no script and no download."""

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML

MAX_FORMULA = 5_000
LONG_FORMULA = 60
"""Characters of LaTeX, beyond which a formula may be broken over lines."""

# A macro that doubles its argument expands to gigabytes in thirty steps.
_DEFINITION = re.compile(
    r"\\([gex]?def|let|(re)?newcommand|providecommand|newenvironment)(?![a-z])"
)
_TEXT = re.compile(r"(\\text(?:rm|bf|it)?|\\mbox) *\{([^{}$]*(?:\$[^$]+\$[^{}$]*)+)\}")
# Spellings that Jupyter's MathJax takes, as the LaTeX that math-core does.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\\[[\d.]+(pt|ex|em|mm)\]", r"\\\\"),
        (r"\\(begin|end)\{(split|eqnarray\*?)\}", r"\\\1{aligned}"),
        (r"\\tag\*?\{([^{}]*)\}", r"\\qquad(\\text{\1})"),
        # Jupyter numbers no equation by itself.
        (r"\\(begin|end)\{(align|equation|gather|multline)\}", r"\\\1{\2*}"),
        (r"\\nonumber|\\label\{[^{}]*\}", ""),
        (r"(?s)\A(?!.*\\(begin|substack))(.*\\\\.*)", r"\\begin{gathered}\2\\end{gathered}"),
    )
]
_BREAK_BEFORE = set("=+<>\u2212\u2248\u2264\u2265\u221d\u21d2\u27f9")
_converter = LatexToMathML(
    macros={"mbox": r"\text{#1}"}, allow_unreliable_rendering=True, fancy_error=False
)


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool) -> str:
    """The formula as MathML, or as its source if it cannot be read. The caller sanitises it."""
    if len(latex) <= MAX_FORMULA and not _DEFINITION.search(latex):
        try:
            math = _converter.convert_with_local_state(_respelt(latex), displaystyle=display)
            return _breakable(math, display) if len(latex) > LONG_FORMULA else math
        except (LatexError, ElementTree.ParseError, RecursionError):
            pass
    return f'<code class="tex">{html.escape(latex.strip())}</code>'


def _respelt(latex: str) -> str:
    def outside_the_text(match: re.Match[str]) -> str:
        parts = enumerate(match[2].split("$"))
        return "".join(f"{{{part}}}" if at % 2 else f"{match[1]}{{{part}}}" for at, part in parts)

    latex = _TEXT.sub(outside_the_text, latex)
    for pattern, replacement in _SPELLINGS:
        latex = pattern.sub(replacement, latex)
    return latex


def _breakable(math: str, display: bool) -> str:
    """Chromium never breaks a line inside <math>, so each term becomes one of its own."""
    named = re.sub(r"&[A-Z]\w+;", lambda entity: html.unescape(entity[0]), math)
    terms = [""]
    for child in ElementTree.fromstring(named):
        if child.tag == "mo" and child.text in _BREAK_BEFORE and terms[-1] and not child.attrib:
            child.set("form", "infix")
            terms.append("")
        terms[-1] += ElementTree.tostring(child, encoding="unicode", short_empty_elements=False)
    if len(terms) == 1:
        return math
    style = str(display).lower()
    pieces = "<wbr>".join(f'<math displaystyle="{style}">{term}</math>' for term in terms)
    return f'<span class="formula">{pieces}</span>' if display else pieces
