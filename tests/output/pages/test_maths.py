from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from autograder.output.pages.maths import MAX_FORMULA, mathml


def tree(latex):
    return ElementTree.fromstring(mathml(latex, True))


def text(element):
    return "".join(element.itertext())


@pytest.mark.parametrize("name", ["aligned", "align", "align*", "split"])
def test_aligned_equations_become_rows_and_columns(name):
    rows = tree(rf"\begin{{{name}}} a &= b \\[4pt] c &= d \end{{{name}}}").findall(".//{*}mtr")
    assert [[text(cell) for cell in row if text(cell)] for row in rows] == [
        ["a", "=b"],
        ["c", "=d"],
    ]


def test_each_matrix_has_brackets_of_its_own_height():
    product = tree(r"\begin{pmatrix}1&2\end{pmatrix} \begin{bmatrix}3\\4\end{bmatrix}")
    assert [text(group) for group in product] == ["(12)", "[34]"]


def test_alphabets_become_the_characters_that_browsers_can_draw():
    assert text(tree(r"\mathbf{Xw} \boldsymbol\mu \mathcal N \mathcal L")).replace(
        "\ufe00", ""
    ) == (
        "\N{MATHEMATICAL BOLD CAPITAL X}\N{MATHEMATICAL BOLD SMALL W}"
        "\N{MATHEMATICAL BOLD ITALIC SMALL MU}\N{MATHEMATICAL SCRIPT CAPITAL N}\N{SCRIPT CAPITAL L}"
    )


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"a \not= b", "a\u2260b"),
        (r"a = b \tag{3}", "a=b(3)"),
        (r"\mbox{if$x$then}", "ifxthen"),
        (r"\begin{equation} a \label{e} \end{equation}", "a"),
    ],
)
def test_what_jupyter_typesets_is_typeset(latex, shown):
    assert text(tree(latex)) == shown


def test_a_long_formula_may_break_before_each_term_and_loses_none():
    terms = [rf"\log x_{{{number}}}" for number in range(12)]
    formula = BeautifulSoup(mathml(" + ".join(terms), True), "html.parser")
    assert [math.mn.get_text() for math in formula.find_all("math")] == list(map(str, range(12)))


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a}{",
        "x^",
        r"\nosuchcommand x",
        r"\def\a{\a\a}\a",
        "{" * 2000,
        "x" * (MAX_FORMULA + 1),
    ],
    ids=["unclosed", "no exponent", "unknown", "macro", "deep", "long"],
)
def test_what_cannot_be_typeset_is_shown_as_it_was_typed(latex):
    shown = tree(latex)
    assert (shown.tag, shown.text) == ("code", latex)
