from bs4 import BeautifulSoup

from autograder.output.pages.own_answer import own_answer
from tests.classroom import QUESTIONS

FORMULAS = next(q for q in QUESTIONS if [step.kind for step in q.steps][:2] == ["formula"] * 2)
FUNCTION = next(question for question in QUESTIONS if question.kind == "function")


def parsed(shown, question):
    return BeautifulSoup(own_answer(shown, question), "html.parser")


def test_a_formula_is_typeset_and_what_is_no_formula_stays_text():
    first, second, *_ = FORMULAS.variables
    page = parsed(f"{first} = tau**2/sigma\n{second} = <b>$x$", FORMULAS)
    assert [part.get_text() for part in page.mfrac.children] == ["\u03c42", "\u03c3"]
    assert page.pre.get_text() == f"{second} = <b>$x$"


def test_a_function_is_shown_as_it_was_written():
    source = "def f(x):\n    return x < 1"
    assert parsed(source, FUNCTION).pre.get_text() == source
