import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.output.pages.markup import MAX_TEXT, markdown, remark
from tests.shipped import ROOT, shipped


def parsed(text):
    return BeautifulSoup(str(markdown(text)), "html.parser")


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $a_1 * b_2 * c$ holds", "inline"),
        (r"so \(a_1 * b_2 * c\) holds", "inline"),
        (r"so \\(a_1 * b_2 * c\\) holds", "inline"),
        (r"so \[a_1 * b_2 * c\] holds", "block"),
        ("so\n$$\na_1\n* b_2\n* c\n$$\nholds", "block"),
        ("so\n\\begin{equation}\na_1 * b_2 * c\n\\end{equation}\nholds", "block"),
    ],
)
def test_every_way_of_writing_maths_is_typeset_before_markdown_can_touch_it(text, display):
    page = parsed(text)
    (math,) = page.find_all("math")
    assert (math.get("display", "inline"), math.get_text()) == (display, "a1\u2217b2\u2217c")
    assert not page.find(["em", "li"])


@pytest.mark.parametrize("text", ["`$x$`", "```\n$x$\n```", r"\$x\$"])
def test_dollars_in_code_or_escaped_are_not_maths(text):
    assert parsed(text).get_text().strip() == "$x$"


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "<script>alert(1)</script>", "[here](javascript:alert(1))"]
)
def test_html_and_links_stay_as_they_were_typed(text):
    assert parsed(text).get_text().strip() == text


def test_only_images_that_are_inside_the_notebook_are_shown():
    pasted, large = "data:image/png;base64,AAAA", "data:image/jpeg;base64," + "A" * 2 * MAX_TEXT
    text = f"<img src='{pasted}'> ![]({large}) ![](https://example.invalid/a.png)"
    page = parsed(text)
    assert [image["src"] for image in page.find_all("img")] == [pasted, large]
    assert "https://example.invalid/a.png" in page.get_text()


def test_overlong_text_is_shown_whole_and_inert():
    text = "<i>$x$" * MAX_TEXT
    assert parsed(text).pre.string == text


def test_feedback_sets_off_its_code_and_nothing_else():
    assert remark("`a<b` *is* <i>") == "<code>a&lt;b</code> *is* &lt;i&gt;"


PIECES = [
    *"$`<>\"'\n\\{}()[]!#*",
    *("$$", "![a](", "//h/a", "javascript:a", "<img src=a onerror=a>", "</math>", "<style>"),
    *(r"\text{", r"\href{//h}", r"\style{a:b}", r"\class{a}", r"\unicode{3c}", "&#xe000;0&#xe001;"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_yields_anything_that_runs_or_loads(text):
    for element in parsed(text).find_all():
        assert element.name not in ("script", "style", "a", "svg", "img", "iframe")
        assert not [a for a in element.attrs if a.startswith("on") or a in ("href", "src")]
        assert "url" not in element.get("style", "")


@pytest.mark.parametrize(
    "name", [path.parent.name for path in ROOT.glob("assignments/*/notebook.md")]
)
def test_all_the_maths_in_the_course_is_typeset(name):
    texts = [cell.source for cell in shipped(name).handout.cells if cell.kind == "markdown"]
    for worked in shipped(name).solution.values():
        texts += [worked.explanation, *(item.text for item in worked.rubric)]
    page = "".join(map(markdown, texts))
    assert "<math" in page
    assert [part[:80] for part in page.split('<code class="tex">')[1:]] == []


def test_maths_inside_text_inside_maths_is_one_formula():
    (math,) = parsed(r"so $a \text{ if $b_1$ holds}$.").find_all("math")
    assert math.msub.get_text() == "b1"


def test_a_picture_cannot_be_put_inside_an_attribute():
    page = parsed('```<img src="data:image/png;base64, onclick=a ">\nx\n```')
    assert not page.select("[onclick]")
