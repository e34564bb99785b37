from autograder.gradebook.digests import answer_digest
from autograder.notebook.cells import Cell
from autograder.notebook.written_answers import Found


def digest(text, *before, upload="", plot=False, sure=True):
    cells = [Cell("code", source) for source in (*before, text)]
    return answer_digest(Found((len(before),), text, sure, False), cells, upload, plot=plot)


def test_a_plot_changes_with_the_code_that_it_draws_on_and_no_other():
    def plot(scale, other):
        earlier = f"a, k = 0, {scale}", "def fit(x):\n    return k * x", f"other = {other}"
        return digest("plt.plot(fit(1))", *earlier, plot=True)

    assert plot(1, 1) == plot(1, 2) != plot(2, 1)


def test_a_pasted_picture_is_never_taken_to_be_unchanged_in_another_upload():
    picture = "![](attachment:image.png)"
    assert digest(picture, upload="a") != digest(picture, upload="b")
    assert digest("Words.", "x = 1", upload="a") == digest("Words.", "x = 2", upload="b")


def test_an_answer_not_found_for_certain_changes_with_the_whole_notebook():
    assert digest("", "x = 1", sure=False) != digest("", "x = 2", sure=False)
