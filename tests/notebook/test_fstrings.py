import pytest

from autograder.notebook.fstrings import parse

# Each value is what Python 3.12 gives.
NEWER = {
    '''f"{d["L"]}"''': "1.5",
    '''f"{d["L"]:{d["w"]}.2f}|{{}}"''': "  1.50|{}",
    '''f"{"\\n".join(["a", "}"])!r}"''': "'a\\n}'",
    '''f"{d["L"] = }"''': 'd["L"] = 1.5',
    '''f"{d["L"] != 2}" "{x}" f'{f'{d['w']}'}' # "''': "True{x}6",
    """[f"{d[k]}{""}" for k in d]""": ["1.5", "6"],
    '''rf"\\d{d["w"]}" + f"\\N{DIGIT ONE}\\"{d["w"]}"''': '\\d61"6',
    '''f"{d["L"] # why\n + 1}"''': "2.5",
}


@pytest.mark.parametrize(("code", "value"), NEWER.items())
def test_a_newer_f_string_has_its_value_and_moves_no_line(code, value):
    tree = parse(f"x = {code}\ny = 1")
    scope = {"d": {"L": 1.5, "w": 6}}
    exec(compile(tree, "", "exec"), scope)
    assert scope["x"] == value
    assert tree.body[1].lineno == 2 + code.count("\n")


@pytest.mark.parametrize("code", ['f"{d["L"}"', 'f"{"', 'x = "open', 'f"{1 +}"', "f'{}'"])
def test_a_syntax_error_stays_one(code):
    with pytest.raises(SyntaxError):
        parse(code)
